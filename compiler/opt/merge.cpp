// Chooses the parameters of a join point from the values that its jumps pass.
#include "compiler/opt/merge.h"

#include <algorithm>
#include <utility>

namespace beans::opt {
namespace {

// Beyond these, copying fields costs more than the cell that it saves.
constexpr size_t kMaxUnpackedFields = 16;
constexpr size_t kMaxParameters = 48;

class Merger {
 public:
  Merger(Builder& builder, std::vector<Arrival>& paths, Span span, bool unpack)
      : builder_(builder), paths_(paths), span_(span), unpack_(unpack), host_(common_ancestor(paths)) {
    join_ = {.id = builder.function().new_join(), .body = builder.new_child(host_), .span = span};
    for (Arrival& path : paths_) path.node->exit = Exit::jump(join_.id, {}, span);
  }

  Arrival run(const std::vector<Expectation>& expected) {
    Arrival merged{join_.body};
    for (size_t i = 0; i < expected.size(); ++i) {
      Column column;
      for (const Arrival& path : paths_) column.push_back(path.values[i]);
      merged.values.push_back(receive(column, expected[i]));
    }
    host_->joins.push_back(std::move(join_));
    return merged;
  }

 private:
  using Column = std::vector<Operand>;  // one value, as each path has it

  template <class Predicate>
  static bool all(const Column& column, Predicate holds) {
    return std::all_of(column.begin(), column.end(), holds);
  }

  Operand receive(const Column& column, const Expectation& expected) {
    const Variable& variable = expected.variable;
    if (builder_.is_any_unit(variable.type)) return builder_.add(join_.body, {.span = span_}, {}, variable);
    if (all(column, [&](Operand value) { return value.var == column[0].var; })) return {column[0].var};
    const Instr* first = builder_.definition(column[0].var).instr;
    auto is_that_literal = [&](Operand value) {
      const Instr* instr = builder_.definition(value.var).instr;
      return instr != nullptr && same_literal(*instr, *first);
    };
    if (first != nullptr && all(column, is_that_literal))
      return builder_.add(join_.body, *first, {}, variable);

    std::optional<uint64_t> label = common_label(column);
    if (label && worth_unpacking(column, expected, *label)) return receive_fields(column, variable, *label);
    Operand whole = parameter(column, variable);
    if (label) builder_.assume_label(join_.body, whole.var, *label);
    return whole;
  }

  Operand parameter(const Column& column, const Variable& variable) {
    for (size_t i = 0; i < paths_.size(); ++i) paths_[i].node->exit.args.push_back(column[i].var);
    join_.params.push_back({builder_.new_variable(variable)});
    return {join_.params.back().var};
  }

  std::optional<uint64_t> common_label(const Column& column) const {
    if (builder_.types().kind(builder_.type_of(column[0].var)) != TypeKind::Data) return std::nullopt;
    std::optional<uint64_t> label = builder_.known_label(paths_[0].node, column[0].var);
    for (size_t i = 1; label && i < paths_.size(); ++i) {
      if (builder_.known_label(paths_[i].node, column[i].var) != label) return std::nullopt;
    }
    return label;
  }

  bool is_new_cell(Operand value) const { return builder_.defined_by(value.var, Op::Construct) != nullptr; }

  // A cell of a recursive type is left where it is built unless it dies here: there it may reuse another.
  bool worth_unpacking(const Column& column, const Expectation& expected, uint32_t ctor) const {
    TypeId type = expected.variable.type;
    return unpack_ && join_.params.size() < kMaxParameters &&
           builder_.types()[type].constructors[ctor].fields.size() <= kMaxUnpackedFields &&
           !all(column, [&](Operand value) { return !is_new_cell(value); }) &&
           (expected.inspected || !is_recursive(builder_.types(), type));
  }

  Operand receive_fields(const Column& column, const Variable& variable, uint32_t ctor) {
    const std::vector<TypeId>& field_types = builder_.types()[variable.type].constructors[ctor].fields;
    std::vector<Operand> fields;
    for (uint32_t field = 0; field < field_types.size(); ++field) {
      Column parts;
      for (size_t i = 0; i < paths_.size(); ++i) {
        parts.push_back(builder_.project(paths_[i].node, column[i], ctor, field, span_));
      }
      fields.push_back(
          receive(parts, {{field_types[field], builder_.function().vars[parts[0].var.index].name}}));
    }
    if (all(column, [&](Operand value) { return value.sole && is_new_cell(value); })) {
      Instr cell{.op = Op::Construct, .span = builder_.definition(column[0].var).instr->span, .ctor = ctor};
      return builder_.add(join_.body, std::move(cell), std::move(fields), variable);
    }
    // Some path has the cell anyway, so it travels too rather than be built again. Whichever of the cell
    // and its fields the body does not use is dead code.
    Operand whole = parameter(column, variable);
    builder_.assume_label(join_.body, whole.var, ctor);
    for (uint32_t field = 0; field < fields.size(); ++field) {
      builder_.assume_field(join_.body, whole.var, ctor, field, fields[field].var);
    }
    return whole;
  }

  Builder& builder_;
  std::vector<Arrival>& paths_;
  Span span_;
  bool unpack_;
  Node* host_;
  Node::Join join_;
};

}  // namespace

Node* common_ancestor(const std::vector<Arrival>& paths) {
  Node* ancestor = paths[0].node;
  for (const Arrival& path : paths) ancestor = common_ancestor(ancestor, path.node);
  return ancestor;
}

std::optional<Arrival> merge(Builder& builder, std::vector<Arrival> paths,
                             const std::vector<Expectation>& expected, Span span, bool unpack) {
  if (paths.empty()) return std::nullopt;
  if (paths.size() == 1) return std::move(paths[0]);
  return Merger(builder, paths, span, unpack).run(expected);
}

}  // namespace beans::opt
