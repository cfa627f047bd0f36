// Specialisations: one IR function for each callee and combination of static arguments.
//
// A lambda is built at once, since only its body tells its result type. Definitions, which alone
// can be recursive, declare theirs and wait in a work list.
#include <fmt/core.h>

#include <utility>

#include "compiler/lower/evaluator.h"
#include "compiler/lower/renumbering.h"
#include "compiler/support/diagnostics.h"

namespace beans::lower {
namespace {

constexpr uint32_t kMostGrowth = 16;
constexpr uint32_t kMostUnrolling = 64;
constexpr uint32_t kMostSpecialisationsOfOne = 20'000;

std::string name_of(const Value* function) {
  const std::string& owner = function->declaration->name;
  if (function->is(ValueKind::Constant)) return owner;
  if (!function->is(ValueKind::Recursive)) return owner + ".lambda";
  return owner + "." + function->term->items[function->index]->var->name;
}

}  // namespace

const Value* Evaluator::call(const Value* function, const CallPlan& plan, const Values& arguments) {
  ir::Instr instr{.op = ir::Op::Call};
  instr.callee = specialise(function, plan, arguments, instr.args);
  require_result_type(instr.callee, function);
  const ir::TypeId result = program_[instr.callee].result;
  return emit(std::move(instr), result);
}

// A lambda has no result type while it is being built, so one that lacks it here has called itself.
void Evaluator::require_result_type(ir::FunctionId callee, const Value* function) {
  if (program_[callee].result.valid()) return;
  restart_if_unfolding_recurs();
  refuse(fmt::format("'{}' is defined in terms of itself", name_of(function)));
}

const Value* Evaluator::make_closure(const Value* partial) {
  auto [function, arguments] = split_call(partial);
  CallPlan plan =
      function->is(ValueKind::Closure) ? plan_lambda(function, arguments) : plan_call(function, arguments);
  if (arguments.size() >= plan.arguments.size()) return materialise(apply(function, std::move(arguments)));

  ir::Instr instr{.op = ir::Op::Pap};
  instr.callee = specialise(function, plan, arguments, instr.args);
  require_result_type(instr.callee, function);
  const ir::TypeId type = ir::closure_type(program_.types, program_[instr.callee], instr.args.size());
  return emit(std::move(instr), type);
}

ir::FunctionId Evaluator::specialise(const Value* function, const CallPlan& plan, const Values& arguments,
                                     std::vector<ir::VarId>& operands) {
  Renumbering renumbering(values_);
  Specialisation wanted{
      .head = renumbering.renumber(function), .origin = user_span(), .caller = context_.specialisation};
  bool unrolls = remedy_for(function) == Remedy::Unroll;
  for (const ArgumentPlan& planned : plan.arguments) {
    const Value* given =
        wanted.arguments.size() < arguments.size() ? arguments[wanted.arguments.size()] : nullptr;
    if (given == nullptr) {
      wanted.arguments.push_back(renumbering.parameter({}, runtime_type(planned.type), planned.var));
    } else if (planned.is_static || (unrolls && given->is(ValueKind::Literal))) {
      Role role = planned.var != nullptr ? facts_.role_of(planned.var->type) : Role::Value;
      bool is_erased = planned.type != nullptr && planned.type->is(ValueKind::Erased);
      wanted.arguments.push_back(renumbering.renumber(is_erased ? values_.erased() : in_role(role, given)));
    } else {
      ir::TypeId type = planned.type != nullptr ? runtime_type(planned.type) : given->type;
      wanted.arguments.push_back(renumbering.parameter(operand(given, type), type, planned.var));
    }
  }
  operands = std::move(renumbering.operands);
  const Value* key = values_.applied(wanted.head, wanted.arguments);
  if (auto known = functions_.find(key); known != functions_.end()) return known->second;

  ir::Function declared = declare_function(function);
  for (const auto& [type, var] : renumbering.parameters) {
    declared.params.push_back(
        {declared.new_var(type, var != nullptr ? var->name : ""), var != nullptr && var->borrowed});
  }
  if (plan.result != nullptr) declared.result = runtime_type(plan.result);
  wanted.depth = key->depth;
  wanted.function = functions_[key] = program_.add(std::move(declared));
  if (plan.result == nullptr) {
    build(wanted);
    return wanted.function;
  }
  check_growth(wanted);
  unbuilt_.push_back(&specialisations_.emplace_back(std::move(wanted)));
  return unbuilt_.back()->function;
}

ir::Function Evaluator::declare_function(const Value* function) {
  const Declaration* owner = function->declaration;
  if (++specialisation_counts_[code_of(function)] > kMostSpecialisationsOfOne) {
    refuse(fmt::format(
        "specialisation limit: '{}' is needed at more than {} combinations of types and instances",
        name_of(function), kMostSpecialisationsOfOne));
  }
  ir::Function declared{.name = name_of(function), .lean_name = owner->name, .span = owner->span};
  if (function->is(ValueKind::Recursive)) declared.lean_name = declared.name;
  declared.is_lambda = !function->is(ValueKind::Recursive) && !function->is(ValueKind::Constant);
  if (uint32_t uses = ++name_uses_[declared.name]; uses > 1) declared.name += fmt::format(".{}", uses);

  const core::Attributes& attributes = owner->attributes;
  declared.extracts_closed = attributes.extracts_closed;
  declared.is_cold = attributes.is_cold;
  if (function->is(ValueKind::Constant)) {
    bool is_wrapper = owner->kind != core::DeclarationKind::Definition || owner->is_projection();
    if (attributes.is_inline || attributes.macro_inline || is_wrapper)
      declared.inline_hint = ir::InlineHint::Always;
    if (attributes.no_inline) declared.inline_hint = ir::InlineHint::Never;
    declared.specialize = attributes.specialize;
    declared.in_place = attributes.in_place;
    declared.never_extract = attributes.never_extract;
    return declared;
  }
  if (const Term* body = body_of(function); body->span.file != nullptr) declared.span = body->span;
  if (function->is(ValueKind::Recursive)) {
    declared.specialize = attributes.specialize || attributes.is_inline;
    declared.never_extract = function->term->items[function->index]->var->never_extract;
  } else if (attributes.is_instance && attributes.is_inline) {
    declared.inline_hint = ir::InlineHint::Always;
  }
  return declared;
}

Remedy Evaluator::remedy_for(const Value* function) const {
  auto entry = findings_.remedies.find(code_of(function));
  return entry != findings_.remedies.end() ? entry->second : Remedy::None;
}

// Recursion that keeps asking for deeper static arguments would never run out of specialisations.
void Evaluator::check_growth(Specialisation& specialisation) {
  const void* code = code_of(specialisation.head);
  const Specialisation* earlier = specialisation.caller;
  while (earlier != nullptr && code_of(earlier->head) != code) earlier = earlier->caller;
  if (earlier == nullptr) return;
  Remedy remedy = remedy_for(specialisation.head);
  specialisation.growth = earlier->growth + (specialisation.depth > earlier->depth ? 1 : 0);
  if (specialisation.growth <= (remedy == Remedy::Unroll ? kMostUnrolling : kMostGrowth)) return;
  if (remedy == Remedy::BoxAll) {
    refuse(fmt::format(
        "this polymorphic recursion is not supported: '{}' calls itself with ever larger static arguments, "
        "and no literal argument ends that within {} calls",
        name_of(specialisation.head), kMostUnrolling));
  }
  for (const Specialisation* member = &specialisation; member != earlier; member = member->caller) {
    findings_.remedies[code_of(member->head)] = static_cast<Remedy>(static_cast<uint8_t>(remedy) + 1);
  }
  throw Restart();
}

void Evaluator::build(const Specialisation& specialisation) {
  ir::Function& function = program_[specialisation.function];
  const Value* head = specialisation.head;
  bool is_lambda = !function.result.valid();
  FunctionBuilder builder(function);
  Restore context(context_,
                  Context{&builder, is_lambda ? specialisation.caller : &specialisation, function.span});

  const Declaration* declaration = head->declaration;
  bool is_wrapper =
      head->is(ValueKind::Constant) && (declaration->kind == core::DeclarationKind::Constructor ||
                                        declaration->is_projection() || is_extern(declaration));
  Target result{.type = function.result};
  deliver(is_wrapper ? apply(head, specialisation.arguments, &result)
                     : unfold(head, specialisation.arguments, &result),
          result);
  function.result = result.type.valid() ? result.type : ir::kUnit;
  builder.remove_unused();
}

void Evaluator::refuse_to_run(const Declaration& declaration) const {
  if (declaration.refusal.empty()) refuse(fmt::format("'{}' has no executable code", declaration.name));
  std::string chain = declaration.name;
  const Declaration* last = &declaration;
  for (const Specialisation* caller = context_.specialisation; caller != nullptr; caller = caller->caller) {
    if (std::exchange(last, caller->head->declaration) != caller->head->declaration)
      chain.insert(0, last->name + " → ");
  }
  refuse(fmt::format("'{}' is not supported: {}. It is reached by {}", declaration.name, declaration.refusal,
                     chain));
}

Span Evaluator::user_span() const {
  return !context_.span.is_users() && context_.specialisation != nullptr ? context_.specialisation->origin
                                                                         : context_.span;
}

void Evaluator::refuse(const std::string& message) const { throw CompileError(user_span(), message); }

}  // namespace beans::lower
