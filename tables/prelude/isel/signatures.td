// A short way to write a node's type profile: a word for each result and each operand.
//
//   def SDTIntShiftOp : IselSignature<["int"], ["=0", "int"]>;
//
// "int", "float"  a scalar or a vector of these    "ptr"    the target's pointer type
// "vector"        of any element                   "other"  a block, a condition code or a type
// "=N"            the type of value N              "any"    no constraint
//
// Values are numbered from the first result. `relations` holds what one word cannot say.

class IselWord<string word, int value> {
  list<SDTypeConstraint> None = [];
  list<SDTypeConstraint> Constraints = !cond(
      !eq(word, "any"): None,
      !eq(word, "int"): [SDTCisInt<value>],
      !eq(word, "float"): [SDTCisFP<value>],
      !eq(word, "ptr"): [SDTCisPtrTy<value>],
      !eq(word, "vector"): [SDTCisVec<value>],
      !eq(word, "other"): [SDTCisVT<value, OtherVT>],
      !eq(word, "=0"): [SDTCisSameAs<0, value>],
      !eq(word, "=1"): [SDTCisSameAs<1, value>]);
}

// The size of the list so far is the number of the next value.
class IselWords<list<string> words> {
  list<IselWord> Each = !foldl([]<IselWord>, words, done, word,
                               !listconcat(done, [IselWord<word, !size(done)>]));
  list<SDTypeConstraint> Constraints =
      !foldl([]<SDTypeConstraint>, Each, all, one, !listconcat(all, one.Constraints));
}

class IselSignature<list<string> results, list<string> operands,
                    list<SDTypeConstraint> relations = []>
    : SDTypeProfile<!size(results), !size(operands),
                    !listconcat(IselWords<!listconcat(results, operands)>.Constraints, relations)>;

// A conversion, element by element.
class IselConversion<string to, string from, list<SDTypeConstraint> widths = []>
    : IselSignature<[to], [from], !listconcat(widths, [SDTCisSameNumEltsAs<0, 1>])>;
class IselWidening<string kind> : IselConversion<kind, kind, [SDTCisOpSmallerThanOp<1, 0>]>;
class IselNarrowing<string kind> : IselConversion<kind, kind, [SDTCisOpSmallerThanOp<0, 1>]>;
