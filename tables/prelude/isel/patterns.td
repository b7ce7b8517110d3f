// The pattern language: operators and their types, fragments, transforms, patterns.

// Type constraints. They number a node's results first, then its operands.

class SDTypeConstraint<int value> {
  int OperandNum = value;
}

class SDTCisInt<int value> : SDTypeConstraint<value>;
class SDTCisFP<int value> : SDTypeConstraint<value>;
class SDTCisVec<int value> : SDTypeConstraint<value>;
class SDTCisPtrTy<int value> : SDTypeConstraint<value>;

class SDTCisVT<int value, ValueType type> : SDTypeConstraint<value> {
  ValueType VT = type;
}
class SDTCVecEltisVT<int value, ValueType type> : SDTypeConstraint<value> {
  ValueType VT = type;
}
class SDTCisSameAs<int value, int other> : SDTypeConstraint<value> {
  int OtherOperandNum = other;
}
class SDTCisSameSizeAs<int value, int other> : SDTypeConstraint<value> {
  int OtherOperandNum = other;
}
class SDTCisSameNumEltsAs<int value, int other> : SDTypeConstraint<value> {
  int OtherOperandNum = other;
}
class SDTCisOpSmallerThanOp<int value, int bigger> : SDTypeConstraint<value> {
  int BigOperandNum = bigger;
}
// `value` is a leaf that names a type, as in (sext_inreg x, i8).
class SDTCisVTSmallerThanOp<int value, int bigger> : SDTypeConstraint<value> {
  int OtherOperandNum = bigger;
}
class SDTCisEltOfVec<int value, int vector> : SDTypeConstraint<value> {
  int OtherOpNum = vector;
}
class SDTCisSubVecOfVec<int value, int vector> : SDTypeConstraint<value> {
  int OtherOpNum = vector;
}

// Chains and glue are not counted. -1 operands means any number.
class SDTypeProfile<int results, int operands, list<SDTypeConstraint> constraints> {
  int NumResults = results;
  int NumOperands = operands;
  list<SDTypeConstraint> Constraints = constraints;
}

// Operators.

class SDNodeProperty;
def SDNPCommutative : SDNodeProperty;  // patterns also match with operands swapped
def SDNPAssociative : SDNodeProperty;  // ... and regrouped
def SDNPHasChain : SDNodeProperty;
def SDNPOutGlue : SDNodeProperty;
def SDNPInGlue : SDNodeProperty;
def SDNPOptInGlue : SDNodeProperty;
def SDNPMayLoad : SDNodeProperty;
def SDNPMayStore : SDNodeProperty;
def SDNPSideEffect : SDNodeProperty;
def SDNPMemOperand : SDNodeProperty;
def SDNPVariadic : SDNodeProperty;
def SDNPWantRoot : SDNodeProperty;    // a complex pattern is also given the root
def SDNPWantParent : SDNodeProperty;  // ... or its operand's parent

class SDPatternOperator {
  list<SDNodeProperty> Properties = [];
}

// `cxxClass` is the type that `N` has in this node's predicates and transforms.
class SDNode<string opcode, SDTypeProfile profile, list<SDNodeProperty> properties = [],
             string cxxClass = "SDNode"> : SDPatternOperator {
  string Opcode = opcode;
  SDTypeProfile TypeProfile = profile;
  string SDClass = cxxClass;
  bit IsStrictFP = 0;
  let Properties = properties;
}

// A pattern that mentions null_frag is dropped: it switches off part of a multiclass.
def null_frag : SDPatternOperator;

def set;
def implicit;
def node;
def srcvalue;

def SDTIntLeaf : SDTypeProfile<1, 0, [SDTCisInt<0>]>;
def SDTFPLeaf : SDTypeProfile<1, 0, [SDTCisFP<0>]>;
class IselConstant<string opcode, SDTypeProfile profile = SDTIntLeaf, string kind = "Constant">
    : SDNode<"ISD::" # opcode, profile, [], kind # "SDNode">;
def imm : IselConstant<"Constant">;
def timm : IselConstant<"TargetConstant">;
def fpimm : IselConstant<"ConstantFP", SDTFPLeaf, "ConstantFP">;

class CondCode<string floatPredicate = "", string integerPredicate = ""> {
  string FCmpPredicate = floatPredicate;
  string ICmpPredicate = integerPredicate;
}

// C++ that makes an instruction's operand from the matched node `N`.
class SDNodeXForm<SDNode opcode, code function> {
  SDNode Opcode = opcode;
  code XFormFunction = function;
}
def NOOP_SDNodeXForm : SDNodeXForm<imm, [{}]>;

// Fragments: named pieces of pattern, with a C++ test of their root `N`.

class PatFrags<dag operands, list<dag> alternatives, code predicate = [{}],
               SDNodeXForm transform = NOOP_SDNodeXForm> : SDPatternOperator {
  dag Operands = operands;
  list<dag> Fragments = alternatives;
  code PredicateCode = predicate;
  code ImmediateCode = [{}];
  code GISelPredicateCode = [{}];
  bit PredicateCodeUsesOperands = 0;
  SDNodeXForm OperandTransform = transform;

  // Tests of memory nodes that need no C++. First say which kind of node it is.
  bit IsAtomic = ?;
  bit IsLoad = ?;
  bit IsStore = ?;

  // Where it goes, and how much it moves.
  list<int> AddressSpaces = ?;
  bit IsUnindexed = ?;
  int MinAlignment = ?;
  ValueType MemoryVT = ?;
  ValueType ScalarMemoryVT = ?;

  // Whether the value in memory is narrower than the one in the register.
  bit IsTruncStore = ?;
  bit IsZeroExtLoad = ?;
  bit IsSignExtLoad = ?;
  bit IsAnyExtLoad = ?;
  bit IsNonExtLoad = ?;

  // An atomic's ordering: exactly one, or at least one.
  bit IsAtomicOrderingSequentiallyConsistent = ?;
  bit IsAtomicOrderingAcquireRelease = ?;
  bit IsAtomicOrderingAcquire = ?;
  bit IsAtomicOrderingRelease = ?;
  bit IsAtomicOrderingMonotonic = ?;
  bit IsAtomicOrderingAcquireOrStronger = ?;
  bit IsAtomicOrderingReleaseOrStronger = ?;
#ifdef ISEL_LLVM22
  bit HasNoUse = ?;
  bit HasOneUse = ?;
#endif
}

class PatFrag<dag operands, dag body, code predicate = [{}],
              SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrags<operands, [body], predicate, transform>;

// A fragment for the result side of a pattern.
class OutPatFrag<dag operands, dag body> : PatFrag<operands, body>;

class PatLeaf<dag body, code predicate = [{}], SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrag<(ops), body, predicate, transform>;

// A constant that passes `predicate`, which sees its sign-extended value as `Imm`.
class ImmLeaf<ValueType type, code predicate, SDNodeXForm transform = NOOP_SDNodeXForm,
              SDNode constant = imm> : PatFrag<(ops), (type constant), [{}], transform> {
  let ImmediateCode = predicate;
  bit IsAPInt = 0;
  bit IsAPFloat = 0;
  bit FastIselShouldIgnore = 0;
}

class TImmLeaf<ValueType type, code predicate, SDNodeXForm transform = NOOP_SDNodeXForm,
               SDNode constant = timm> : ImmLeaf<type, predicate, transform, constant>;

// The same, with `Imm` an APInt or an APFloat.
let FastIselShouldIgnore = 1 in {
  let IsAPInt = 1 in
  class IntImmLeaf<ValueType type, code predicate, SDNodeXForm transform = NOOP_SDNodeXForm>
      : ImmLeaf<type, predicate, transform>;
  let IsAPFloat = 1 in
  class FPImmLeaf<ValueType type, code predicate, SDNodeXForm transform = NOOP_SDNodeXForm>
      : ImmLeaf<type, predicate, transform, fpimm>;
}

// A value that the target's hook `function` takes apart into `count` operands.
// `roots` lists the opcodes it can match at the root of a pattern.
class ComplexPattern<ValueType type, int count, string function, list<SDNode> roots = [],
                     list<SDNodeProperty> properties = [], int complexity = -1> {
  ValueType Ty = type;
  int NumOperands = count;
  string SelectFunc = function;
  list<SDNode> RootNodes = roots;
  list<SDNodeProperty> Properties = properties;
  int Complexity = complexity;  // -1: three for each operand
#ifdef ISEL_LLVM22
  bit WantsRoot = 0;
  bit WantsParent = 0;
#endif
}

class Pattern<dag source, list<dag> results> {
  dag PatternToMatch = source;
  list<dag> ResultInstrs = results;
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
  bit GISelShouldIgnore = 0;
}

class Pat<dag source, dag result> : Pattern<source, [result]>;
