// Decision trees, and the cases that they leave out.
#include "compiler/core/decision_tree.h"
#include "tests/core/small_library.h"

namespace beans::core {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using DecisionTree = SmallLibrary;
using MissingCases = SmallLibrary;

// As `place{branch:tree ...}`, with the number of its alternative for a leaf.
std::string outline(const Decision& node) {
  if (node.kind == Decision::Kind::Fail) return "fail";
  if (node.kind == Decision::Kind::Accept) return std::to_string(node.alternative);
  std::string text;
  for (const Branch& branch : node.branches)
    text += " " + (branch.constructor != nullptr ? branch.constructor->name : branch.text) + ":" +
            outline(*branch.next);
  if (node.at_least != nullptr) text += " >=" + node.at_least->text + ":" + outline(*node.at_least->next);
  if (node.otherwise != nullptr) text += " _:" + outline(*node.otherwise);
  return "p" + std::to_string(node.place) + "{" + text.substr(1) + "}";
}

TEST_F(DecisionTree, TestsEachPlaceOnceAndCountsSharedArms) {
  const Pattern either = any(named("Bool"));
  const DecisionTrees trees = compile_match(match_of({{is("Bool.true"), is("Bool.true")}, {either, either}}));
  ASSERT_EQ(trees.attempts.size(), 1);
  EXPECT_EQ(outline(*trees.attempts[0]), "p0{Bool.true:p1{Bool.true:0 _:1} _:1}");
  EXPECT_THAT(trees.accept_counts, ElementsAre(1, 2));
}

TEST_F(DecisionTree, NeverAcceptsAShadowedRow) {
  const DecisionTrees trees = compile_match(match_of({{any(nat_)}, {exactly(0)}}));
  EXPECT_EQ(outline(*trees.attempts[0]), "0");
  EXPECT_THAT(trees.accept_counts, ElementsAre(1, 0));
}

TEST_F(DecisionTree, BindsVariablesToFields) {
  const Pattern subtree = any(named("Tree"));
  const DecisionTrees trees =
      compile_match(match_of({{is("Tree.node", {subtree, any(nat_, {x_}), subtree})}}));
  const Branch& node = trees.attempts[0]->branches.at(0);
  ASSERT_EQ(node.next->bindings.size(), 1);
  EXPECT_EQ(node.next->bindings[0].var, x_);
  EXPECT_EQ(node.next->bindings[0].place, node.parts.at(1));
}

TEST_F(DecisionTree, PutsLiteralsBelowTheBoundOfAnOffset) {
  const DecisionTrees trees = compile_match(match_of({{exactly(0)}, {exactly(1)}, {at_least(2)}}));
  EXPECT_EQ(outline(*trees.attempts[0]), "p0{0:0 1:1 >=2:2}");
}

TEST_F(DecisionTree, SplitsRowsThatWouldMakeItExponential) {
  constexpr size_t kPairs = 20;
  std::vector<std::vector<Pattern>> rows(kPairs, std::vector<Pattern>(2 * kPairs, any(named("Bool"))));
  for (size_t i = 0; i < kPairs; ++i) rows[i][i] = rows[i][kPairs + i] = is("Bool.true");
  const DecisionTrees trees = compile_match(match_of(rows));
  EXPECT_GT(trees.attempts.size(), 1);
  EXPECT_THAT(trees.accept_counts, testing::Each(testing::AllOf(testing::Gt(0), testing::Lt(1000))));
}

TEST_F(MissingCases, AreNamedAsPatterns) {
  const Pattern subtree = any(named("Tree"));
  EXPECT_THAT(
      missing_cases(match_of({{is("Tree.tip")}, {is("Tree.node", {is("Tree.tip"), any(nat_), subtree})}})),
      ElementsAre("Tree.node (Tree.node _ _ _) _ _"));
  EXPECT_THAT(missing_cases(match_of({{exactly(0)}, {at_least(2)}})), ElementsAre("1"));
  const Pattern either = any(named("Bool"));
  EXPECT_THAT(missing_cases(match_of({{is("Bool.true"), either}, {either, is("Bool.true")}})),
              ElementsAre("false, false"));
}

TEST_F(MissingCases, AreNoneIfAllValuesAreCovered) {
  EXPECT_THAT(missing_cases(match_of({{exactly(0)}, {at_least(1)}})), IsEmpty());
}

TEST_F(MissingCases, LeaveOutAConstructorWithAnEmptyField) {
  EXPECT_THAT(missing_cases(match_of({{is("Sure.ok", {any(nat_)})}})), IsEmpty());
  EXPECT_THAT(missing_cases(match_of({{is("Sure.never", {any(named("Empty"))})}})), ElementsAre("Sure.ok _"));
}

}  // namespace
}  // namespace beans::core
