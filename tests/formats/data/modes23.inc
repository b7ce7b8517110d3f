// Written for these tests, in the spelling of LLVM 23: a word is i32, and i64 in mode 1.
void SelectCode(SDNode *N) {
  static const uint8_t MatcherTable[] = {
/*      0*/ OPC_SwitchOpcode /*2 cases */, 29, TARGET_VAL(ISD::ADD), // ->33
/*      4*/  OPC_RecordChild0, // #0 = $a
/*      5*/  OPC_RecordChild1, // #1 = $b
/*      6*/  OPC_Scope /*2 children */, 14, // ->22
/*      8*/   OPC_CheckTypeByHwMode0/*{(*:i32),(m1:i64)}*/,
/*      9*/   OPC_EmitIntegerByHwMode, /*{(m1:i32)}*/1, 125/*-3*/,
/*     12*/   OPC_CheckChild1Integer, 7,
/*     14*/   OPC_MorphNodeToByHwMode, TARGET_VAL(W::ADD7), 0,
                  1/*#VTs*/, /*{(*:i32),(m1:i64)}*/0, 2/*#Ops*/, /*OperandList*/2, // Ops = #0 #2
              // Src: (add:{ *:[] m1:[i64] } GPR:{ *:[] m1:[i64] }:$a, 7:{ *:[] m1:[i64] }) - Complexity = 8
              // Dst: (ADD7:{ *:[] m1:[i64] } GPR:{ *:[] m1:[i64] }:$a, -3:{ *:[] m1:[i32] })
/*     22*/  /*Scope*/ 9, // ->32
/*     23*/   OPC_CheckChild0TypeByHwMode0/*{(*:i32),(m1:i64)}*/,
/*     24*/   OPC_MorphNodeToByHwMode, TARGET_VAL(W::ADD), 0,
                  1/*#VTs*/, /*{(*:i32),(m1:i64)}*/0, 2/*#Ops*/, /*OperandList*/0, // Ops = #0 #1
              // Src: (add:{ *:[i32] m1:[i64] } GPR:{ *:[i32] m1:[i64] }:$a, GPR:{ *:[i32] m1:[i64] }:$b) - Complexity = 3
              // Dst: (ADD:{ *:[i32] m1:[i64] } GPR:{ *:[i32] m1:[i64] }:$a, GPR:{ *:[i32] m1:[i64] }:$b)
/*     32*/  0, // End of Scope
/*     33*/ /*SwitchOpcode*/ 10, TARGET_VAL(ISD::SUB), // ->46
/*     36*/  OPC_RecordChild0, // #0 = $a
/*     37*/  OPC_MoveChild1,
/*     38*/  OPC_CheckImmAllZerosV,
/*     39*/  OPC_MoveParent,
/*     40*/  OPC_MorphNodeTo1None, TARGET_VAL(W::MOVE),
                 MVT::v4i32, 1/*#Ops*/, /*OperandList*/0, // Ops = #0
/*     46*/ 0, // EndSwitchOpcode
  }; // Total Array size is 47 bytes

  static const uint8_t OperandLists[] = {
  /* 0 */ 0, 1,
  /* 2 */ 0, 2,
  };
  SelectCodeCommon(N, MatcherTable, sizeof(MatcherTable), OperandLists);
}

MVT getValueTypeForHwMode(unsigned Index) const override {
  switch (Index) {
  default: llvm_unreachable("no such type");
  case 1:
    switch (mode()) {
    default:
      return MVT();
    case 1:
      return MVT::i32;
    }
    break;
  case 0:
    switch (mode()) {
    default:
      return MVT::i32;
    case 1:
      return MVT::i64;
    }
    break;
  }
}
