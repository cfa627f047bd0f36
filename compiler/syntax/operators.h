// Lean's built-in infix operators, and its levels of precedence.
#pragma once

#include <span>
#include <string_view>

#include "compiler/syntax/builder.h"

namespace beans::syntax {

namespace precedence {
constexpr int pipe = 10;
constexpr int arrow = 25;
constexpr int product = 35;
constexpr int relation = 50;
constexpr int lead = 1022;  // applications, and terms that start with a keyword
constexpr int argument = 1023;
constexpr int max = 1024;
}  // namespace precedence

struct Operator {
  enum class Form : uint8_t {
    Call,        // function left right
    Lazy,        // function left (fun _ => right)
    Arithmetic,  // a node of that kind
    Relation,    // likewise
    Flipped,     // function right left
    NotFlipped,  // ¬ function right left
    Arrow,
    ApplyLeft,   // left right
    ApplyRight,  // right left
    Cast,
  };

  std::string_view token;
  int level;  // of the whole term
  int left;   // the least level of each operand
  int right;
  Form form;
  std::string_view function;

  const Node* expand(const Builder& make, const Node* lhs, const Node* rhs) const;
};

std::span<const Operator> infix_operators();

}  // namespace beans::syntax
