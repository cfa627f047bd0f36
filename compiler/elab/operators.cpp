// Trees of arithmetic operators, and relations between them.
//
// As in Lean, the leaves are elaborated first and coerced to the widest of their types, so
// `(a - b : Int)` on two Nats does not truncate.
#include <memory>

#include "compiler/elab/application.h"
#include "compiler/elab/coercion.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/terms.h"
#include "compiler/support/budget.h"
#include "compiler/syntax/builder.h"

namespace beans::elab {

using namespace core;

namespace {

// A leaf has a value and no operands.
struct Tree {
  const Node* node;
  Typed value;
  std::vector<Tree> operands;
  // An exponent or a scalar factor, which keeps its own type.
  bool stands_apart = false;
};

class Operators {
 public:
  explicit Operators(Elaborator& elaborator) : elaborator_(elaborator) {}

  Tree collect(const Node* node) {
    budget::spend();
    node = without_parentheses(node);
    // A leaf can always wait, since the other leaves are about to give it a type.
    const Restore patience(elaborator_.may_postpone, true);
    if (!node->is(Kind::Arithmetic)) return {node, elaborator_.infer(node, nullptr)};
    Tree tree{node};
    for (size_t i = 0; i < node->kids.size(); ++i) {
      bool stands_apart = node->text == (i == 0 ? "HSMul.hSMul" : "HPow.hPow");
      const Node* operand = (*node)[i];
      tree.operands.push_back(stands_apart ? Tree{operand, elaborator_.infer(operand, nullptr), {}, true}
                                           : collect(operand));
    }
    return tree;
  }

  // The type that all leaves can be coerced to; null if none is known or there is no such type.
  const Term* widest_type(const Tree& tree, const Term* expected) {
    widest_ = expected == nullptr || is_unknown(expected) ? nullptr : expected;
    comparable_ = true;
    has_unknown_leaf_ = false;
    widen(tree);
    return comparable_ ? widest_ : nullptr;
  }

  // Coerces the leaves wherever the operator above them takes two values of that type.
  void coerce_leaves(Tree& tree, const Term* type, const Node* parent = nullptr, size_t position = 0) {
    if (tree.stands_apart) return;
    if (tree.operands.empty()) {
      bool may_differ =
          parent != nullptr && is_unknown(tree.value.type) &&
          has_mixed_default_instance(elaborator_, class_of_operator(parent), type, 1 - position);
      if (!may_differ) tree.value = convert(elaborator_, tree.value, type, tree.node->span);
      return;
    }
    bool is_uniform =
        tree.operands.size() == 2 && !tree.operands[0].stands_apart && !tree.operands[1].stands_apart;
    if (is_uniform && tree.node->is(Kind::Arithmetic) && !has_uniform_instance(tree.node, type)) {
      for (Tree& operand : tree.operands) operand = {operand.node, build_widest(operand, nullptr)};
      return;
    }
    for (size_t i = 0; i < tree.operands.size(); ++i) {
      coerce_leaves(tree.operands[i], type, is_uniform ? tree.node : nullptr, i);
    }
  }

  Typed build(const Tree& tree) {
    if (tree.operands.empty()) return tree.value;
    Arguments arguments{.defaults_for_result = false, .span = tree.node->span};
    for (const Tree& operand : tree.operands) {
      arguments.positional.push_back(elaborator_.quote(build(operand), operand.node->span));
    }
    if (tree.node->text == "HOrElse.hOrElse" || tree.node->text == "HAndThen.hAndThen") {
      const Node*& lazy = arguments.positional.back();
      lazy = syntax::Builder(elaborator_.environment.arena, lazy->span).thunk(lazy);
    }
    Typed function = elaborator_.reference(elaborator_.environment.get(tree.node->text));
    return apply_arguments(elaborator_, function, std::move(arguments), nullptr);
  }

  Typed build_widest(Tree& tree, const Term* expected) {
    const Term* type = widest_type(tree, expected);
    if (type == nullptr) return build(tree);
    bool is_certain = !has_unknown_leaf_;
    coerce_leaves(tree, type);
    Typed result = build(tree);
    if (is_certain && is_unknown(result.type)) elaborator_.unifier.unify(type, result.type);
    return result;
  }

 private:
  void widen(const Tree& tree) {
    if (tree.stands_apart || !comparable_) return;
    for (const Tree& operand : tree.operands) widen(operand);
    const Term* type = tree.value.type;
    if (!tree.operands.empty()) return;
    if (is_unknown(type)) {
      has_unknown_leaf_ = true;
      return;
    }
    if (widest_ == nullptr) widest_ = type;
    if (elaborator_.unifier.can_unify(widest_, type) ||
        has_coercion(elaborator_, type, widest_, tree.node->span))
      return;
    comparable_ = has_coercion(elaborator_, widest_, type, tree.node->span);
    widest_ = type;
  }

  const Declaration* class_of_operator(const Node* node) {
    return elaborator_.environment.get(node->text)->owner;
  }

  bool has_uniform_instance(const Node* node, const Term* type) {
    size_t start = elaborator_.unifier.mark();
    const Term* goal = make_app(class_of_operator(node)->term, {type, type, type});
    bool found = elaborator_.find_instance(goal, node->span).outcome != Search::Failed;
    elaborator_.unifier.undo(start);
    return found;
  }

  Elaborator& elaborator_;
  const Term* widest_ = nullptr;
  bool comparable_ = true;
  bool has_unknown_leaf_ = false;
};

}  // namespace

Typed elaborate_arithmetic(Elaborator& elaborator, const Node* node, const Term* expected) {
  Operators operators(elaborator);
  Tree tree = operators.collect(node);
  solve_pending(elaborator);
  Typed result = operators.build_widest(tree, expected);
  return expected == nullptr ? result : convert(elaborator, result, expected, node->span);
}

Typed elaborate_relation(Elaborator& elaborator, const Node* node) {
  Operators operators(elaborator);
  Tree tree{node};
  {
    Restore floor(elaborator.agenda.floor, elaborator.agenda.next_number());
    for (const Node* operand : node->kids) tree.operands.push_back(operators.collect(operand));
    solve_pending(elaborator);
  }
  const Term* type = operators.widest_type(tree, nullptr);
  bool compares_values = node->text == "BEq.beq" || node->text == "bne";
  auto as_value_type = [&](const Term* operand_type) {
    return compares_values && whnf(operand_type)->is(TermKind::Prop) ? elaborator.apply("Bool")
                                                                     : operand_type;
  };
  if (type != nullptr) {
    operators.coerce_leaves(tree, as_value_type(type));
    return operators.build(tree);
  }
  for (Tree& operand : tree.operands) {
    Typed value = operators.build(operand);
    operand = {operand.node, convert(elaborator, value, as_value_type(value.type), operand.node->span)};
  }
  return operators.build(tree);
}

}  // namespace beans::elab
