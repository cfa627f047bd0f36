// Matches: decision trees become cases and join points. Tests of static values are made here.
#include <algorithm>
#include <set>

#include "compiler/core/reduce.h"
#include "compiler/ir/fold.h"
#include "compiler/lower/evaluator.h"

namespace beans::lower {

using core::Branch;
using core::Decision;

namespace {

constexpr size_t kLongestLabel = 18;  // decimal digits: the IR's labels of nat are below 2^62

}  // namespace

class Evaluator::MatchLowering {
 public:
  MatchLowering(Evaluator& evaluator, const Term* match, Frame& frame, const Values& arguments)
      : evaluator_(evaluator),
        values_(evaluator.values_),
        match_(match),
        frame_(frame),
        arguments_(arguments),
        trees_(trees_of(evaluator, match)),
        is_dependent_(std::any_of(match->alternatives->begin(), match->alternatives->end(),
                                  [](const core::Alternative& row) { return row.is_dependent; })) {}

  const Value* run(Target* tail) {
    for (const Term* discriminant : match_->items)
      places_.push_back(evaluator_.evaluate(discriminant, frame_));
    places_.resize(trees_.place_count);
    const Decision* first = skip_known(trees_.attempts[0].get());
    if (first->kind == Decision::Kind::Accept) return evaluate_arm(*first, tail);

    const Value* type = result_type();
    if (evaluator_.facts_.role_of(match_->head) == Role::Type) return evaluator_.boxed_type();
    if (evaluator_.context_.in_type || type->is(ValueKind::Erased)) return values_.erased();

    Target own{.join = tail != nullptr ? nullptr : &builder().open_value_join(span())};
    target_ = tail != nullptr ? tail : &own;
    if (!target_->type.valid() && !type->is(ValueKind::Sort) && !type->is(ValueKind::Polymorphic))
      target_->type = evaluator_.runtime_type(type);
    lower_attempts(first);
    if (tail != nullptr) return nullptr;

    if (!own.type.valid()) own.type = ir::kUnit;
    ir::VarId result = builder().function().new_var(own.type);
    own.join->params.push_back({result});
    builder().continue_in(&own.join->body());
    return values_.dynamic(result, own.type);
  }

 private:
  // An arm that several paths accept, as a join point.
  struct SharedArm {
    ir::Exit* join = nullptr;
    const Decision* accept = nullptr;  // the first of them; null while none has been lowered
    Values bound;
  };

  static const core::DecisionTrees& trees_of(Evaluator& evaluator, const Term* match) {
    auto [entry, is_new] = evaluator.decision_trees_.try_emplace(match);
    if (is_new) entry->second = core::compile_match(match);
    return entry->second;
  }

  FunctionBuilder& builder() const { return *evaluator_.context_.builder; }
  Span span() const { return evaluator_.context_.span; }
  const Value* nat(const std::string& text) const { return values_.spelt(ir::kNat, text); }

  // The value that `node` tests, out of its box if it is in one.
  const Value* subject_of(const Decision& node) {
    const Value* subject = places_[node.place];
    if (evaluator_.context_.in_type || !subject->type.valid()) return subject;
    if (!is_dependent_ && subject->type != evaluator_.boxing_.box) return subject;
    const Declaration* type = node.kind == Decision::Kind::Constructor ? node.branches[0].constructor->owner
                              : node.type == nullptr                   ? evaluator_.prelude_.get("Nat")
                                                     : core::constant_of(core::whnf(node.type));
    if (is_subtype(type)) return subject;
    const auto& families = evaluator_.boxing_.families;
    if (auto family = families.find(subject->type); family != families.end() && family->second == type)
      return subject;
    return evaluator_.unbox_as(evaluator_.box_unless_castable(subject, evaluator_.most_boxed_form(type)),
                               type);
  }

  const Value* as_variable(const core::Var* var, const Value* value) {
    if (value->type == ir::kUnit && evaluator_.facts_.role_of(var->type) == Role::Type)
      return evaluator_.boxed_type();
    if (!is_dependent_ || evaluator_.context_.in_type || !value->type.valid()) return value;
    const Value* type = evaluator_.evaluate_type(var->type, frame_);
    return evaluator_.is_static_type(type)
               ? value
               : evaluator_.box_unless_castable(value, evaluator_.runtime_type(type));
  }

  const Value* result_type() {
    const Value* type = evaluator_.evaluate_type(match_->head, frame_);
    for (size_t i = 0; i < arguments_.size() && type->is(ValueKind::Arrow); ++i) type = type->parts[1];
    return type;
  }

  void lower_attempts(const Decision* first) {
    std::vector<SharedArm> arms(trees_.accept_counts.size());
    for (size_t i = 0; i < arms.size(); ++i) {
      if (trees_.accept_counts[i] > 1) arms[i].join = &builder().open_join(span());
    }
    shared_arms_ = &arms;
    for (size_t i = 0; i < trees_.attempts.size(); ++i) {
      next_attempt_ = i + 1 < trees_.attempts.size() ? &builder().open_join(span()) : nullptr;
      lower(i == 0 ? first : trees_.attempts[i].get());
      if (next_attempt_ != nullptr) builder().continue_in(&next_attempt_->body());
    }
    shared_arms_ = nullptr;
    for (const SharedArm& arm : arms) {
      if (arm.accept == nullptr) continue;
      builder().continue_in(&arm.join->body());
      for (size_t i = 0; i < arm.bound.size(); ++i) places_[arm.accept->bindings[i].place] = arm.bound[i];
      evaluator_.deliver(evaluate_arm(*arm.accept, target_), *target_);
    }
  }

  const Value* evaluate_arm(const Decision& accept, Target* tail) {
    Scope scope(frame_);
    for (const core::Binding& binding : accept.bindings) {
      scope.bind(binding.var, as_variable(binding.var, places_[binding.place]));
      evaluator_.name_after(binding.var, places_[binding.place]);
    }
    return evaluator_.evaluate((*match_->alternatives)[accept.alternative].body, frame_, arguments_, tail);
  }

  void jump_to_arm(const Decision& accept, SharedArm& arm) {
    std::vector<ir::VarId> operands;
    for (const core::Binding& binding : accept.bindings) {
      const Value* value = places_[binding.place];
      if (binding.place >= match_->items.size() && !value->is(ValueKind::Erased)) {
        value = evaluator_.materialise(value);
        operands.emplace_back(value->index);
        if (arm.accept != nullptr) continue;
        arm.join->params.push_back({builder().function().new_var(value->type)});
        value = values_.dynamic(arm.join->params.back().var, value->type);
      }
      if (arm.accept == nullptr) arm.bound.push_back(value);
    }
    if (arm.accept == nullptr) arm.accept = &accept;
    builder().end_block(ir::Exit::jump(arm.join->join, std::move(operands), span()));
  }

  void lower(const Decision* node) {
    node = skip_known(node);
    switch (node->kind) {
      case Decision::Kind::Fail: return fail();
      case Decision::Kind::Accept: {
        SharedArm& arm = (*shared_arms_)[node->alternative];
        if (arm.join != nullptr) return jump_to_arm(*node, arm);
        return evaluator_.deliver(evaluate_arm(*node, target_), *target_);
      }
      case Decision::Kind::Constructor: return test_constructor(*node);
      case Decision::Kind::ArraySize:
        return test_literals(*node,
                             evaluator_.emit_primitive(ir::Prim::array_size, {subject_of(*node)}, ir::kNat));
      default: return test_literals(*node, evaluator_.materialise(subject_of(*node)));
    }
  }

  void fail() {
    if (next_attempt_ != nullptr) {
      builder().end_block(ir::Exit::jump(next_attempt_->join, {}, span()));
      return;
    }
    evaluator_.emit_failure("no alternative of this match accepts the value", ir::kUnit);
    builder().end_block(ir::Exit::unreachable(span()));
  }

  // Passes the tests whose outcome is known: of structures, proofs, instances and literals.
  const Decision* skip_known(const Decision* node) {
    while (node->kind != Decision::Kind::Fail && node->kind != Decision::Kind::Accept) {
      const Value*& subject = places_[node->place];
      if (subject->is(ValueKind::Field)) subject = evaluator_.apply(subject, {});
      if (node->kind == Decision::Kind::Constructor) subject = evaluator_.force_instance(subject);
      const Decision* next = known_outcome(*node, subject);
      if (next == nullptr) break;
      node = next;
    }
    return node;
  }

  const Decision* known_outcome(const Decision& node, const Value* subject) {
    if (node.kind == Decision::Kind::Constructor) {
      bool is_only = node.branches.size() == 1 && node.otherwise == nullptr;
      bool is_proof = subject->is(ValueKind::Erased) && !evaluator_.context_.in_type;
      if (is_only || is_proof) return enter(node, node.branches[0]);
      bool is_record = subject->is(ValueKind::Record);
      if (!is_record && !(subject->is(ValueKind::Literal) && subject->type == ir::kBool)) return nullptr;
      for (const Branch& branch : node.branches) {
        if (branch.constructor->index == (is_record ? subject->declaration->index : subject->bits)) {
          return enter(node, branch);
        }
      }
      return node.otherwise.get();
    }
    if (!subject->is(ValueKind::Literal) || subject->type != ir::kNat) return nullptr;
    for (const Branch& branch : node.branches) {
      if (ir::integer_literal(subject->text, ir::kNat).text == branch.text) return branch.next.get();
    }
    if (node.at_least == nullptr || is_below(subject, *node.at_least)->bits != 0) return node.otherwise.get();
    return enter(node, *node.at_least);
  }

  // Reads the parts of the value that the branch has identified.
  const Decision* enter(const Decision& node, const Branch& branch) {
    const Value* subject = branch.parts.empty() ? nullptr : subject_of(node);
    for (uint32_t i = 0; i < branch.parts.size(); ++i)
      places_[branch.parts[i]] = part_of(node, branch, subject, i);
    return branch.next.get();
  }

  const Value* part_of(const Decision& node, const Branch& branch, const Value* subject, uint32_t index) {
    if (node.kind == Decision::Kind::Number) {
      return evaluator_.emit_primitive(ir::Prim::nat_sub, {subject, nat(branch.text)}, ir::kNat);
    }
    if (node.kind == Decision::Kind::ArraySize) {
      ir::TypeId element = evaluator_.program_.types[subject->type].args[0];
      return evaluator_.emit_primitive(ir::Prim::array_get, {subject, nat(std::to_string(index))}, element);
    }
    if (is_subtype(branch.constructor->owner)) return evaluator_.project(subject, branch.constructor, index);
    if (subject->type == ir::kBool) return values_.erased();
    if (subject->type != ir::kInt) return evaluator_.project(subject, branch.constructor, index);
    const Value* magnitude = evaluator_.emit_primitive(ir::Prim::int_nat_abs, {subject}, ir::kNat);
    if (branch.constructor->index == 0) return magnitude;
    return evaluator_.emit_primitive(ir::Prim::nat_sub, {magnitude, nat("1")}, ir::kNat);
  }

  const Value* is_below(const Value* subject, const Branch& bound) {
    return evaluator_.emit_primitive(ir::Prim::nat_lt, {subject, nat(bound.text)}, ir::kBool);
  }

  // Ends the block with a case of these labels, and a default arm if it is asked for.
  std::vector<ir::Block>& open_case(const Value* subject, const std::vector<uint64_t>& labels,
                                    bool with_default) {
    std::vector<ir::Block> arms(labels.size() + (with_default ? 1 : 0));
    for (size_t i = 0; i < labels.size(); ++i) arms[i].labels = {labels[i]};
    ir::VarId var(evaluator_.materialise(subject)->index);
    return builder().end_block(ir::Exit::cases(var, std::move(arms), span())).blocks;
  }

  // Goes on where `condition` holds, and gives the block for where it does not.
  ir::Block* open_condition(const Value* condition) {
    std::vector<ir::Block>& arms = open_case(condition, {1, 0}, false);
    builder().continue_in(&arms[0]);
    return &arms[1];
  }

  void test_constructor(const Decision& node) {
    const Value* subject = subject_of(node);
    // Int.negSucc has index 1, as true has.
    if (subject->type == ir::kInt) {
      subject =
          evaluator_.emit_primitive(ir::Prim::int_lt, {subject, values_.spelt(ir::kInt, "0")}, ir::kBool);
    }
    std::vector<uint64_t> labels;
    labels.reserve(node.branches.size());
    for (const Branch& branch : node.branches) labels.push_back(branch.constructor->index);
    std::vector<ir::Block>& arms = open_case(subject, labels, node.otherwise != nullptr);
    for (size_t i = 0; i < arms.size(); ++i) {
      builder().continue_in(&arms[i]);
      lower(i < labels.size() ? enter(node, node.branches[i]) : node.otherwise.get());
    }
  }

  void test_literals(const Decision& node, const Value* subject) {
    auto is_long = [](const Branch& branch) { return branch.text.size() > kLongestLabel; };
    if (subject->type == ir::kInt || subject->type == ir::kString ||
        (subject->type == ir::kNat && std::any_of(node.branches.begin(), node.branches.end(), is_long))) {
      compare_in_turn(node, subject);
    } else if (!node.branches.empty()) {
      switch_on_number(node, subject);
    }
    if (node.at_least == nullptr) return lower(node.otherwise.get());
    if (node.otherwise != nullptr) {
      ir::Block* above = open_condition(is_below(subject, *node.at_least));
      lower(node.otherwise.get());
      builder().continue_in(above);
    }
    lower(enter(node, *node.at_least));
  }

  // This and switch_on_number go on where no literal is equal.
  void compare_in_turn(const Decision& node, const Value* subject) {
    ir::TypeId type = subject->type;
    const ir::Prim equality = type == ir::kString ? ir::Prim::string_eq
                              : type == ir::kInt  ? ir::Prim::int_eq
                                                  : ir::Prim::nat_eq;
    for (const Branch& branch : node.branches) {
      const Value* literal = values_.spelt(type, branch.text);
      ir::Block* unequal = open_condition(evaluator_.emit_primitive(equality, {subject, literal}, ir::kBool));
      lower(enter(node, branch));
      builder().continue_in(unequal);
    }
  }

  void switch_on_number(const Decision& node, const Value* subject) {
    std::vector<uint64_t> labels;
    std::vector<const Branch*> branches;
    std::set<uint64_t> seen;  // literals wrap, so two may be one value
    for (const Branch& branch : node.branches) {
      uint64_t label =
          ir::integer_literal(branch.text, subject->type == ir::kNat ? ir::kU64 : subject->type).bits;
      if (!seen.insert(label).second) continue;
      labels.push_back(label);
      branches.push_back(&branch);
    }
    std::vector<ir::Block>& arms = open_case(subject, labels, true);
    for (size_t i = 0; i < branches.size(); ++i) {
      builder().continue_in(&arms[i]);
      lower(enter(node, *branches[i]));
    }
    builder().continue_in(&arms.back());
  }

  Evaluator& evaluator_;
  ValueTable& values_;
  const Term* match_;
  Frame& frame_;
  const Values& arguments_;
  const core::DecisionTrees& trees_;
  bool is_dependent_;
  Values places_;
  Target* target_ = nullptr;
  std::vector<SharedArm>* shared_arms_ = nullptr;
  ir::Exit* next_attempt_ = nullptr;
};

const Value* Evaluator::evaluate_match(const Term* match, Frame& frame, const Values& arguments,
                                       Target* tail) {
  return MatchLowering(*this, match, frame, arguments).run(tail);
}

}  // namespace beans::lower
