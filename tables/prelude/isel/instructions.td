// Instructions, the target that holds them, and the pseudo-instructions all targets have.

class InstructionEncoding {
  int Size = 0;
  list<Predicate> Predicates = [];
  string DecoderNamespace = "";
  string DecoderMethod = "";
  bit hasCompleteDecoder = 1;
}

class EncodingByHwMode<list<HwMode> modes = [], list<InstructionEncoding> encodings = []>
    : HwModeSelect<modes> {
  list<InstructionEncoding> Objects = encodings;
}

class Instruction : InstructionEncoding {
  string Namespace = "";
  dag OutOperandList = ?;
  dag InOperandList = ?;
  string AsmString = "";
  string Constraints = "";  // tied operands, as in "$a = $dst"
  list<Register> Uses = [];
  list<Register> Defs = [];

  // What the instruction computes, and how that pattern ranks against others:
  // by size plus AddedComplexity, then fewest instructions, then least CodeSize.
  list<dag> Pattern = ?;
  int AddedComplexity = 0;
  int CodeSize = 0;
  bit usesCustomInserter = 0;  // counts as ten more instructions

  // Any of these gives the selected node a chain. Those left unset are inferred.
  bit mayLoad = ?;
  bit mayStore = ?;
  bit hasSideEffects = ?;
  bit hasCtrlDep = 0;
  bit canFoldAsLoad = 0;

  // Control flow.
  bit isTerminator = 0;
  bit isBranch = 0;
  bit isIndirectBranch = 0;
  bit isBarrier = 0;
  bit isCall = 0;
  bit isReturn = 0;
  bit isEHScopeReturn = 0;
  bit isTrap = 0;
  bit hasDelaySlot = 0;

  // For the passes that follow selection.
  bit isAdd = 0;
  bit isAsCheapAsAMove = 0;
  bit isAuthenticated = 0;
  bit isBitcast = 0;
  bit isCommutable = 0;
  bit isCompare = 0;
  bit isConvergent = 0;
  bit isConvertibleToThreeAddress = 0;
  bit isExtractSubreg = 0;
  bit isInsertSubreg = 0;
  bit isMeta = 0;
  bit isMoveImm = 0;
  bit isMoveReg = 0;
  bit isNotDuplicable = 0;
  bit isPredicable = 0;
  bit isPreISelOpcode = 0;
  bit isPseudo = 0;
  bit isRegSequence = 0;
  bit isReMaterializable = 0;
  bit isSelect = 0;
  bit isUnpredicable = 0;
  bit hasExtraDefRegAllocReq = 0;
  bit hasExtraSrcRegAllocReq = 0;
  bit hasPostISelHook = 0;
  bit mayRaiseFPException = 0;
  bit variadicOpsAreDefs = 0;
  bit FastISelShouldIgnore = 0;
  bit UseNamedOperandTable = 0;
  bit UseLogicalOperandMappings = 0;
  bit HasPositionOrder = 0;
  bits<64> TSFlags = 0;

  // For the scheduler.
  InstrItinClass Itinerary = NoItinerary;
  list<SchedReadWrite> SchedRW = ?;
  bit hasNoSchedulingInfo = 0;

  // For the assembler and encoder.
  EncodingByHwMode EncodingInfos = ?;
  string DisableEncoding = "";
  string PostEncoderMethod = "";
  string AsmMatchConverter = "";
  string AsmVariantName = "";
  string TwoOperandAliasConstraint = "";
  bit isAsmParserOnly = 0;
  bit isCodeGenOnly = 0;
}

class PseudoInstExpansion<dag result> {
  dag ResultInst = result;
  bit isPseudo = 1;
}

// A table from an instruction to its relatives, such as its predicated forms.
class InstrMapping {
  list<string> KeyCol = [];
  list<list<string>> ValueCols = [];
  list<string> ColFields = [];
  list<string> RowFields = [];
  string FilterClass = ?;
}

class InstrInfo {
  bit guessInstructionProperties = 1;
  bit isLittleEndianEncoding = 0;
  bit decodePositionallyEncodedOperands = 0;
  bit noNamedPositionallyEncodedOperands = 0;
}

// A description defines exactly one Target.
class Target {
  InstrInfo InstructionSet = ?;
  int AllowRegisterRenaming = 0;
  list<AsmWriter> AssemblyWriters = [DefaultAsmWriter];
  list<AsmParserVariant> AssemblyParserVariants = [DefaultAsmParserVariant];
  list<AsmParser> AssemblyParsers = [DefaultAsmParser];
}

class StandardPseudoInstruction : Instruction {
  let Namespace = "TargetOpcode";
  let mayLoad = 0;
  let mayStore = 0;
  let isPseudo = 1;
  let isCodeGenOnly = 1;
  let hasNoSchedulingInfo = 1;
}

class IselPseudo<dag results, dag operands> : StandardPseudoInstruction {
  let OutOperandList = results;
  let InOperandList = operands;
  let hasSideEffects = 0;
}

// These may appear in result patterns.
def IMPLICIT_DEF : IselPseudo<(outs unknown:$dst), (ins)>;
def COPY : IselPseudo<(outs unknown:$dst), (ins unknown:$src)>;
def COPY_TO_REGCLASS : IselPseudo<(outs unknown:$dst), (ins unknown:$src, i32imm:$regclass)>;
def REG_SEQUENCE : IselPseudo<(outs unknown:$dst), (ins unknown:$supersrc, variable_ops)>;
def EXTRACT_SUBREG : IselPseudo<(outs unknown:$dst), (ins unknown:$supersrc, i32imm:$subidx)>;
def SUBREG_TO_REG
    : IselPseudo<(outs unknown:$dst), (ins unknown:$implsrc, unknown:$subsrc, i32imm:$subidx)>;
let Constraints = "$supersrc = $dst" in
def INSERT_SUBREG
    : IselPseudo<(outs unknown:$dst), (ins unknown:$supersrc, unknown:$subsrc, i32imm:$subidx)>;

def PHI : IselPseudo<(outs unknown:$dst), (ins variable_ops)>;
foreach name = ["INLINEASM", "INLINEASM_BR", "KILL", "BUNDLE", "DBG_VALUE", "DBG_LABEL"] in
  def name : IselPseudo<(outs), (ins variable_ops)>;
foreach name = ["LIFETIME_START", "LIFETIME_END"] in
  def name : IselPseudo<(outs), (ins i32imm:$id)>;
let hasCtrlDep = 1, isNotDuplicable = 1 in
  foreach name = ["CFI_INSTRUCTION", "EH_LABEL", "GC_LABEL", "ANNOTATION_LABEL"] in
    def name : IselPseudo<(outs), (ins i32imm:$id)>;
