// Assembler descriptions. Selection ignores them; they are here so that targets load.

class AsmOperandClass {
  string Name = ?;
  list<AsmOperandClass> SuperClasses = [];
  string PredicateMethod = ?;
  string RenderMethod = ?;
  string ParserMethod = ?;
  string DefaultMethod = ?;
  string DiagnosticType = "";
  string DiagnosticString = "";
  bit IsOptional = 0;
}

def ImmAsmOperand : AsmOperandClass {
  let Name = "Imm";
}

// Printing.

class AsmWriter {
  int Variant = 0;
  int PassSubtarget = 0;
  string AsmWriterClassName = "InstPrinter";
}

// Parsing: how one dialect's lines are cut into words, and how the words are matched.

class AsmParserVariant {
  string Name = "";
  int Variant = 0;
  string BreakCharacters = "";
  string SeparatorCharacters = " \t,";
  string TokenizingCharacters = "[]*!";
  string RegisterPrefix = "";
  string CommentDelimiter = "";
}

class AsmParser {
  bit HasMnemonicFirst = 1;
  bit AllowDuplicateRegisterNames = 0;
  bit ShouldEmitMatchRegisterAltName = 0;
  bit ShouldEmitMatchRegisterName = 1;
  bit ReportMultipleNearMisses = 0;
  string AsmParserInstCleanup = "";
  string AsmParserClassName = "AsmParser";
}

def DefaultAsmWriter : AsmWriter;
def DefaultAsmParserVariant : AsmParserVariant;
def DefaultAsmParser : AsmParser;

#ifdef ISEL_LLVM22
def all_of;
def any_of;
class AssemblerPredicate<dag condition, string name = ""> {
  bit AssemblerMatcherPredicate = 1;
  dag AssemblerCondDag = condition;
  string PredicateName = name;
}
#else
class AssemblerPredicate<string condition, string name = ""> {
  bit AssemblerMatcherPredicate = 1;
  string AssemblerCondString = condition;
  string PredicateName = name;
}
#endif

class InstAlias<string text, dag instruction, int priority = 1, string variant = ""> {
  string AsmString = text;
  dag ResultInst = instruction;
  int EmitPriority = priority;
  string AsmVariantName = variant;
  list<Predicate> Predicates = [];
  bit UseInstAsmMatchConverter = 1;
}

class MnemonicAlias<string from, string to, string variant = ""> {
  string FromMnemonic = from;
  string ToMnemonic = to;
  string AsmVariantName = variant;
  list<Predicate> Predicates = [];
}

class TokenAlias<string from, string to> {
  string FromToken = from;
  string ToToken = to;
}

class Deprecated<SubtargetFeature since> {
  SubtargetFeature DeprecatedFeatureMask = since;
}

class ComplexDeprecationPredicate<string function> {
  string ComplexDeprecationPredicate = function;
}
