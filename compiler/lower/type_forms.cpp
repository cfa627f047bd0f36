// Which types meet, and the form that each class of them takes.
#include "compiler/lower/type_forms.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace beans::lower {
namespace {

// The arguments of a built-in type, or the fields of all constructors in a row.
std::vector<ir::TypeId> parts_of(const ir::Type& type) {
  std::vector<ir::TypeId> parts = type.args;
  for (const ir::Constructor& constructor : type.constructors)
    parts.insert(parts.end(), constructor.fields.begin(), constructor.fields.end());
  return parts;
}

bool are_of_one_family(const ir::TypeTable& types, const Boxing& boxing, ir::TypeId a, ir::TypeId b) {
  if (types.kind(a) != types.kind(b)) return false;
  if (types.kind(a) != ir::TypeKind::Data) return types[a].name == types[b].name;
  const auto left = boxing.families.find(a);
  const auto right = boxing.families.find(b);
  return left != boxing.families.end() && right != boxing.families.end() && left->second == right->second;
}

void find_occurrences(const ir::TypeTable& types, const ir::TypePattern& pattern, ir::TypeId type,
                      ir::TypeId holder, std::vector<Occurrence>& found) {
  if (pattern.is_variable()) return found.push_back({pattern.name[0], type, holder});
  for (size_t i = 0; i < pattern.args.size(); ++i) {
    if (pattern.name != "fn") {
      find_occurrences(types, pattern.args[i], types[type].args[i], type, found);
      continue;
    }
    const ir::TypeId rest = types.result_after(type, i);
    find_occurrences(types, pattern.args[i], i + 1 < pattern.args.size() ? types[rest].args[0] : rest, {},
                     found);
  }
}

}  // namespace

bool may_be_same(const ir::TypeTable& types, const Boxing& boxing, ir::TypeId a, ir::TypeId b) {
  std::set<std::pair<ir::TypeId, ir::TypeId>> seen;
  std::vector<std::pair<ir::TypeId, ir::TypeId>> pending{{a, b}};
  while (!pending.empty()) {
    const auto [left, right] = pending.back();
    pending.pop_back();
    if (left == right || !seen.emplace(left, right).second) continue;
    // A call is known to be an effect by its world, so no box may hide one.
    if (left == ir::kWorld || right == ir::kWorld) return false;
    if (left == boxing.box || right == boxing.box) continue;
    if (!are_of_one_family(types, boxing, left, right)) return false;
    const std::vector<ir::TypeId> left_parts = parts_of(types[left]);
    const std::vector<ir::TypeId> right_parts = parts_of(types[right]);
    for (size_t i = 0; i < left_parts.size(); ++i) pending.emplace_back(left_parts[i], right_parts[i]);
  }
  return true;
}

std::vector<Occurrence> occurrences_in(const ir::TypeTable& types, const ir::Primitive& primitive,
                                       const std::vector<ir::TypeId>& arguments, ir::TypeId result) {
  std::vector<Occurrence> found;
  for (size_t i = 0; i < arguments.size(); ++i)
    find_occurrences(types, primitive.params[i], arguments[i], {}, found);
  find_occurrences(types, primitive.result, result, {}, found);
  return found;
}

TypeForms::TypeForms(const ir::Program& program, const Boxing& boxing, ir::TypeTable& forms)
    : types_(program.types),
      boxing_(boxing),
      forms_(forms),
      parents_(types_.size()),
      boxed_parts_(types_.size()),
      class_forms_(types_.size()),
      passes_through_box_(types_.size()) {
  std::iota(parents_.begin(), parents_.end(), 0);
  for (size_t type = 0; type < types_.size(); ++type) {
    for (ir::TypeId part : parts_of(types_[ir::TypeId(type)]))
      boxed_parts_[type].push_back(part == boxing.box);
  }
  for (const ir::Function& function : program.functions)
    ir::for_each_instr(function.body, [&](const ir::Instr& instr) { read(function, instr); });
  while (enter_boxed_parts() || box_linked_holders()) continue;
  if (boxing.box.valid()) class_forms_[boxing.box.index] = forms_.declare_data(types_[boxing.box].name);
}

void TypeForms::read(const ir::Function& function, const ir::Instr& instr) {
  const ir::TypeId result = function.type_of(instr.result);
  if (is_cast(instr)) {
    const ir::TypeId from = function.type_of(instr.args[0]);
    if (from == boxing_.box) return enter_box(result);
    return result == boxing_.box ? enter_box(from) : merge(from, result);
  }
  if (instr.op != ir::Op::Primitive) return;
  std::vector<ir::TypeId> arguments;
  arguments.reserve(instr.args.size());
  for (ir::VarId argument : instr.args) arguments.push_back(function.type_of(argument));
  const std::vector<Occurrence> found =
      occurrences_in(types_, ir::primitive(instr.primitive), arguments, result);
  for (const Occurrence& one : found) {
    for (const Occurrence& other : found) {
      if (one.variable == other.variable && one.holder.valid() && other.holder.valid() &&
          one.holder != other.holder)
        linked_holders_.emplace_back(one.holder, other.holder);
    }
  }
}

// This and enter_boxed_parts tell whether they have changed anything.
bool TypeForms::box_linked_holders() {
  bool changed = false;
  for (const auto& [one, other] : linked_holders_) {
    if (!boxed_parts_[class_of(one)][0] || boxed_parts_[class_of(other)][0]) continue;
    boxed_parts_[class_of(other)][0] = true;
    changed = true;
  }
  return changed;
}

bool TypeForms::enter_boxed_parts() {
  const size_t before = in_boxes_.size();
  for (size_t index = 0; index < types_.size(); ++index) {
    const ir::TypeId type(index);
    const std::vector<ir::TypeId> parts = parts_of(types_[type]);
    for (size_t i = 0; i < parts.size(); ++i) {
      if (boxed_parts_[class_of(type)][i]) enter_box(parts[i]);
    }
  }
  return in_boxes_.size() > before;
}

// What goes into a box at one type may come out at any other that it can have.
void TypeForms::enter_box(ir::TypeId type) {
  if (type == boxing_.box || passes_through_box_[type.index]) return;
  passes_through_box_[type.index] = true;
  for (ir::TypeId other : in_boxes_) {
    if (class_of(other) != class_of(type) && are_of_one_family(types_, boxing_, type, other) &&
        may_be_same(types_, boxing_, type, other))
      merge(type, other);
  }
  in_boxes_.push_back(type);
}

void TypeForms::merge(ir::TypeId a, ir::TypeId b) {
  uint32_t kept = class_of(a);
  uint32_t absorbed = class_of(b);
  if (kept == absorbed) return;
  // The shorter name is the more general one, as `List _` is.
  if (types_[ir::TypeId(absorbed)].name.size() < types_[ir::TypeId(kept)].name.size())
    std::swap(kept, absorbed);
  parents_[absorbed] = kept;
  const std::vector<ir::TypeId> left = parts_of(types_[a]);
  const std::vector<ir::TypeId> right = parts_of(types_[b]);
  for (size_t i = 0; i < left.size(); ++i) {
    if (boxed_parts_[absorbed][i]) boxed_parts_[kept][i] = true;
  }
  for (size_t i = 0; i < left.size(); ++i) {
    if (!boxed_parts_[class_of(a)][i]) merge(left[i], right[i]);
  }
}

uint32_t TypeForms::class_of(ir::TypeId type) {
  uint32_t index = type.index;
  while (parents_[index] != index) index = parents_[index] = parents_[parents_[index]];
  return index;
}

ir::TypeId TypeForms::form_of(ir::TypeId type) {
  const uint32_t root = class_of(type);
  ir::TypeId& form = class_forms_[root];
  if (form.valid()) return form;
  ir::Type shape = types_[ir::TypeId(root)];
  size_t position = 0;
  auto reform = [&](std::vector<ir::TypeId>& parts) {
    for (ir::TypeId& part : parts) part = form_of(boxed_parts_[root][position++] ? boxing_.box : part);
  };
  if (shape.kind == ir::TypeKind::Data) {
    form = forms_.declare_data(shape.name);
    for (ir::Constructor& constructor : shape.constructors) reform(constructor.fields);
    forms_.define_data(form, std::move(shape.constructors));
    return form;
  }
  reform(shape.args);
  if (shape.kind == ir::TypeKind::Function) return form = forms_.function(shape.args[0], shape.args[1]);
  const bool is_opaque = shape.kind == ir::TypeKind::Opaque;
  return form = forms_.builtin(is_opaque ? shape.name : ir::builtin_name(shape.kind), shape.args);
}

}  // namespace beans::lower
