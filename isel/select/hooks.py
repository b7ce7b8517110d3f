"""Python stand-ins for a target's C++. Bundled targets and a user's `--hooks` module use the same API:

    from isel import Hooks

    hooks = Hooks()

    @hooks.complex_pattern("SelectAddr")
    def select_address(context, value):
        return [value, context.constant(0, "i32")]

Every hook gets a `HookContext` first. Where a hook cannot know its answer, it raises `Undecided`.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from isel.cxx.values import UnknownError
from isel.dag.editor import EditError
from isel.dag.nodes import Node, Value
from isel.select.hook_context import HookContext
from isel.support.diagnostics import IselError, Location
from isel.support.watching import depends_on

SelectHook: TypeAlias = "Callable[[Any, Node], Node | None]"
ComplexHook: TypeAlias = "Callable[[HookContext, Value], Sequence[Value] | None]"
TransformHook: TypeAlias = "Callable[[HookContext, Node], Value]"
BlockHook: TypeAlias = "Callable[[HookContext], None]"
_Loaded = TypeVar("_Loaded")
_Hook = TypeVar("_Hook", bound=Callable[..., Any])

Undecided = UnknownError  # Undecided("reason"): the answer depends on something that the inputs do not say


class Refused(Exception):
    """LLVM itself cannot select this node, or stops with an error of its own. The argument says why."""


class Unsupported(Exception):
    """LLVM selects this node by hand, in a way that the hooks do not model. The argument says what is missing."""


class Hooks:
    """The hooks of one target. Each method that takes names is a decorator."""

    def __init__(self, *bases: Hooks) -> None:
        """Starts with the hooks of `bases`; later ones take precedence."""
        self.selectors: dict[str, list[SelectHook]] = {}
        self.complex_patterns: dict[str, ComplexHook] = {}
        self.predicates: dict[str, Callable[..., bool]] = {}
        self.transforms: dict[str, TransformHook] = {}
        self.functions: dict[str, Callable[..., Any]] = {}
        self.preparers: list[BlockHook] = []
        self.finishers: list[BlockHook] = []
        for base in bases:
            for name, selectors in base.selectors.items():
                self.selectors[name] = selectors + self.selectors.get(name, [])
            self.complex_patterns |= base.complex_patterns
            self.predicates |= base.predicates
            self.transforms |= base.transforms
            self.functions |= base.functions
            self.preparers += base.preparers
            self.finishers += base.finishers

    def select(self, *names: str) -> Callable[[_Hook], _Hook]:
        """`hook(context, node)` runs before the table on the nodes named.

        A name is an opcode ("ISD::LOAD") or an intrinsic ("llvm.nvvm.barrier0"), and may end in `*`. Exact names are
        tried first, then longer prefixes, and among equals the hook registered last. The hook returns None to pass,
        or the node that stands for `node`: the result of `context.morph` or `context.replace`, or any other node with
        the same results. It may raise `Refused`, `Unsupported` or `Undecided`.
        """
        _check_names(names)

        def register(hook: _Hook) -> _Hook:
            for name in names:
                self.selectors.setdefault(name, []).insert(0, hook)
            return hook

        return register

    def complex_pattern(self, *functions: str) -> Callable[[_Hook], _Hook]:
        """`hook(context, value)` stands for a ComplexPattern's C++ function, and returns its operands or None.

        `context.root` is the node being selected, and `context.parent` the one that has `value` as an operand.
        """
        return _registrar(self.complex_patterns, functions)

    def predicate(self, *fragments: str) -> Callable[[_Hook], _Hook]:
        """`hook(context, node, *operands) -> bool` replaces the C++ predicate of the fragments named."""
        return _registrar(self.predicates, fragments)

    def transform(self, *names: str) -> Callable[[_Hook], _Hook]:
        """`hook(context, node) -> Value` replaces the C++ of the SDNodeXForms named."""
        return _registrar(self.transforms, names)

    def function(self, *names: str) -> Callable[[_Hook], _Hook]:
        """`hook(context, *arguments)` answers a C++ function, variable or subtarget query, named without its class.

        Arguments and the result are plain Python values: bool, int, float, str, `Node` or `Value`.
        """
        return _registrar(self.functions, names)

    def before_block(self, hook: _Hook) -> _Hook:
        """`hook(context)` may rewrite `context.dag` before any of its nodes is selected."""
        self.preparers.append(hook)
        return hook

    def after_block(self, hook: _Hook) -> _Hook:
        """`hook(context)` may rewrite `context.dag` once all of its nodes are selected."""
        self.finishers.append(hook)
        return hook

    def selectors_for(self, opcode: str, intrinsic: str = "") -> list[SelectHook]:
        """The `select` hooks for a node, in the order they are tried."""
        prefixes = sorted((name for name in self.selectors if name.endswith("*")), key=len, reverse=True)
        found: list[SelectHook] = []
        for name in filter(None, (intrinsic, opcode)):
            found += self.selectors.get(name, ())
            found += (hook for prefix in prefixes if name.startswith(prefix[:-1]) for hook in self.selectors[prefix])
        return list(dict.fromkeys(found))


def _check_names(names: Sequence[object]) -> None:
    if not names or not all(isinstance(name, str) for name in names):
        raise TypeError('this decorator takes names, as in @hooks.select("ISD::LOAD")')


def _registrar(registry: dict[str, Any], names: Sequence[str]) -> Callable[[_Hook], _Hook]:
    _check_names(names)

    def register(hook: _Hook) -> _Hook:
        registry.update(dict.fromkeys(names, hook))
        return hook

    return register


def call_hook(hook: Callable[..., Any], context: HookContext, *arguments: Any) -> Any:
    """Any exception but the outcomes of a hook becomes an error that names the hook and the node."""
    try:
        return hook(context, *arguments)
    except (UnknownError, Refused, Unsupported, EditError, IselError):
        raise
    except Exception as fault:
        raise failed_hook(hook, context, fault) from fault


def failed_hook(hook: Callable[..., Any], context: HookContext, fault: Exception, subject: str = "") -> IselError:
    what = f"the hook {getattr(hook, '__name__', '')} failed on {subject or context.root.label} of {context.dag.title}"
    file = getattr(getattr(hook, "__code__", None), "co_filename", "")
    return hook_error(what.removesuffix(" of "), fault, file)


def load_hooks(module: str) -> Hooks:
    return load_module(module, "hooks", Hooks)


def load_module(module: str, name: str, kind: type[_Loaded]) -> _Loaded:
    """Import a user's module, given as a path or a name, and return the `kind` that it calls `name`."""
    import importlib
    import runpy

    is_path = module.endswith(".py") or os.sep in module
    if is_path:
        depends_on(module)
    if is_path and not os.path.isfile(module):
        raise IselError(f"cannot load the {name}: there is no such file", Location(module))
    try:
        namespace = runpy.run_path(module) if is_path else vars(importlib.import_module(module))
    except Exception as fault:
        raise hook_error(f"cannot load the {name}", fault, module) from None
    if not isinstance(found := namespace.get(name), kind):
        raise IselError(f"a {name} module must define `{name} = {kind.__name__}()`", Location(module))
    return found


def hook_error(what: str, fault: Exception, file: str) -> IselError:
    """An exception in a user's code, as an error at the innermost line of `file` that it passed through."""
    line = (fault.lineno or 0) if isinstance(fault, SyntaxError) else 0
    frame = fault.__traceback__
    while frame is not None:
        if frame.tb_frame.f_code.co_filename == file:
            line = frame.tb_lineno
        frame = frame.tb_next
    return IselError(f"{what}: {type(fault).__name__}: {fault}", Location(file, line))
