#include "compiler/elab/fields.h"

#include <charconv>

#include "compiler/core/print.h"
#include "compiler/elab/names.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/spelling.h"
#include "compiler/syntax/builder.h"

namespace beans::elab {

using namespace core;

namespace {

Typed project(const Declaration* structure, uint32_t index, Typed value) {
  return {make_proj(structure, index, value.term),
          apply_to_structure(structure->fields[index].projection, value).type};
}

// The index of the first parameter of `function` whose type is `type_name`, preferring explicit ones.
std::optional<size_t> receiver_index(const Term* function_type, const std::string& type_name,
                                     const Arguments& arguments) {
  std::optional<size_t> implicit;
  size_t index = 0;
  for (const Term* type = whnf(function_type); type->is(TermKind::Pi); type = whnf(type->body), ++index) {
    auto is_given = [type](const NamedArgument& argument) { return argument.name == type->var->name; };
    if (std::any_of(arguments.named.begin(), arguments.named.end(), is_given)) continue;
    for (const Term* parameter = type->var->type; parameter != nullptr;) {
      parameter = whnf(parameter, Unfold::Nothing);
      const Declaration* head = constant_of(parameter);
      if (head != nullptr ? head->name == type_name
                          : parameter->is(TermKind::Pi) && type_name == "Function") {
        if (type->var->style == BinderStyle::Explicit) return index;
        if (!implicit) implicit = index;
        break;
      }
      parameter = head != nullptr && head->attributes.reducible ? unfold_head(parameter) : nullptr;
    }
  }
  return implicit;
}

class FieldAccess {
 public:
  FieldAccess(Elaborator& elaborator, const std::string& name, Arguments arguments, const Term* expected)
      : elaborator_(elaborator),
        environment_(elaborator.environment),
        name_(name),
        arguments_(std::move(arguments)),
        expected_(expected),
        span_(arguments_.span) {}

  Typed apply(Typed receiver) {
    const Term* written_type = receiver.type;
    std::vector<std::string> searched;
    while (receiver.type != nullptr) {
      receiver = with_known_type(receiver);
      const Declaration* head = constant_of(receiver.type);
      if (head != nullptr) searched.push_back(head->name);
      if (receiver.type->is(TermKind::Pi)) {
        if (auto result = as_method(receiver, "Function")) return *result;
      } else if (head != nullptr) {
        if (auto result = as_member(receiver, head)) return *result;
      }
      const Term* unfolded = head != nullptr ? unfold_head(receiver.type) : whnf(receiver.type);
      receiver.type = unfolded == receiver.type ? nullptr : unfolded;
    }
    throw no_such_field(written_type, searched);
  }

 private:
  Typed with_known_type(Typed receiver) {
    receiver.type = whnf(receiver.type, Unfold::Nothing);
    const Var* parameter = receiver.type->is(TermKind::Pi) ? receiver.type->var : nullptr;
    if (parameter != nullptr &&
        (parameter->style != BinderStyle::Explicit || parameter->default_value != nullptr)) {
      receiver = apply_arguments(elaborator_, receiver, {.span = span_}, nullptr);
    }
    if (is_unknown(receiver.type)) solve_pending(elaborator_);
    elaborator_.postpone_if_unknown(receiver.type);
    if (is_unknown(receiver.type)) solve_pending_with_defaults(elaborator_);
    if (is_unknown(receiver.type)) {
      throw elaborator_.unknown_type_error(
          span_, "the type of the value before '." + name_ + "' is not known; add a type annotation");
    }
    return {receiver.term, whnf(receiver.type, Unfold::Nothing)};
  }

  std::optional<Typed> as_member(Typed receiver, const Declaration* head) {
    size_t number = 0;
    if (std::from_chars(name_.data(), name_.data() + name_.size(), number).ec == std::errc()) {
      if (number == 0 || number > head->fields.size()) return std::nullopt;
      return apply_arguments(elaborator_, project(head, number - 1, receiver), arguments_, expected_);
    }
    if (Typed field = project_field(receiver, name_); field.term != nullptr) {
      return apply_arguments(elaborator_, field, arguments_, expected_);
    }
    if (name_ == "casesOn" && !head->constructors.empty()) {
      const Node* subject = elaborator_.quote(receiver, span_);
      return elaborator_.infer(cases_as_match(elaborator_, head, subject, arguments_), expected_);
    }
    return as_inherited_method(receiver, head);
  }

  std::optional<Typed> as_inherited_method(Typed receiver, const Declaration* head) {
    if (auto result = as_method(receiver, head->name)) return result;
    if (!head->is_structure) return std::nullopt;
    for (const StructureInfo::Parent& parent : environment_.structures.at(head).parents) {
      Typed part = apply_to_structure(parent.conversion, receiver);
      if (auto result = as_inherited_method(part, parent.structure)) return result;
    }
    return std::nullopt;
  }

  const Declaration* find_method(const std::string& full_name) {
    const Scope& scope = *elaborator_.context.scope;
    if (const Declaration* method = environment_.find(full_name, scope)) return method;
    // `def List.f` inside a namespace is found while that namespace is open.
    GlobalName resolved = resolve_global(environment_, scope, full_name);
    return resolved.fields.empty() && resolved.candidates.size() == 1 ? resolved.candidates[0] : nullptr;
  }

  std::optional<Typed> as_method(Typed receiver, const std::string& type_name) {
    const Declaration* method = find_method(qualify(type_name, name_));
    if (method == nullptr) return std::nullopt;
    Typed function = elaborator_.reference(method);
    if (method->kind == DeclarationKind::Theorem) return function;
    std::optional<size_t> index = receiver_index(function.type, type_name, arguments_);
    if (!index) {
      throw CompileError(span_, "'" + method->name + "' has no parameter of type '" + type_name +
                                    "' for the value before the dot");
    }
    arguments_.receiver = elaborator_.quote(receiver, span_);
    arguments_.receiver_index = *index;
    return apply_arguments(elaborator_, function, arguments_, expected_);
  }

  CompileError no_such_field(const Term* type, const std::vector<std::string>& searched) const {
    if (name_ == "recOn" || name_ == "rec") {
      return {span_, "recursors such as '" + name_ + "' are outside the fragment; use `match`"};
    }
    std::vector<std::string> members;
    for (const std::string& type_name : searched) {
      for (std::string& member : members_of(environment_, *elaborator_.context.scope, type_name)) {
        members.push_back(std::move(member));
      }
    }
    if (head_of(resolve(type))->is(TermKind::Sorry)) return {span_, ""};
    return {span_, "there is no field or function '" + name_ + "' for a value of type " + to_string(type) +
                       suggest(name_, members)};
  }

  Elaborator& elaborator_;
  Environment& environment_;
  const std::string& name_;
  Arguments arguments_;
  const Term* expected_;
  Span span_;
};

}  // namespace

const Node* cases_as_match(Elaborator& elaborator, const Declaration* type, const Node* subject,
                           const Arguments& cases) {
  if (cases.positional.size() < type->constructors.size()) {
    throw CompileError(cases.span, "'casesOn' needs an argument for each constructor");
  }
  const syntax::Builder make(elaborator.environment.arena, cases.span);
  Nodes alternatives;
  for (const Declaration* constructor : type->constructors) {
    Nodes parts(type->parameter_count, make.hole());
    for (uint32_t field = 0; field < constructor->field_count; ++field) parts.push_back(make.fresh("field"));
    const Node* name = make.node(Kind::Explicit, {make.ident(std::string(kRootPrefix) + constructor->name)});
    Nodes arguments(parts.begin() + type->parameter_count, parts.end());
    arguments.insert(arguments.end(), cases.positional.begin() + std::ssize(type->constructors),
                     cases.positional.end());
    alternatives.push_back(make.alternative({make.apply(name, parts)},
                                            make.apply(cases.positional[constructor->index], arguments)));
  }
  return make.match({subject}, alternatives);
}

Typed apply_to_structure(const Declaration* function, Typed value) {
  auto parameters = arguments_of(whnf(value.type));
  Terms arguments(parameters.begin(), parameters.end());
  arguments.push_back(value.term);
  return {make_app(function->term, arguments), instantiate_pi(function->type, arguments)};
}

Typed project_field(Typed value, const std::string& name) {
  const Declaration* structure = constant_of(whnf(value.type, Unfold::Nothing));
  if (structure == nullptr || !structure->is_structure) return {};
  for (uint32_t index = 0; index < structure->fields.size(); ++index) {
    if (structure->fields[index].name == name) return project(structure, index, value);
  }
  for (uint32_t index = 0; index < structure->fields.size(); ++index) {
    if (structure->fields[index].parent == nullptr) continue;
    Typed parent = project(structure, index, value);
    Typed field = project_field({parent.term, whnf(parent.type)}, name);
    if (field.term != nullptr) return field;
  }
  return {};
}

Typed apply_field(Elaborator& elaborator, Typed receiver, const std::string& name, Arguments arguments,
                  const Term* expected) {
  return FieldAccess(elaborator, name, std::move(arguments), expected).apply(receiver);
}

}  // namespace beans::elab
