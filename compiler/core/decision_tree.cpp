// Builds decision trees after Maranget, "Compiling Pattern Matching to Good Decision Trees".
// A row holds only the tests that it still needs, so wildcards cost nothing.
#include "compiler/core/decision_tree.h"

#include <gmpxx.h>

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "compiler/core/declaration.h"
#include "compiler/support/budget.h"

namespace beans::core {
namespace {

using Kind = Pattern::Kind;

// A tree may have this many nodes for each pattern, and a few more, before its rows are split.
constexpr size_t kNodesPerPattern = 8;
constexpr size_t kSpareNodes = 200;

struct Test {
  Place place;
  const Pattern* pattern;
};

struct Row {
  uint32_t alternative = 0;
  std::vector<Test> tests;
  std::vector<Binding> bindings;

  void require(Place place, const Pattern& pattern) {
    for (const Var* var : pattern.bound) bindings.push_back({var, place});
    if (pattern.kind != Kind::Any) tests.push_back({place, &pattern});
  }

  const Pattern* pattern_at(Place place) const {
    for (const Test& test : tests) {
      if (test.place == place) return test.pattern;
    }
    return nullptr;
  }

  Row without(Place place) const {
    Row rest = *this;
    std::erase_if(rest.tests, [&](const Test& test) { return test.place == place; });
    return rest;
  }
};
using Rows = std::vector<Row>;

size_t size_of(const std::vector<Pattern>& patterns) {
  size_t size = patterns.size();
  for (const Pattern& pattern : patterns) size += size_of(pattern.parts);
  return size;
}

mpz_class number_of(const Pattern& pattern) { return mpz_class(pattern.text, 10); }

// Of the first row's tests, the one that most of the following rows need too.
Place best_place(const Rows& rows) {
  Place best = 0;
  size_t best_run = 0;
  for (const Test& test : rows[0].tests) {
    size_t run = 1;
    while (run < rows.size() && rows[run].pattern_at(test.place) != nullptr) ++run;
    if (run > best_run) std::tie(best, best_run) = std::pair(test.place, run);
  }
  return best;
}

std::string key_of(const Pattern& pattern) {
  switch (pattern.kind) {
    case Kind::Constructor: return std::to_string(pattern.constructor->index);
    case Kind::Array: return std::to_string(pattern.parts.size());
    case Kind::Number: return number_of(pattern).get_str();
    default: return pattern.text;
  }
}

Decision::Kind test_for(Kind kind) {
  switch (kind) {
    case Kind::Constructor: return Decision::Kind::Constructor;
    case Kind::Array: return Decision::Kind::ArraySize;
    case Kind::String: return Decision::Kind::String;
    default: return Decision::Kind::Number;
  }
}

class TreeBuilder {
 public:
  explicit TreeBuilder(const Term* match) : alternatives_(*match->alternatives) {
    trees_.place_count = match->items.size();
    trees_.accept_counts.resize(alternatives_.size());
  }

  DecisionTrees finish() && {
    add_attempts(0, alternatives_.size());
    return std::move(trees_);
  }

 private:
  void add_attempts(size_t first, size_t last) {
    Rows rows;
    budget_ = kSpareNodes;
    for (size_t i = first; i < last; ++i) {
      const std::vector<Pattern>& patterns = alternatives_[i].patterns;
      rows.push_back({static_cast<uint32_t>(i)});
      for (Place place = 0; place < patterns.size(); ++place) rows.back().require(place, patterns[place]);
      budget_ += kNodesPerPattern * size_of(patterns);
    }
    std::unique_ptr<Decision> tree = build(std::move(rows));
    if (budget_ > 0) {
      trees_.attempts.push_back(std::move(tree));
      return;
    }
    for (size_t i = first; i < last; ++i) trees_.accept_counts[i] = 0;
    add_attempts(first, (first + last) / 2);
    add_attempts((first + last) / 2, last);
  }

  // In a dependent row, the tests of a value's parts come before the `later` tests that it had already.
  void keep_order(Row& row, ptrdiff_t later) const {
    if (alternatives_[row.alternative].is_dependent)
      std::rotate(row.tests.begin(), row.tests.begin() + later, row.tests.end());
  }

  std::unique_ptr<Decision> build(Rows rows) {
    budget::spend(budget::kMaking * std::ssize(rows));
    auto node = std::make_unique<Decision>();
    if (budget_ == 0 || --budget_ == 0 || rows.empty()) return node;
    if (!rows[0].tests.empty()) {
      node->place =
          alternatives_[rows[0].alternative].is_dependent ? rows[0].tests.front().place : best_place(rows);
      spell_integers_as_constructors(rows, node->place);
      branch(*node, rows);
      return node;
    }
    node->kind = Decision::Kind::Accept;
    node->alternative = rows[0].alternative;
    node->bindings = std::move(rows[0].bindings);
    std::sort(node->bindings.begin(), node->bindings.end(),
              [](const Binding& a, const Binding& b) { return a.var->id < b.var->id; });
    ++trees_.accept_counts[node->alternative];
    return node;
  }

  // Int literals may stand beside Int.ofNat and Int.negSucc.
  void spell_integers_as_constructors(Rows& rows, Place place) {
    const Declaration* type = nullptr;
    for (const Row& row : rows) {
      const Pattern* pattern = row.pattern_at(place);
      if (pattern != nullptr && pattern->kind == Kind::Constructor) type = pattern->constructor->owner;
    }
    if (type == nullptr) return;
    for (Row& row : rows) {
      for (Test& test : row.tests) {
        if (test.place != place || test.pattern->kind != Kind::Number) continue;
        mpz_class value = number_of(*test.pattern);
        Pattern& spelt = derived_.emplace_back(Pattern{.kind = Kind::Constructor});
        spelt.constructor = type->constructors.at(value < 0 ? 1 : 0);
        if (value < 0) value = -value - 1;
        spelt.parts.push_back({.kind = Kind::Number, .text = value.get_str()});
        test.pattern = &spelt;
      }
    }
  }

  // What a Nat pattern demands of the excess over `bound`.
  const Pattern& lowered_by(const Pattern& pattern, const mpz_class& bound) {
    mpz_class excess = number_of(pattern) - bound;
    if (pattern.kind == Kind::Offset && excess == 0) return pattern.parts[0];
    return derived_.emplace_back(
        Pattern{.kind = pattern.kind, .text = excess.get_str(), .parts = pattern.parts});
  }

  std::vector<Place> new_places(size_t count) {
    std::vector<Place> places(count);
    for (Place& place : places) place = trees_.place_count++;
    return places;
  }

  void branch(Decision& node, const Rows& rows) {
    node.kind = test_for(rows[0].pattern_at(node.place)->kind);
    node.type = rows[0].pattern_at(node.place)->type;
    mpz_class bound;
    for (const Row& row : rows) {
      const Pattern* pattern = row.pattern_at(node.place);
      if (pattern == nullptr || pattern->kind != Kind::Offset) continue;
      if (node.at_least == nullptr || number_of(*pattern) < bound) bound = number_of(*pattern);
      if (node.at_least == nullptr) node.at_least = std::make_unique<Branch>(Branch{.parts = new_places(1)});
    }

    std::map<std::string, size_t> branch_of;
    std::vector<Rows> taken;
    Rows above;
    Rows indifferent;
    for (const Row& row : rows) {
      const Pattern* pattern = row.pattern_at(node.place);
      if (pattern == nullptr) {
        for (Rows& some : taken) some.push_back(row);
        if (node.at_least != nullptr) above.push_back(row);
        indifferent.push_back(row);
        if (row.tests.empty()) break;
        continue;
      }
      Row rest = row.without(node.place);
      if (node.at_least != nullptr && number_of(*pattern) >= bound) {
        const auto later = std::ssize(rest.tests);
        rest.require(node.at_least->parts[0], lowered_by(*pattern, bound));
        keep_order(rest, later);
        above.push_back(std::move(rest));
        continue;
      }
      auto [entry, is_new] = branch_of.try_emplace(key_of(*pattern), taken.size());
      if (is_new) {
        node.branches.push_back({pattern->constructor, entry->first, new_places(pattern->parts.size())});
        taken.push_back(indifferent);
      }
      const std::vector<Place>& parts = node.branches[entry->second].parts;
      const auto later = std::ssize(rest.tests);
      for (size_t i = 0; i < parts.size(); ++i) rest.require(parts[i], pattern->parts[i]);
      keep_order(rest, later);
      taken[entry->second].push_back(std::move(rest));
    }

    for (size_t i = 0; i < taken.size(); ++i) node.branches[i].next = build(std::move(taken[i]));
    bool complete = node.kind == Decision::Kind::Constructor &&
                    taken.size() == node.branches[0].constructor->owner->constructors.size();
    if (node.at_least != nullptr) {
      node.at_least->text = bound.get_str();
      node.at_least->next = build(std::move(above));
      complete = bound == taken.size();
    }
    if (!complete) node.otherwise = build(std::move(indifferent));
  }

  const std::vector<Alternative>& alternatives_;
  DecisionTrees trees_;
  std::deque<Pattern> derived_;
  size_t budget_ = 0;
};

}  // namespace

DecisionTrees compile_match(const Term* match) { return TreeBuilder(match).finish(); }

}  // namespace beans::core
