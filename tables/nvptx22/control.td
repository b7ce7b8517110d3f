// Branches, calls, traps and the stack.

def Label : Operand<OtherVT>;

let isTerminator = true in {
  let isBranch = true in {
    def CBranch : Inst<(outs), (ins B1:$p, Label:$to), "@$p bra \t$to;", [(brcond i1:$p, bb:$to)]>;
    let isBarrier = true in
    def GOTO : Inst<(outs), (ins Label:$to), "bra.uni \t$to;", [(br bb:$to)]>;

    // A jump table is written out at its branch: a heading, each target but the last, and the last with the jump.
    def BRX_START : Inst<(outs), (ins i32imm:$table), "$$L_brx_$table: .branchtargets">;
    def BRX_ITEM  : Inst<(outs), (ins Label:$to), "$to,">;
    let isBarrier = true, isIndirectBranch = true in
    def BRX_END   : Inst<(outs), (ins Label:$to, B32:$index, i32imm:$table), "$to;\nbrx.idx \t$index, $$L_brx_$table;">;
  }
  let isReturn = true, isBarrier = true in
  def Return : Effect<"ret", ret>;
}

// Before PTX 8.3, ptxas thinks that execution goes on after a trap.
def trapinst      : Effect<"trap", trap>, Requires<[hasPTX<83>]>;
def trapexitinst  : Effect<"trap; exit", trap>, Requires<[belowPTX<83>]>;
def debugtrapinst : Effect<"brkpt", debugtrap>;

// A call is a scope of its own that declares the arguments and the result. Ordinary stores and
// loads in the param space fill and read them.
def Callseq_Start : Inst<(outs), (ins i32imm:$id, i32imm:$unused), "\\{ // callseq $id, $unused",
                         [(callseq_start timm:$id, timm:$unused)]>;
def Callseq_End   : Inst<(outs), (ins i32imm:$id, i32imm:$next), "\\} // callseq $id",
                         [(callseq_end timm:$id, timm:$next)]>;

def CallOperand : Modifier<"printCallOperand">;
def Callee : Operand<pAny>;

let hasSideEffects = true in {
  def DECLARE_PARAM_scalar : Inst<(outs), (ins i32imm:$name, i32imm:$width), ".param .b$width \t$name;">;
  def DECLARE_PARAM_array  : Inst<(outs), (ins i32imm:$name, i32imm:$align, i32imm:$size),
                                  ".param .align $align .b8 \t$name[$size];">;
}
def : Pat<(declare_scalar_param externalsym:$name, imm:$width),
          (DECLARE_PARAM_scalar (asTargetSymbol $name), imm:$width)>;
def : Pat<(declare_array_param externalsym:$name, imm:$align, imm:$size),
          (DECLARE_PARAM_array (asTargetSymbol $name), imm:$align, imm:$size)>;

// The symbol's name is the whole declaration.
def CALL_PROTOTYPE : Inst<(outs), (ins i32imm:$text), "$text", [(call_prototype (i32 texternalsym:$text))]>;

// Later passes must not make a convergent call depend on more conditions, so it is its own instruction.
foreach convergent = [0, 1] in {
  defvar suffix = !if(convergent, "_conv", "");
  let isCall = true, isConvergent = convergent, hasSideEffects = true in {
    def CALL_UNI # suffix : Inst<(outs), (ins Callee:$f, CallOperand:$results, CallOperand:$arguments),
                                 "call.uni${results:RetList} $f, (${arguments:ParamList});">;
    def CALL # suffix : Inst<(outs), (ins Callee:$f, CallOperand:$results, CallOperand:$arguments, i32imm:$prototype),
                             "call${results:RetList} $f, (${arguments:ParamList}), prototype_$prototype;">;
  }
  foreach pointer = [i32, i64] in {
    def : Pat<(call convergent, 0, imm:$results, imm:$arguments, (pointer globaladdr:$f), 0),
              (Named<"CALL_UNI" # suffix>.I (pointer (asTargetGlobal $f)), imm:$results, imm:$arguments)>;
    def : Pat<(call convergent, 1, imm:$results, imm:$arguments, pointer:$f, imm:$prototype),
              (Named<"CALL" # suffix>.I $f, imm:$results, imm:$arguments, imm:$prototype)>;
  }
}

// A result passes through a proxy, which keeps the end of its call alive. A later pass removes it.
foreach regs = [B1, B16, B32, B64] in {
  defvar width = !head(regs.RegTypes).Size;
  let hasSideEffects = true in
  def ProxyRegB # width : Move<regs, regs, !if(!eq(width, 1), "pred", "b" # width)>;
  foreach vt = regs.RegTypes in
    def : Pat<(vt (proxy_reg vt:$a)), (Named<"ProxyRegB" # width>.I $a)>;
}

let Predicates = [hasSM<52>, hasPTX<73>] in
  foreach t = [I32, I64] in {
    def STACKSAVE_ # t.Bits    : Op<"stacksave.u" # t.Bits, stack_save, t, []>;
    def STACKRESTORE_ # t.Bits : Effect<"stackrestore.u" # t.Bits, stack_restore, [t]>;
    def DYNAMIC_STACKALLOC # t.Bits
        : Inst<(outs t.Regs:$d), (ins t.Regs:$size, i32imm:$align), "alloca.u" # t.Bits # " \t$d, $size, $align;",
               [(set t.VT:$d, (stack_allocate t.VT:$size, timm:$align))]>;
  }
