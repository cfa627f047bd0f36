// Values whose types only the running program knows: existential types, types computed from values, and
// the type variables of polymorphic recursion and of stored polymorphic functions.
//
// Such a value is in a box. Where a value meets another type that it may have, as `List Nat` may be
// `List Box`, the evaluator emits a cast. remove_casts.h then gives both types one layout.
#include "compiler/lower/evaluator.h"

namespace beans::lower {

ir::TypeId Evaluator::box_type() {
  if (!boxing_.box.valid()) boxing_.box = program_.types.declare_data("Box");
  return boxing_.box;
}

// Between types that cannot be the same, the code is dead or wrong. A box makes it fail only if it runs.
bool Evaluator::needs_box(const Term* retyping, Frame& frame) {
  if (context_.in_type) return false;
  const Value* from = evaluate_type(retyping->items[0], frame);
  const Value* to = evaluate_type(retyping->items[1], frame);
  if (from == to || is_static_type(from) || is_static_type(to)) return false;
  return !can_cast(runtime_type(from), runtime_type(to));
}

bool Evaluator::can_cast(ir::TypeId from, ir::TypeId to) const {
  return may_be_same(program_.types, boxing_, from, to);
}

// `value` is in a variable.
const Value* Evaluator::cast(const Value* value, ir::TypeId to) {
  if (value->type == to) return value;
  if (!can_cast(value->type, to)) refuse("a value is used here at a type that it cannot have");
  has_casts_ = true;
  return emit(cast_of(ir::VarId(value->index)), to);
}

// For a case of a dependent match, which may be impossible at the types that it is specialised to.
const Value* Evaluator::box_unless_castable(const Value* value, ir::TypeId to) {
  if (!value->type.valid() || can_cast(value->type, to)) return value;
  return cast(materialise(value), box_type());
}

// The type with boxes for all its parameters.
ir::TypeId Evaluator::most_boxed_form(const Declaration* type) {
  Values arguments;
  for (const Parameter& parameter : facts_.signature(type).parameters)
    arguments.push_back(unknown_argument(parameter.role));
  return runtime_type(apply_type_former(type, arguments));
}

// What types may assume of an argument that only the running program will know.
const Value* Evaluator::unknown_argument(Role role) {
  return role == Role::Type ? boxed_type() : values_.erased();
}

const Value* Evaluator::unbox_as(const Value* value, const Declaration* type) {
  const bool is_boxed = value->is(ValueKind::Dynamic) && value->type == boxing_.box;
  return is_boxed ? cast(value, most_boxed_form(type)) : value;
}

}  // namespace beans::lower
