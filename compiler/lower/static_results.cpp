// Calls that give instances, and structures that hold a type or a polymorphic function.
//
// Such a call is unfolded where it is used, which would repeat the work on its run-time data. So the data of
// a closed one becomes a constant, and only the static shape around it is made again at each use.
#include <algorithm>

#include "compiler/lower/evaluator.h"
#include "compiler/lower/renumbering.h"

namespace beans::lower {
namespace {

constexpr size_t kMostCheapCells = 8;
constexpr uint32_t kDeepestStaticRecursion = 64;

// Whether it does more than name constants and put a few cells together.
bool does_work(const ir::Function& function) {
  size_t cells = 0;
  for (const ir::Instr& instr : function.body.instrs) {
    if (instr.op == ir::Op::Construct || instr.op == ir::Op::Pap) {
      ++cells;
    } else if (instr.op == ir::Op::Primitive ||
               (instr.op != ir::Op::Project && !is_cast(instr) && !instr.args.empty())) {
      return true;
    }
  }
  return cells > kMostCheapCells || function.body.exit.kind != ir::ExitKind::Return;
}

}  // namespace

// Null unless `function` is the user's, and the call is closed and does work.
const Value* Evaluator::compute_once(const Value* function, const Values& arguments) {
  const Value* key = values_.applied(function, arguments);
  const Declaration* owner = function->declaration;
  if (context_.in_type || key->open || !owner->span.is_users() || owner->attributes.never_extract)
    return nullptr;
  // A literal that an unfolded wrapper has supplied is not closed in the source.
  auto is_literal = [](const Value* argument) { return argument->is(ValueKind::Literal); };
  if (!context_.inlined.empty() && std::ranges::any_of(arguments, is_literal)) return nullptr;

  auto known = computed_once_.find(key);
  if (known == computed_once_.end())
    known = computed_once_.emplace(key, build_constant(function, arguments)).first;
  const ComputedOnce& once = known->second;
  if (once.shape == nullptr) return nullptr;
  const Value* data = emit({.op = ir::Op::Call, .callee = once.constant}, program_[once.constant].result);
  ValueTable::Replacements replaced;
  return values_.replace_leaves(once.shape, replaced, [&](const Value* leaf) {
    if (leaf->type == data->type) return data;
    return emit({.op = ir::Op::Project, .args = {ir::VarId(data->index)}, .field = leaf->index}, leaf->type);
  });
}

// The constant is the one leaf of the value, or a tuple of all.
Evaluator::ComputedOnce Evaluator::build_constant(const Value* function, const Values& arguments) {
  ir::Function constant;
  FunctionBuilder builder(constant);
  Restore context(context_, Context{.builder = &builder,
                                    .specialisation = context_.specialisation,
                                    .span = function->declaration->span,
                                    .computes_fields = true});
  Renumbering leaves(values_);
  const Value* shape = leaves.renumber(settle_instance(unfold(function, arguments, nullptr)));
  if (!shape->open) return {};

  const Value* data = values_.dynamic(leaves.operands[0], leaves.parameters[0].type);
  if (leaves.operands.size() > 1) {
    ir::Constructor all{"mk"};
    for (const auto& leaf : leaves.parameters) all.fields.push_back(leaf.type);
    const ir::TypeId tuple = program_.types.declare_data(function->declaration->name + ".data");
    program_.types.define_data(tuple, {std::move(all)});
    data = emit({.op = ir::Op::Construct, .args = leaves.operands}, tuple);
  }
  Target result;
  deliver(data, result);
  builder.remove_unused();
  if (!does_work(constant)) return {};

  const ir::Function declared = declare_function(function);
  constant.name = declared.name;
  constant.lean_name = declared.lean_name;
  constant.span = declared.span;
  constant.extracts_closed = declared.extracts_closed;
  constant.result = result.type;
  return {shape, program_.add(std::move(constant))};
}

// Recursion on a run-time value would be unfolded for ever. Such a definition is called instead.
const Value* Evaluator::unfold_static_result(const Value* function, Values arguments, Target* tail) {
  if (context_.in_type || !values_.applied(function, arguments)->open)
    return unfold(function, std::move(arguments), tail);
  uint32_t& depth = static_nesting_[code_of(function)];
  Restore deeper(depth, depth + 1);
  if (depth > kDeepestStaticRecursion) restart_if_unfolding_recurs();
  return unfold(function, std::move(arguments), tail);
}

void Evaluator::restart_if_unfolding_recurs() {
  bool recurs = false;
  for (const auto& [code, depth] : static_nesting_) {
    if (depth > 1 && findings_.called.insert(code).second) recurs = true;
  }
  if (recurs) throw Restart();
}

// An instance stays a call until a field of it is needed, which keeps specialisations' keys small.
const Value* Evaluator::force_instance(const Value* instance) {
  if (!is_instance_call(instance)) return instance;
  if (auto known = unfolded_.find(instance); known != unfolded_.end()) return known->second;
  const auto [function, arguments] = split_call(instance);
  if (const Value* record = compute_once(function, arguments)) return force_instance(record);
  Restore deeper(unfolding_depth_, unfolding_depth_ + 1);
  const Value* record = force_instance(unfold(function, arguments, nullptr));
  if (!instance->open && !record->open && !context_.in_type) unfolded_[instance] = record;
  return record;
}

// Computes the fields of an instance with run-time arguments here, for all its uses. This is not for one in
// square brackets: Lean unfolds that in the callee, and so computes no field that the callee does not reach.
const Value* Evaluator::settle_instance(const Value* value) {
  if (context_.in_type || !value->open || !is_instance_call(value) ||
      !value->parts[0]->declaration->span.is_users())
    return value;
  Restore computes(context_.computes_fields, true);
  return force_instance(value);
}

}  // namespace beans::lower
