// Local simplification while a function is built.
#include "compiler/opt/builder.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "compiler/ir/fold.h"
#include "compiler/opt/passes.h"

namespace beans::opt {
namespace {

// A fact that holds is nearly always among the latest, so older ones are not searched.
constexpr size_t kFactsSearched = 6;
constexpr size_t kUpdatesSearched = 16;

Node* ancestor_at(Node* node, uint32_t depth) {
  while (node->depth > depth) node = node->shortcut->depth >= depth ? node->shortcut : node->parent;
  return node;
}

}  // namespace

Node* common_ancestor(Node* a, Node* b) {
  a = ancestor_at(a, b->depth);
  b = ancestor_at(b, a->depth);
  while (a != b) {
    bool still_apart = a->shortcut != b->shortcut;
    a = still_apart ? a->shortcut : a->parent;
    b = still_apart ? b->shortcut : b->parent;
  }
  return a;
}

Builder::Builder(const TypeTable& types, const Function& original, bool keeps_units)
    : types_(types),
      keeps_units_(keeps_units),
      function_{.name = original.name,
                .lean_name = original.lean_name,
                .span = original.span,
                .result = original.result,
                .inline_hint = original.inline_hint,
                .specialize = original.specialize,
                .in_place = original.in_place,
                .is_lambda = original.is_lambda,
                .is_closed_term = original.is_closed_term,
                .never_extract = original.never_extract,
                .extracts_closed = original.extracts_closed} {
  Node& top = nodes_.emplace_back();
  top.shortcut = &top;
  for (const Param& param : original.params) {
    function_.params.push_back({new_variable(original.vars[param.var.index]), param.borrowed});
  }
}

// The shortcuts are the skew-binary jump pointers of a random-access stack.
Node* Builder::new_child(Node* parent) {
  Node* far = parent->shortcut;
  bool equal_strides = parent->depth - far->depth == far->depth - far->shortcut->depth;
  nodes_.push_back({.parent = parent,
                    .shortcut = equal_strides ? far->shortcut : parent,
                    .depth = parent->depth + 1,
                    .scrutinee = parent->scrutinee});
  return &nodes_.back();
}

VarId Builder::new_variable(Variable variable) {
  definitions_.emplace_back();
  return function_.new_var(variable.type, std::move(variable.name));
}

const Instr* Builder::defined_by(VarId var, Op op) const {
  const Instr* instr = definition(var).instr;
  return instr != nullptr && instr->op == op ? instr : nullptr;
}

std::optional<uint64_t> Builder::recall(const std::vector<Fact>& facts, Node* node) {
  for (size_t i = facts.size(); i-- > facts.size() - std::min(facts.size(), kFactsSearched);) {
    if (ancestor_at(node, facts[i].node->depth) == facts[i].node) return facts[i].value;
  }
  return std::nullopt;
}

std::optional<uint64_t> Builder::known_label(Node* node, VarId var) const {
  if (const Instr* cell = defined_by(var, Op::Construct)) return cell->ctor;
  if (const Instr* literal = defined_by(var, Op::Literal)) {
    if (type_of(var) != kNat) return literal->bits;
    uint64_t value = UINT64_MAX;  // stays so, and matches no label, if the number is too great
    std::from_chars(literal->text.data(), literal->text.data() + literal->text.size(), value);
    return value;
  }
  if (types_[type_of(var)].constructors.size() == 1) return 0;
  auto facts = labels_.find(var);
  return facts == labels_.end() ? std::nullopt : recall(facts->second, node);
}

void Builder::assume_label(Node* node, VarId var, uint64_t label) {
  if (!known_label(node, var)) labels_[var].push_back({node, label});
}

void Builder::assume_field(Node* node, VarId cell, uint32_t ctor, uint32_t field, VarId value) {
  Instr projection{.op = Op::Project, .args = {cell}, .ctor = ctor, .field = field};
  results_[sharing_key(projection, type_of(value))].push_back({node, value.index});
}

// Equal for instructions that may share one result, and empty for those that may not. Sharing a new
// cell, array or string would cost it its uniqueness.
std::string Builder::sharing_key(const Instr& instr, TypeId type) const {
  bool shareable =
      instr.op == Op::Literal || instr.op == Op::Project || (instr.op == Op::Construct && instr.args.empty());
  if (instr.op == Op::Primitive && effects_of(instr).only_reads()) {
    shareable = is_scalar(types_.kind(type)) || is_number(types_.kind(type)) ||
                primitive(instr.primitive).result.borrowed;
  }
  std::string key;
  if (!shareable) return key;
  auto append = [&](auto number) { key.append(reinterpret_cast<const char*>(&number), sizeof number); };
  append(instr.op);
  append(type.index);
  if (instr.op == Op::Literal) {
    append(instr.bits);
    return key + instr.text;
  }
  append(instr.op == Op::Primitive ? static_cast<uint32_t>(instr.primitive) : instr.ctor);
  if (instr.op == Op::Project) append(instr.field);
  bool reads_size = instr.is(Prim::array_size) || instr.is(Prim::array_has);
  for (VarId arg : instr.args) append((reads_size ? first_of_equal_size(arg) : arg).index);
  return key;
}

// Looks through updates that keep an array's size, so that one check of a bound serves them all.
VarId Builder::first_of_equal_size(VarId array) const {
  for (size_t step = 0; step < kUpdatesSearched; ++step) {
    const Instr* update = definition(array).instr;
    if (update == nullptr || !update->has(kKeepsSize)) break;
    array = update->args[0];
  }
  return array;
}

// `i < a.size` is the test that `a[i]!` makes. As one primitive, the two can share their result.
void Builder::recognise_bound_check(Node* node, Instr& comparison, std::vector<Operand>& operands) const {
  const Instr* size = definition(comparison.args[1]).instr;
  // Reading the array again after work could keep it alive across an update.
  if (size == nullptr || !size->is(Prim::array_size) || node->instrs.empty() || node->instrs.back() != size)
    return;
  comparison.primitive = Prim::array_has;
  comparison.args = {size->args[0], comparison.args[0]};
  operands = {{comparison.args[0]}, {comparison.args[1]}};
}

// The existing cell that `construct` would only copy, if there is one.
VarId Builder::cell_with_these_fields(Node* node, const Instr& construct, TypeId type) const {
  VarId cell;
  for (size_t i = 0; i < construct.args.size(); ++i) {
    const bool is_plain_unit =
        type_of(construct.args[i]) == kUnit && defined_by(construct.args[i], Op::Literal) != nullptr;
    if (is_plain_unit || is_any_unit(type_of(construct.args[i]))) continue;
    const Instr* projection = defined_by(construct.args[i], Op::Project);
    if (projection == nullptr || projection->ctor != construct.ctor || projection->field != i ||
        (cell.valid() && cell != projection->args[0])) {
      return {};
    }
    cell = projection->args[0];
  }
  if (!cell.valid() && !construct.args.empty()) cell = node->scrutinee;
  return cell.valid() && type_of(cell) == type && known_label(node, cell) == construct.ctor ? cell : VarId();
}

Operand Builder::add(Node* node, Instr instr, std::vector<Operand> operands, const Variable& result,
                     bool owns_callee) {
  instr.args.clear();
  for (const Operand& operand : operands) instr.args.push_back(operand.var);

  if (instr.op == Op::Project) {
    VarId cell = instr.args[0];
    if (known_label(node, cell).value_or(instr.ctor) != instr.ctor) return {};
    if (defined_by(cell, Op::Construct) != nullptr) {
      Operand field = definition(cell).operands[instr.field];
      return {field.var, field.sole && operands[0].sole};
    }
    assume_label(node, cell, instr.ctor);
    if (is_any_unit(result.type)) return add(node, {.span = instr.span}, {}, result);
  } else if (instr.op == Op::Construct) {
    if (VarId cell = cell_with_these_fields(node, instr, result.type); cell.valid()) return {cell};
  } else if (instr.is(Prim::array_release)) {
    // Nothing updates a number in place.
    const TypeKind element = types_.kind(types_[result.type].args[0]);
    if (is_scalar(element) || is_number(element)) return {instr.args[0]};
  } else if (instr.op == Op::Primitive && effects_of(instr).only_reads()) {
    if (instr.is(Prim::nat_lt)) recognise_bound_check(node, instr, operands);
    std::vector<const Instr*> literals;
    for (VarId arg : instr.args) literals.push_back(defined_by(arg, Op::Literal));
    if (std::optional<size_t> same = fold_identity(instr.primitive, literals)) return {instr.args[*same]};
    if (std::optional<Instr> literal = fold(instr.primitive, literals, result.type)) {
      literal->span = instr.span;
      return add(node, std::move(*literal), {}, result);
    }
  }

  std::string key = sharing_key(instr, result.type);
  std::vector<Fact>* earlier = key.empty() ? nullptr : &results_[std::move(key)];
  if (earlier != nullptr) {
    if (std::optional<uint64_t> index = recall(*earlier, node)) return {VarId(*index)};
  }
  VarId var = instr.result = new_variable(result);
  if (earlier != nullptr) earlier->push_back({node, var.index});
  if (!effects_of(instr).only_reads()) node->last_work = var;
  node->instrs.push_back(&instrs_.emplace_back(std::move(instr)));
  definitions_[var.index] = {node->instrs.back(), std::move(operands), owns_callee};
  // After a panic the default value is known to be a constant still, so joining it with an element that was
  // only borrowed costs no count.
  const Instr& added = *node->instrs.back();
  if (added.is(Prim::debug_report) || added.is(Prim::debug_panic) || added.is(Prim::debug_bad_index)) {
    const Instr* value = definition(added.args.back()).instr;
    if (value != nullptr && value->args.empty()) return {added.args.back()};
  }
  return {var, earlier == nullptr};
}

Operand Builder::project(Node* node, Operand cell, uint32_t ctor, uint32_t field, Span span) {
  TypeId type = types_[type_of(cell.var)].constructors[ctor].fields[field];
  return add(node, {.op = Op::Project, .span = span, .ctor = ctor, .field = field}, {cell}, {type});
}

void Builder::branch(Node* node, VarId value, const Exit& model, Span span) {
  node->exit = Exit::cases(value, {}, span);
  size_t label_count = type_of(value) == kBool ? 2 : types_[type_of(value)].constructors.size();
  size_t listed = 0;
  uint64_t listed_sum = 0;
  for (const Block& model_arm : model.blocks) {
    Node* arm = node->arms.emplace_back(new_child(node));
    arm->labels = model_arm.labels;
    arm->scrutinee = value;
    // A default arm that only one label can reach is that label's arm. That label is the sum of all labels
    // less the sum of those listed.
    if (arm->labels.empty() && listed + 1 == label_count)
      arm->labels = {listed * label_count / 2 - listed_sum};
    if (arm->labels.size() == 1) labels_[value].push_back({arm, arm->labels[0]});
    listed += arm->labels.size();
    for (uint64_t label : arm->labels) listed_sum += label;
  }
}

void Builder::write_block(Node& node, Block& block) {
  block.labels = std::move(node.labels);
  block.instrs.reserve(node.instrs.size());
  for (Instr* instr : node.instrs) block.instrs.push_back(std::move(*instr));
  Exit* exit = &block.exit;
  for (size_t i = node.joins.size(); i-- > 0;) {
    Node::Join& join = node.joins[i];
    *exit = Exit::define_join(join.id, std::move(join.params), {}, {}, join.span);
    write_block(*join.body, exit->body());
    exit = &exit->scope().exit;
  }
  *exit = std::move(node.exit);
  exit->blocks.resize(node.arms.size());
  for (size_t i = 0; i < node.arms.size(); ++i) write_block(*node.arms[i], exit->blocks[i]);
}

Function Builder::finish() {
  write_block(*root(), function_.body);
  remove_dead_code(function_);
  return std::move(function_);
}

}  // namespace beans::opt
