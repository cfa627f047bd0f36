// The table of built-in infix operators, and the terms they stand for.
#include "compiler/syntax/operators.h"

namespace beans::syntax {
namespace {

using enum Operator::Form;

constexpr Operator kTable[] = {
    {"<|", 10, 0, 10, ApplyLeft, ""},
    {"$", 10, 0, 10, ApplyLeft, ""},
    {"|>", 10, 0, 11, ApplyRight, ""},
    {"<|>", 20, 21, 20, Arithmetic, "HOrElse.hOrElse"},
    {"↔", 20, 21, 21, Call, "Iff"},
    {"<->", 20, 21, 21, Call, "Iff"},
    {"→", 25, 0, 25, Arrow, ""},
    {"∨", 30, 31, 30, Call, "Or"},
    {"\\/", 30, 31, 30, Call, "Or"},
    {"||", 30, 30, 31, Call, "Bool.or"},
    {"<||>", 30, 31, 30, Call, "orM"},
    {"⊕", 30, 31, 30, Call, "Sum"},
    {"⊕'", 30, 31, 30, Call, "PSum"},
    {"^^", 33, 33, 34, Call, "Bool.xor"},
    {"∧", 35, 36, 35, Call, "And"},
    {"/\\", 35, 36, 35, Call, "And"},
    {"&&", 35, 35, 36, Call, "Bool.and"},
    {"<&&>", 35, 36, 35, Call, "andM"},
    {"×", 35, 36, 35, Call, "Prod"},
    {"×'", 35, 36, 35, Call, "PProd"},
    {"=", 50, 51, 51, Relation, "Eq"},
    {"≠", 50, 51, 51, Relation, "Ne"},
    {"==", 50, 51, 51, Relation, "BEq.beq"},
    {"!=", 50, 51, 51, Relation, "bne"},
    {"<", 50, 51, 51, Relation, "LT.lt"},
    {">", 50, 51, 51, Relation, "GT.gt"},
    {"≤", 50, 51, 51, Relation, "LE.le"},
    {"<=", 50, 51, 51, Relation, "LE.le"},
    {"≥", 50, 51, 51, Relation, "GE.ge"},
    {">=", 50, 51, 51, Relation, "GE.ge"},
    {"∈", 50, 50, 50, Flipped, "Membership.mem"},
    {"∉", 50, 50, 50, NotFlipped, "Membership.mem"},
    {"∣", 50, 51, 51, Call, "Dvd.dvd"},
    {"≈", 50, 51, 51, Call, "HasEquiv.Equiv"},
    {"≍", 50, 51, 51, Call, "HEq"},
    {"⊆", 50, 51, 51, Call, "HasSubset.Subset"},
    {"⊂", 50, 51, 51, Call, "HasSSubset.SSubset"},
    {"⊇", 50, 51, 51, Flipped, "HasSubset.Subset"},
    {"⊃", 50, 51, 51, Flipped, "HasSSubset.SSubset"},
    {"<+:", 50, 50, 51, Call, "List.IsPrefix"},
    {"<:+", 50, 50, 51, Call, "List.IsSuffix"},
    {"<:+:", 50, 50, 51, Call, "List.IsInfix"},
    {">>=", 55, 55, 56, Call, "Bind.bind"},
    {"=<<", 55, 56, 55, Call, "Bind.bindLeft"},
    {">=>", 55, 56, 55, Call, "Bind.kleisliRight"},
    {"<=<", 55, 56, 55, Call, "Bind.kleisliLeft"},
    {"|||", 55, 55, 56, Arithmetic, "HOr.hOr"},
    {"^^^", 58, 58, 59, Arithmetic, "HXor.hXor"},
    {"&&&", 60, 60, 61, Arithmetic, "HAnd.hAnd"},
    {"<*>", 60, 60, 61, Lazy, "Seq.seq"},
    {"<*", 60, 60, 61, Lazy, "SeqLeft.seqLeft"},
    {"*>", 60, 60, 61, Lazy, "SeqRight.seqRight"},
    {">>", 60, 61, 60, Arithmetic, "HAndThen.hAndThen"},
    {"+", 65, 65, 66, Arithmetic, "HAdd.hAdd"},
    {"-", 65, 65, 66, Arithmetic, "HSub.hSub"},
    {"++", 65, 65, 66, Arithmetic, "HAppend.hAppend"},
    {"∪", 65, 65, 66, Call, "Union.union"},
    {"::", 67, 68, 67, Call, "List.cons"},
    {"*", 70, 70, 71, Arithmetic, "HMul.hMul"},
    {"/", 70, 70, 71, Arithmetic, "HDiv.hDiv"},
    {"%", 70, 70, 71, Arithmetic, "HMod.hMod"},
    {"∩", 70, 70, 71, Call, "Inter.inter"},
    {"\\", 70, 71, 71, Call, "SDiff.sdiff"},
    {"•", 73, 74, 73, Arithmetic, "HSMul.hSMul"},
    {"<<<", 75, 75, 76, Call, "HShiftLeft.hShiftLeft"},
    {">>>", 75, 75, 76, Call, "HShiftRight.hShiftRight"},
    {"▸", 75, 0, 75, Cast, ""},
    {"^", 80, 81, 80, Arithmetic, "HPow.hPow"},
    {"∘", 90, 91, 90, Call, "Function.comp"},
    {"<$>", 100, 101, 100, Call, "Functor.map"},
    {"<&>", 100, 101, 100, Call, "Functor.mapRev"},
    {"...", 1024, 0, 0, Call, "Std.Rco.mk"},
    {"...<", 1024, 0, 0, Call, "Std.Rco.mk"},
    {"...=", 1024, 0, 0, Call, "Std.Rcc.mk"},
    {"<...", 1024, 0, 0, Call, "Std.Roo.mk"},
    {"<...<", 1024, 0, 0, Call, "Std.Roo.mk"},
    {"<...=", 1024, 0, 0, Call, "Std.Roc.mk"},
};

}  // namespace

std::span<const Operator> infix_operators() { return kTable; }

const Node* Operator::expand(const Builder& make, const Node* lhs, const Node* rhs) const {
  const std::string name(function);
  switch (form) {
    case Call: break;
    case Lazy: return make.call(name, {lhs, make.thunk(rhs)});
    case Arithmetic: return make.named(Kind::Arithmetic, name, {lhs, rhs});
    case Relation: return make.named(Kind::Relation, name, {lhs, rhs});
    case Flipped: return make.call(name, {rhs, lhs});
    case NotFlipped: return make.call("Not", {make.call(name, {rhs, lhs})});
    case Arrow: return make.node(Kind::Pi, {make.group({make.binder("_", lhs)}), rhs});
    case ApplyLeft: return make.apply(lhs, {rhs});
    case ApplyRight: return make.apply(rhs, {lhs});
    case Cast: return make.node(Kind::Cast, {rhs});
  }
  return make.call(name, {lhs, rhs});
}

}  // namespace beans::syntax
