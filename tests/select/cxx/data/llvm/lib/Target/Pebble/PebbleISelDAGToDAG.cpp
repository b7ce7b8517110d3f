#include "Pebble.h"
using namespace llvm;

static cl::opt<bool> JoinDoubles("pebble-join-doubles", cl::init(true));

#define MAKE(NAME, ...) CurDAG->getMachineNode(Pebble::NAME, SDLoc(N), MVT::i32, __VA_ARGS__)

namespace {
class PebbleSelector : public SelectionDAGISel {
  const PebbleSubtarget *Subtarget = nullptr;

  SDValue immediate(int64_t Value) { return CurDAG->getTargetConstant(Value, SDLoc(), MVT::i32); }

public:
  explicit PebbleSelector(PebbleTargetMachine &TM) : SelectionDAGISel(TM) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    Subtarget = &MF.getSubtarget<PebbleSubtarget>();
    return SelectionDAGISel::runOnMachineFunction(MF);
  }

  template <unsigned Step> bool selectAddress(SDValue Address, SDValue &Base, SDValue &Offset) {
    int64_t Distance = 0;
    if (CurDAG->isBaseWithConstantOffset(Address)) {
      Distance = cast<ConstantSDNode>(Address.getOperand(1))->getSExtValue();
      Address = Address.getOperand(0);
    }
    if (Distance % Step)
      return false; // misaligned
    Base = Address;
    Offset = immediate(Distance / Step);
    return true;
  }

  void PreprocessISelDAG() override;
  void Select(SDNode *N) override;
  void PostprocessISelDAG() override;
#include "PebbleGenDAGISel.inc"
};
}

void PebbleSelector::PreprocessISelDAG() {
  for (SDNode &N : CurDAG->allnodes())
    if (N.getOpcode() == ISD::SHL && isOneConstant(N.getOperand(1))) {
      SDValue Twice = CurDAG->getNode(PebbleISD::TWICE, SDLoc(&N), MVT::i32, N.getOperand(0));
      CurDAG->ReplaceAllUsesWith(SDValue(&N, 0), Twice);
    }
  CurDAG->RemoveDeadNodes();
}

void PebbleSelector::Select(SDNode *N) {
  switch (N->getOpcode()) {
  case ISD::Constant: {
    int64_t Value = cast<ConstantSDNode>(N)->getSExtValue();
    SDNode *Result = MAKE(HIGH, immediate(Value >> 7));
    if (Value & 127)
      Result = MAKE(ADDI, SDValue(Result, 0), immediate(Value & 127));
    ReplaceNode(N, Result);
    return; // a constant
  }
  case ISD::XOR:
    if (isProfiling())
      errs() << "one more xor\n";
    break;
  case ISD::SUB:
    ReplaceUses(SDValue(N, 0), SDValue(MAKE(DOUBLE, N->getOperand(0)), 0));
    if (isProfiling()) // after a change
      return;
    CurDAG->RemoveDeadNode(N);
    return;
  case ISD::SDIV:
    report_fatal_error("Pebble cannot divide");
  }
  SelectCode(N);
}

void PebbleSelector::PostprocessISelDAG() {
  auto isDouble = [](const SDNode *N) { return N->isMachineOpcode() && N->getMachineOpcode() == Pebble::DOUBLE; };
  for (auto At = CurDAG->allnodes_end(); JoinDoubles && At != CurDAG->allnodes_begin();) {
    SDNode *N = &*--At;
    if (!N->use_empty() && isDouble(N) && isDouble(N->getOperand(0).getNode()))
      ReplaceNode(N, MAKE(QUADRUPLE, N->getOperand(0).getOperand(0)));
  }
}
