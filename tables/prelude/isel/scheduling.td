// Scheduling models and processors. Selection reads only a processor's name and
// features; the rest is here so that targets load.

// Itineraries.

class FuncUnit;
class Bypass;
def NoBypass : Bypass;

class ReservationKind<bits<1> value> {
  int Value = value;
}
def Required : ReservationKind<0>;
def Reserved : ReservationKind<1>;

class InstrStage<int cycles, list<FuncUnit> units, int advance = -1,
                 ReservationKind kind = Required> {
  int Cycles = cycles;
  list<FuncUnit> Units = units;
  int TimeInc = advance;
  int Kind = kind.Value;
}

class InstrItinClass;
def NoItinerary : InstrItinClass;

class InstrItinData<InstrItinClass itinerary, list<InstrStage> stages,
                    list<int> operandCycles = [], list<Bypass> bypasses = [],
                    int microOps = 1> {
  InstrItinClass TheClass = itinerary;
  list<InstrStage> Stages = stages;
  list<int> OperandCycles = operandCycles;
  list<Bypass> Bypasses = bypasses;
  int NumMicroOps = microOps;
}

class ProcessorItineraries<list<FuncUnit> units, list<Bypass> bypasses,
                           list<InstrItinData> data> {
  list<FuncUnit> FU = units;
  list<Bypass> BP = bypasses;
  list<InstrItinData> IID = data;
  string PacketizerNamespace = "";
}
def NoItineraries : ProcessorItineraries<[], [], []>;

// Machine models.

// A figure of -1 asks for the default.
class SchedMachineModel {
  // Cycles.
  int HighLatency = -1;
  int LoadLatency = -1;
  int MispredictPenalty = -1;

  // Micro-operations.
  int IssueWidth = -1;
  int LoopMicroOpBufferSize = -1;
  int MicroOpBufferSize = -1;

  // What the model covers.
  bit NoModel = 0;
  bit CompleteModel = 1;
  list<Predicate> UnsupportedFeatures = [];
  bit FullInstRWOverlapCheck = 1;
  bit EnableIntervals = 0;
  bit PostRAScheduler = 0;
  ProcessorItineraries Itineraries = NoItineraries;
}

let NoModel = 1, CompleteModel = 0 in
def NoSchedModel : SchedMachineModel;

// Belongs to one model, which an enclosing `let SchedModel = ...` names.
class IselModelPart {
  SchedMachineModel SchedModel = ?;
}

class ProcResourceKind;
def EponymousProcResourceKind : ProcResourceKind;

class ProcResourceUnits<ProcResourceKind kind, int count> : IselModelPart {
  ProcResourceKind Kind = kind;
  int NumUnits = count;
  ProcResourceKind Super = ?;
  int BufferSize = -1;
}

class ProcResource<int count>
    : ProcResourceKind, ProcResourceUnits<EponymousProcResourceKind, count>;

class ProcResGroup<list<ProcResource> resources> : ProcResourceKind, IselModelPart {
  list<ProcResource> Resources = resources;
  int BufferSize = -1;
}

class SchedReadWrite;
class SchedRead : SchedReadWrite;
class SchedWrite : SchedReadWrite;
def NoWrite : SchedWrite;
def ReadDefault : SchedRead;

class Sched<list<SchedReadWrite> accesses> {
  list<SchedReadWrite> SchedRW = accesses;
}

class WriteSequence<list<SchedWrite> writes, int repeat = 1> : SchedWrite, IselModelPart {
  list<SchedWrite> Writes = writes;
  int Repeat = repeat;
}

// A read may take the result of the `producers` so many cycles `early`.
class ProcReadAdvance<int early, list<SchedWrite> producers = []> : IselModelPart {
  bit Unsupported = 0;
  list<SchedWrite> ValidWrites = producers;
  int Cycles = early;
}

// What a write costs.
class ProcWriteResources<list<ProcResourceKind> units> : IselModelPart {
  bit Unsupported = 0;
  int NumMicroOps = 1;
  int Latency = 1;
  list<ProcResourceKind> ProcResources = units;
  list<int> AcquireAtCycles = [];
  list<int> ReleaseAtCycles = [];
  list<int> ResourceCycles = [];  // the older name of ReleaseAtCycles
  bit RetireOOO = 0;
  bit SingleIssue = 0;
  bit BeginGroup = 0;
  bit EndGroup = 0;
}

// Either can describe a new read or write...
class SchedReadAdvance<int early, list<SchedWrite> producers = []>
    : SchedRead, ProcReadAdvance<early, producers>;
class SchedWriteRes<list<ProcResourceKind> units> : SchedWrite, ProcWriteResources<units>;
def NoReadAdvance : SchedReadAdvance<0>;

// ... or one that several processors share.
class ReadAdvance<SchedRead shared, int early, list<SchedWrite> producers = []>
    : ProcReadAdvance<early, producers> {
  SchedRead ReadType = shared;
}
class WriteRes<SchedWrite shared, list<ProcResourceKind> units> : ProcWriteResources<units> {
  SchedWrite WriteType = shared;
}

class SchedPredicateBase;

class SchedPredicate<code condition> : SchedPredicateBase, IselModelPart {
  code Predicate = condition;
}
def NoSchedPred : SchedPredicate<[{ true }]>;

class PredicateProlog<code text> {
  code Code = text;
}

class SchedVar<SchedPredicateBase condition, list<SchedReadWrite> selected> {
  SchedPredicateBase Predicate = condition;
  list<SchedReadWrite> Selected = selected;
}

class SchedVariant<list<SchedVar> variants> : IselModelPart {
  list<SchedVar> Variants = variants;
  bit Variadic = 0;
}
class SchedWriteVariant<list<SchedVar> variants> : SchedWrite, SchedVariant<variants>;
class SchedReadVariant<list<SchedVar> variants> : SchedRead, SchedVariant<variants>;

def instrs;
def instregex;

class InstRW<list<SchedReadWrite> accesses, dag instructions> : IselModelPart {
  list<SchedReadWrite> OperandReadWrites = accesses;
  dag Instrs = instructions;
  bit Unsupported = 0;
}

class ItinRW<list<SchedReadWrite> accesses, list<InstrItinClass> itineraries>
    : IselModelPart {
  list<SchedReadWrite> OperandReadWrites = accesses;
  list<InstrItinClass> MatchedItinClasses = itineraries;
}

class SchedAlias<SchedReadWrite original, SchedReadWrite alias> : IselModelPart {
  SchedReadWrite MatchRW = original;
  SchedReadWrite AliasRW = alias;
}

// Processors: `--cpu name` switches on `features` and `tuning`.

class Processor<string name, ProcessorItineraries itineraries,
                list<SubtargetFeature> features, list<SubtargetFeature> tuning = []> {
  string Name = name;
  list<SubtargetFeature> Features = features;
  list<SubtargetFeature> TuneFeatures = tuning;
  ProcessorItineraries ProcItin = itineraries;
  SchedMachineModel SchedModel = NoSchedModel;
}

class ProcessorModel<string name, SchedMachineModel model, list<SubtargetFeature> features,
                     list<SubtargetFeature> tuning = []>
    : Processor<name, NoItineraries, features, tuning> {
  let SchedModel = model;
}
