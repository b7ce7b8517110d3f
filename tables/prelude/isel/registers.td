// Registers and register classes.

// A part of a register: `size` bits from bit `offset`, which is -1 when they are not contiguous.
class SubRegIndex<int size, int offset = 0> {
  int Offset = offset;
  int Size = size;
  list<SubRegIndex> CoveringSubRegIndices = [];
  list<SubRegIndex> ComposedOf = [];
  string Namespace = "";
}

class ComposedSubRegIndex<SubRegIndex outer, SubRegIndex inner>
    : SubRegIndex<inner.Size,
                  !if(!or(!lt(outer.Offset, 0), !lt(inner.Offset, 0)),
                      -1, !add(outer.Offset, inner.Offset))> {
  let ComposedOf = [outer, inner];
}

class RegAltNameIndex {
  string Namespace = "";
  RegAltNameIndex FallbackRegAltNameIndex = ?;
}
def NoRegAltName : RegAltNameIndex;

class Register<string name, list<string> otherNames = []> {
  string Namespace = "";
  string AsmName = name;
  list<string> AltNames = otherNames;
  list<RegAltNameIndex> RegAltNameIndices = [];
  list<Register> Aliases = [];
  list<Register> SubRegs = [];
  list<SubRegIndex> SubRegIndices = [];
  bit CoveredBySubRegs = 0;
  list<int> DwarfNumbers = [];
  bits<16> HWEncoding = 0;
  int CostPerUse = 0;
  int PositionOrder = 0;
  bit isArtificial = 0;
  bit isConstant = 0;
}

class RegisterWithSubRegs<string name, list<Register> parts> : Register<name> {
  let SubRegs = parts;
}

// Wide registers made by zipping lists of narrow ones.
class RegisterTuples<list<SubRegIndex> indices, list<dag> parts, list<string> names = []> {
  list<SubRegIndex> SubRegIndices = indices;
  list<dag> SubRegs = parts;
  list<string> RegAsmNames = names;
}

class DwarfRegNum<list<int> numbers> {
  list<int> DwarfNumbers = numbers;
}

class DwarfRegAlias<Register register> {
  Register DwarfAlias = register;
}

class RegInfo<int size, int spillSize, int spillAlignment> {
  int RegSize = size;
  int SpillSize = spillSize;
  int SpillAlignment = spillAlignment;
}

class RegInfoByHwMode<list<HwMode> modes = [], list<RegInfo> infos = []>
    : HwModeSelect<modes> {
  list<RegInfo> Objects = infos;
}

// Anything that may stand in an instruction's `outs` or `ins`.
class DAGOperand {
  string OperandNamespace = "MCOI";
  string DecoderMethod = "";
}

// The types of all register classes together are the target's legal types.
// `members` is a set: (add R0, R1), (sequence "R%u", 0, 7), (sub GPR, SP), ...
class RegisterClass<string namespace, list<ValueType> types, int alignment, dag members,
                    RegAltNameIndex names = NoRegAltName> : DAGOperand {
  string Namespace = namespace;
  list<ValueType> RegTypes = types;
  dag MemberList = members;
  int Size = 0;  // 0: that of the first type
  int Alignment = alignment;
  RegInfoByHwMode RegInfos = ?;
  RegAltNameIndex altNameIndex = names;
  int CopyCost = 1;
  bit isAllocatable = 1;
  int AllocationPriority = 0;
  bit GlobalPriority = 0;
  int BaseClassOrder = ?;
  int Weight = ?;
  bit GeneratePressureSet = 1;
  bits<8> TSFlags = 0;
  list<dag> AltOrders = [];
  code AltOrderSelect = [{}];
  string DiagnosticType = "";
  string DiagnosticString = "";
}

// Set operators. The others (add, sub, and, shl, trunc, rotl, rotr) are DAG nodes too.
def sequence;
def decimate;
def interleave;

class RegisterBank<string name, list<RegisterClass> classes> {
  string Name = name;
  list<RegisterClass> RegisterClasses = classes;
}
