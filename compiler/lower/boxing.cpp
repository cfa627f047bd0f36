// Values whose types only the running program knows: existential types, types computed from values, and
// the type variables of polymorphic recursion.
//
// Such a value is in a box, a data type with one constructor for each type that the program ever puts
// in. One source type may so have several run-time forms, as `List Nat` and `List Box`. A value is
// converted where it meets another form: data is rebuilt, and a function is wrapped.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/lower/evaluator.h"

namespace beans::lower {
namespace {

// The prelude's function that converts the contents of such a container, or null.
const char* container_converter(ir::TypeKind kind) {
  switch (kind) {
    case ir::TypeKind::Array: return "Beans.convertArray";
    case ir::TypeKind::Task: return "Beans.convertTask";
    case ir::TypeKind::Thunk: return "Beans.convertThunk";
    default: return nullptr;
  }
}

}  // namespace

ir::TypeId Evaluator::box_type() {
  if (!boxes_.type.valid()) {
    boxes_.type = program_.types.declare_data("Box");
    boxes_.contents = {ir::kUnit};
    source_types_.emplace(boxes_.type, boxed_type());
  }
  return boxes_.type;
}

// Between types that cannot be the same, the code is dead or wrong. A box makes it fail only if it runs.
bool Evaluator::needs_box(const Term* retyping, Frame& frame) {
  if (site_.in_type) return false;
  const Value* from = evaluate_type(retyping->items[0], frame);
  const Value* to = evaluate_type(retyping->items[1], frame);
  if (from == to || is_static_type(from) || is_static_type(to)) return false;
  return !is_convertible(runtime_type(from), runtime_type(to));
}

bool Evaluator::is_convertible(ir::TypeId from, ir::TypeId to) {
  if (from == to || from == boxes_.type || to == boxes_.type) return true;
  const ir::Type& source = program_.types[from];
  const ir::Type& target = program_.types[to];
  if (source.kind != target.kind) return false;
  if (source.kind == ir::TypeKind::Function || container_converter(source.kind) != nullptr) {
    return std::equal(source.args.begin(), source.args.end(), target.args.begin(),
                      [this](ir::TypeId a, ir::TypeId b) { return is_convertible(a, b); });
  }
  if (source.kind != ir::TypeKind::Data) return false;
  const Value* left = source_types_.at(from);
  const Value* right = source_types_.at(to);
  auto is_plain = [](const Value* type) { return type->is(ValueKind::Named) || type->is(ValueKind::Arrow); };
  return left->declaration == right->declaration &&
         std::equal(left->parts.begin(), left->parts.end(), right->parts.begin(),
                    [&](const Value* a, const Value* b) {
                      return a == b || !is_plain(a) || !is_plain(b) ||
                             is_convertible(runtime_type(a), runtime_type(b));
                    });
}

// `value` is in a variable.
const Value* Evaluator::convert(const Value* value, ir::TypeId to) {
  const ir::TypeId from = value->type;
  if (from == to) return value;
  if (!is_convertible(from, to)) {
    refuse(
        "a value would need another run-time form here, as a reference or a promise of a computed type does");
  }
  if (to != boxes_.type) {
    const bool wraps = program_.types.kind(from) == ir::TypeKind::Function;
    return emit({.op = wraps ? ir::Op::Pap : ir::Op::Call,
                 .args = {ir::VarId(value->index)},
                 .callee = converter(from, to)},
                to);
  }
  std::vector<ir::TypeId>& contents = boxes_.contents;
  const auto constructor =
      static_cast<uint32_t>(std::find(contents.begin(), contents.end(), from) - contents.begin());
  if (constructor == contents.size()) contents.push_back(from);
  return emit({.op = ir::Op::Construct, .args = {ir::VarId(value->index)}, .ctor = constructor}, to);
}

// For a case of a dependent match, which may be impossible at the types that it is specialised to.
const Value* Evaluator::box_unless_convertible(const Value* value, ir::TypeId to) {
  if (!value->type.valid() || is_convertible(value->type, to)) return value;
  return convert(materialise(value), box_type());
}

// The type with boxes for all its parameters.
ir::TypeId Evaluator::most_boxed_form(const Declaration* type) {
  Values arguments;
  for (const Parameter& parameter : facts_.signature(type).parameters)
    arguments.push_back(parameter.role == Role::Type ? boxed_type() : values_.erased());
  return runtime_type(apply_type_former(type, arguments));
}

const Value* Evaluator::unbox_as(const Value* value, const Declaration* type) {
  return value->is(ValueKind::Dynamic) && value->type == boxes_.type ? convert(value, most_boxed_form(type))
                                                                     : value;
}

ir::FunctionId Evaluator::converter(ir::TypeId from, ir::TypeId to) {
  const std::pair key(from.index, to.index);
  if (auto known = boxes_.converters.find(key); known != boxes_.converters.end()) return known->second;
  const std::string name = fmt::format("Beans.convert.{}", boxes_.converters.size());
  const ir::FunctionId id =
      program_.add({.name = name, .lean_name = name, .span = user_span(), .result = to});
  boxes_.converters.emplace(key, id);
  if (from == boxes_.type) {
    program_[id].params.push_back({program_[id].new_var(from)});
    boxes_.unboxers.emplace_back(id, 0);
  } else {
    build_converter(id, from, to);
  }
  return id;
}

void Evaluator::build_converter(ir::FunctionId id, ir::TypeId from, ir::TypeId to) {
  ir::Function& function = program_[id];
  FunctionBuilder builder(function);
  Restore site(site_, Site{.builder = &builder, .span = function.span});
  auto add_parameter = [&](ir::TypeId type) {
    function.params.push_back({function.new_var(type)});
    return values_.dynamic(function.params.back().var, type);
  };
  const Value* value = add_parameter(from);
  const ir::Type& source = program_.types[from];
  const ir::Type& target = program_.types[to];
  if (source.kind == ir::TypeKind::Data) return convert_constructors(value, to);
  if (source.kind == ir::TypeKind::Function) {
    function.result = target.args[1];
    value = apply_dynamic(value, {add_parameter(target.args[0])});
  } else {
    const Value* before = source_types_.at(from)->parts[0];
    const Value* after = source_types_.at(to)->parts[0];
    // The identity is converted to the type that the function is expected to have.
    const Value* identity = apply(values_.constant(prelude_.get("id")), {before});
    value = apply(values_.constant(prelude_.get(container_converter(source.kind))),
                  {before, after, identity, value});
  }
  Target result{.type = function.result};
  deliver(value, result);
}

void Evaluator::convert_constructors(const Value* value, ir::TypeId to) {
  const std::vector<ir::Constructor>& constructors = program_.types[value->type].constructors;
  const ir::VarId subject(value->index);
  if (constructors.empty()) return;
  std::vector<ir::Block>& arms =
      site_.builder
          ->end_block(ir::Exit::cases(subject, std::vector<ir::Block>(constructors.size()), site_.span))
          .blocks;
  for (uint32_t index = 0; index < constructors.size(); ++index) {
    arms[index].labels = {index};
    site_.builder->continue_in(&arms[index]);
    Values fields;
    for (ir::TypeId type : constructors[index].fields) {
      const auto field = static_cast<uint32_t>(fields.size());
      fields.push_back(emit({.op = ir::Op::Project, .args = {subject}, .ctor = index, .field = field}, type));
    }
    Target result{.type = to};
    deliver(emit_construct(to, index, fields), result);
  }
}

// Builds again each function out of a box that does not know all contents yet. That may box further
// types and need further functions, so this tells whether it did anything.
bool Evaluator::build_unboxers() {
  if (!boxes_.type.valid()) return false;
  bool built = false;
  for (size_t next = 0; next < boxes_.unboxers.size(); ++next) {
    const std::vector<ir::TypeId> contents = boxes_.contents;
    if (std::exchange(boxes_.unboxers[next].second, contents.size()) == contents.size()) continue;
    built = true;
    ir::Function& function = program_[boxes_.unboxers[next].first];
    std::vector<ir::Block> arms;
    for (uint32_t index = 0; index < contents.size(); ++index) {
      if (is_convertible(contents[index], function.result)) arms.push_back({.labels = {index}});
    }
    if (arms.size() < contents.size()) arms.emplace_back();
    const ir::VarId box = function.params[0].var;
    FunctionBuilder builder(function);
    Restore site(site_, Site{.builder = &builder, .span = function.span});
    for (ir::Block& arm : builder.end_block(ir::Exit::cases(box, std::move(arms), site_.span)).blocks) {
      builder.continue_in(&arm);
      const auto index = static_cast<uint32_t>(arm.labels.empty() ? 0 : arm.labels[0]);
      Target result{.type = function.result};
      deliver(arm.labels.empty()
                  ? emit_failure("a value was cast to a type that it does not have", result.type)
                  : emit({.op = ir::Op::Project, .args = {box}, .ctor = index}, contents[index]),
              result);
    }
  }
  if (built) return true;
  std::vector<ir::Constructor> constructors;
  for (ir::TypeId content : boxes_.contents)
    constructors.push_back({fmt::format("of{}", constructors.size()), {content}});
  program_.types.define_data(boxes_.type, std::move(constructors));
  return false;
}

}  // namespace beans::lower
