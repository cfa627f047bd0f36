// Substitution, reduction, types and printing.
#include "tests/core/small_library.h"

namespace beans::core {
namespace {

using Substituting = SmallLibrary;
using Reducing = SmallLibrary;
using Printing = SmallLibrary;

TEST_F(Substituting, ReplacesAllVariablesAtOnce) {
  Substitution swap;
  swap.add(x_, y_->term);
  swap.add(y_, x_->term);
  EXPECT_EQ(to_string(swap.apply(call("Nat.sub", {x_->term, y_->term}))), "Nat.sub y x");
}

TEST_F(Substituting, SharesATermWithoutTheVariable) {
  const Term* term = call("Nat.add", {y_->term, number(1)});
  EXPECT_EQ(substitute(term, x_, number(2)), term);
}

TEST_F(Substituting, StopsAtABinderOfTheSameVariable) {
  EXPECT_EQ(to_string(substitute(make_lambda(x_, x_->term), x_, number(2))), "fun x => x");
}

TEST_F(Substituting, RenamesABinderThatWouldCapture) {
  const Term* function = substitute(make_lambda(y_, call("Nat.sub", {x_->term, y_->term})), x_, y_->term);
  EXPECT_EQ(to_string(beta(function, Terms{number(1)})), "Nat.sub y 1");
}

TEST_F(Substituting, SeesThroughFilledHoles) {
  const Term* hole = make_meta(nat_);
  const Term* term = call("Nat.add", {hole, number(1)});
  EXPECT_TRUE(has_holes(term));
  EXPECT_FALSE(mentions(term, x_));
  hole->meta->value = x_->term;
  EXPECT_FALSE(has_holes(term));
  EXPECT_TRUE(mentions(term, x_));
  EXPECT_EQ(fill_metas(term)->items[0], x_->term);
  EXPECT_EQ(to_string(substitute(term, x_, number(5))), "Nat.add 5 1");
}

TEST_F(Reducing, ComputesLetsLambdasAndSizes) {
  const Term* twice = make_lambda(y_, call("Nat.add", {y_->term, y_->term}));
  EXPECT_EQ(to_string(whnf(make_let(x_, number(4), make_app(twice, {x_->term})))), "8");
  EXPECT_EQ(to_string(whnf(call("Nat.sub", {number(2), number(5)}))), "0");
}

TEST_F(Reducing, UnfoldsOnlyWhatItMay) {
  const Term* plain = define("plain", number(1)).term;
  Declaration& reducible = define("reducible", plain);
  reducible.attributes.reducible = true;
  Declaration& partial = define("partial", number(2));
  partial.attributes.is_partial = true;
  EXPECT_EQ(whnf(reducible.term, Unfold::Nothing), reducible.term);
  EXPECT_EQ(whnf(reducible.term, Unfold::Instances), plain);
  EXPECT_EQ(to_string(whnf(reducible.term)), "1");
  EXPECT_EQ(whnf(partial.term), partial.term);
}

TEST_F(Reducing, ADefinitionByCasesWaitsForACase) {
  define("pred",
         make_lambda(x_, make_match({x_->term}, {{{exactly(0)}, number(0)}, {{at_least(1, {y_})}, y_->term}},
                                    nat_, {})));
  const Term* unknown = make_var("n", nat_)->term;
  EXPECT_EQ(to_string(whnf(call("pred", {number(7)}))), "6");
  EXPECT_EQ(to_string(whnf(call("pred", {call("Nat.add", {unknown, number(3)})}))), "Nat.add n 2");
  EXPECT_EQ(to_string(whnf(call("pred", {unknown}))), "pred n");
}

TEST_F(Reducing, TakesConstructorsApart) {
  const Term* tip = named("Tree.tip");
  const Term* tree = call("Tree.node", {tip, number(9), tip});
  const Pattern node = is("Tree.node", {is("Tree.tip"), any(nat_, {x_}), any(named("Tree"))});
  EXPECT_EQ(
      to_string(whnf(make_match({tree}, {{{is("Tree.tip")}, number(0)}, {{node}, x_->term}}, nat_, {}))),
      "9");
}

TEST_F(Reducing, GivesUpOnEndlessUnfolding) {
  Declaration& loop = define("loop", nullptr);
  loop.known_value = loop.term;
  EXPECT_EQ(whnf(loop.term), loop.term);
}

TEST_F(Reducing, FindsTheTypeOfADependentApplication) {
  Var* type = make_var("α", type_sort());
  const Term* identity =
      declare(DeclarationKind::Opaque, "id", make_pi(type, make_arrow(type->term, type->term))).term;
  EXPECT_EQ(to_string(type_of(make_app(identity, {nat_}), *this)), "Nat → Nat");
  EXPECT_EQ(type_of(make_app(identity, {nat_, number(1), number(2)}), *this), nullptr);
}

TEST_F(Reducing, TellsPropositionsFromTypes) {
  const Declaration& even = declare(DeclarationKind::Opaque, "Even", make_arrow(nat_, prop_sort()));
  EXPECT_TRUE(is_proposition(make_pi(x_, call("Even", {x_->term}))));
  EXPECT_FALSE(is_proposition(even.type));
  EXPECT_TRUE(is_type_former(even.type));
  EXPECT_FALSE(is_type_former(make_arrow(type_sort(), nat_)));
}

TEST_F(Printing, ParenthesisesByPrecedence) {
  declare(DeclarationKind::Opaque, "Prod", make_arrow(type_sort(), make_arrow(type_sort(), type_sort())));
  const Term* pair = call("Prod", {nat_, nat_});
  EXPECT_EQ(to_string(call("Prod", {pair, pair})), "(Nat × Nat) × Nat × Nat");
  EXPECT_EQ(to_string(make_arrow(make_arrow(pair, nat_), make_arrow(nat_, nat_))),
            "(Nat × Nat → Nat) → Nat → Nat");
}

TEST_F(Printing, ShowsImplicitBindersButNotImplicitArguments) {
  Var* type = make_var("α", type_sort(), BinderStyle::Implicit);
  const Declaration& identity =
      declare(DeclarationKind::Opaque, "id", make_pi(type, make_arrow(type->term, type->term)));
  EXPECT_EQ(to_string(identity.type), "{α : Type} → α → α");
  EXPECT_EQ(to_string(call("id", {nat_, call("id", {nat_, x_->term})})), "id (id x)");
}

TEST_F(Printing, CutsAHugeTermShort) {
  const Term* term = x_->term;
  for (int i = 0; i < 60; ++i) term = call("Nat.add", {term, term});
  EXPECT_THAT(to_string(term), testing::AllOf(testing::EndsWith("…"), testing::SizeIs(testing::Lt(1000))));
}

}  // namespace
}  // namespace beans::core
