// GPUs, PTX versions, and the conditions that patterns put on them.

// Each major version of PTX, with its first and last minor version.
foreach series = [[3, 2, 2], [4, 0, 3], [5, 0, 0], [6, 0, 5], [7, 0, 8], [8, 0, 8], [9, 0, 0]] in
  foreach minor = !range(series[1], !add(series[2], 1)) in {
    defvar version = series[0] # minor;
    def PTX # version : SubtargetFeature<"ptx" # version, "PTXVersion", version, "PTX " # series[0] # "." # minor>;
  }

// FullSmVersion is the SM number with one more digit: 2 for an "f" target and 3 for an "a" target.
class FullSmVersion<int sm, string suffix> {
  int Value = !add(!mul(sm, 10), !cond(!eq(suffix, "a"): 3, !eq(suffix, "f"): 2, true: 0));
}

// `ptx` is the first version that knows the GPU. It is the default, and LLVM accepts no older one.
multiclass GPU<int sm, int ptx, string suffix = ""> {
  defvar name = "sm_" # sm # suffix;
  def "" : SubtargetFeature<name, "FullSmVersion", !cast<string>(FullSmVersion<sm, suffix>.Value),
                            "Target " # name, [!cast<SubtargetFeature>("PTX" # ptx)]>;
  def : Processor<name, NoItineraries, [!cast<SubtargetFeature>(NAME)]>;
}

foreach gpu = [[20, 32], [21, 32], [30, 32], [32, 40], [35, 32], [37, 41], [50, 40], [52, 41],
               [53, 42], [60, 50], [61, 50], [62, 50], [70, 60], [72, 61], [75, 63], [80, 70],
               [86, 71], [87, 74], [88, 90], [89, 78], [90, 78]] in
  defm SM # gpu[0] : GPU<gpu[0], gpu[1]>;
defm SM90a : GPU<90, 80, "a">;

// From sm_100 on every GPU has all three targets. "f" targets came with PTX 8.8.
foreach gpu = [[100, 86], [101, 86], [103, 88], [110, 90], [120, 87], [121, 88]] in {
  defvar sm = gpu[0];
  defvar ptx = gpu[1];
  defm SM # sm       : GPU<sm, ptx>;
  defm SM # sm # "a" : GPU<sm, ptx, "a">;
  defm SM # sm # "f" : GPU<sm, !if(!lt(ptx, 88), 88, ptx), "f">;
}

class hasSM<int sm> : Predicate<"Subtarget->getSmVersion() >= " # sm>;
class hasPTX<int ptx> : Predicate<"Subtarget->getPTXVersion() >= " # ptx>;
class belowSM<int sm> : Predicate<"Subtarget->getSmVersion() < " # sm>;
class belowPTX<int ptx> : Predicate<"Subtarget->getPTXVersion() < " # ptx>;

// Exactly one of these targets, written as FullSmVersion: isTarget<[903, 1003]> is sm_90a or sm_100a.
class isTarget<list<int> targets>
    : Predicate<!interleave(!foreach(target, targets, "Subtarget->getFullSmVersion() == " # target), " || ")>;

// All of the conditions, or any of them, as one.
class AllOf<list<Predicate> all> : Predicate<!interleave(!foreach(p, all, "(" # p.CondString # ")"), " && ")>;
class AnyOf<list<Predicate> any> : Predicate<!interleave(!foreach(p, any, "(" # p.CondString # ")"), " || ")>;

// The commonest condition, to put after an instruction or a Pat: `..., Since<80, 70>;`
class Since<int sm, int ptx> : Requires<[hasSM<sm>, hasPTX<ptx>]>;

// What the function's attributes and llc's options allow.
def flushesF32        : Predicate<"useF32FTZ()">;
def keepsF32Denormals : Predicate<"!useF32FTZ()">;
def mayFuse           : Predicate<"allowFMA()">;
def mayUseRsqrt       : Predicate<"doRsqrtOpt()">;
def mayUseMadWide     : Predicate<"doMADWideOpt()">;
def optimizing        : Predicate<"isOptimizing()">;
def hasF16Math        : Predicate<"Subtarget->allowFP16Math()">;
def hasF32x2Math      : Predicate<"Subtarget->hasF32x2Instructions()">;
