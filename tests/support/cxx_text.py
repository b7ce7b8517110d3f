"""Random C++ for tests of the evaluator."""

INTEGER_TYPES = ["int", "unsigned", "int8_t", "uint8_t", "short", "uint16_t", "int64_t", "uint64_t", "bool"]
_LITERALS = "0 1 2 7 31 255 3u 5l 9ull 0x7fffffff 0x80000000 0xffffffffull 4294967295 0x8000000000000000 017 'a' true"
_BINARY = "+ - * / % & | ^ << >> < <= > >= == != && ||"


def integer_expression(random, depth=3):
    """A random constant expression, with so few brackets that precedence matters."""

    def inner():
        return integer_expression(random, depth - 1)

    match random.randrange(8) if depth else 0:
        case 0:
            return random.choice(_LITERALS.split())
        case 1:
            return f"{random.choice('-~!')}({inner()})"
        case 2:
            return f"({random.choice(INTEGER_TYPES)})({inner()})"
        case 3:
            return f"static_cast<{random.choice(INTEGER_TYPES)}>({inner()})"
        case 4:
            return f"({inner()} ? {inner()} : {inner()})"
        case 5:
            return f"({inner()} {random.choice(_BINARY.split())} {inner()})"
    return f"{inner()} {random.choice(_BINARY.split())} {inner()}"
