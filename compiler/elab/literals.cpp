// Numerals, and the brackets whose meaning comes from the expected type.
#include "compiler/core/print.h"
#include "compiler/elab/application.h"
#include "compiler/elab/terms.h"

namespace beans::elab {

using namespace core;

namespace {

size_t explicit_parameter_count(const Declaration* function) {
  size_t count = 0;
  for (const Term* type = resolve(function->type); type->is(TermKind::Pi); type = resolve(type->body)) {
    count += type->var->style == BinderStyle::Explicit ? 1 : 0;
  }
  return count;
}

const Node* call(Elaborator& elaborator, const std::string& function, Nodes arguments, Span span) {
  syntax::Arena& arena = elaborator.environment.arena;
  arguments.insert(arguments.begin(), arena.make(Kind::Global, span, function));
  return arena.make(Kind::App, span, "", std::move(arguments));
}

}  // namespace

Typed elaborate_number(Elaborator& elaborator, const Node* node, const Term* expected) {
  const Term* type = expected != nullptr ? expected : Elaborator::fresh_type();
  const Term* digits = make_literal(TermKind::NatLit, node->text, node->span);
  if (node->is(Kind::NatLit)) {
    if (elaborator.is_named(type, "Nat")) return {digits, type};
    const Term* instance =
        elaborator.instance_now_or_later(elaborator.apply("OfNat", {type, digits}), node->span);
    return {elaborator.apply("OfNat.ofNat", {type, digits, instance}, node->span), type};
  }
  const Term* instance =
      elaborator.instance_now_or_later(elaborator.apply("OfScientific", {type}), node->span);
  const Term* is_negative = elaborator.apply(node->number < 0 ? "Bool.true" : "Bool.false");
  const Term* exponent = make_literal(TermKind::NatLit, std::to_string(std::abs(node->number)));
  return {elaborator.apply("OfScientific.ofScientific", {type, instance, digits, is_negative, exponent},
                           node->span),
          type};
}

Typed elaborate_sequence(Elaborator& elaborator, const Node* node, const Term* expected) {
  bool is_list = node->is(Kind::ListLit);
  const Term* element = Elaborator::fresh_type();
  const Term* type = elaborator.apply(is_list ? "List" : "Array", {element});
  if (expected != nullptr && !is_unknown(expected)) elaborator.unifier.unify(expected, type);
  Terms items;
  for (const Node* item : node->kids) items.push_back(elaborator.check(item, element).term);
  return {make_sequence(is_list ? TermKind::ListLit : TermKind::ArrayLit, element, items, node->span), type};
}

const Node* as_structure_instance(Elaborator& elaborator, const Node* braces) {
  syntax::Arena& arena = elaborator.environment.arena;
  Nodes parts = {arena.make(Kind::Group, braces->span), nullptr};
  for (const Node* name : braces->kids) {
    if (!name->is(Kind::Ident)) throw CompileError(name->span, "a field name is expected here");
    parts.push_back(arena.make(Kind::Field, name->span, name->text, {name}));
  }
  return arena.make(Kind::StructInst, braces->span, "", std::move(parts));
}

Typed elaborate_braces(Elaborator& elaborator, const Node* node, const Term* expected) {
  elaborator.postpone_if_unknown(expected);
  Span span = node->span;
  const Declaration* structure = expected == nullptr ? nullptr : constant_of(whnf(expected));
  if (structure != nullptr && structure->is_structure) {
    const StructureInfo& info = elaborator.environment.structures.at(structure);
    auto is_field = [&](const Node* item) { return item->is(Kind::Ident) && info.has_leaf(item->text); };
    bool is_collection =
        node->kids.empty()
            ? elaborator.find_instance(elaborator.apply("EmptyCollection", {expected}), span).outcome !=
                  Search::Failed
            : !is_field(node->kids.front());
    if (!is_collection) {
      return elaborate_structure_instance(elaborator, as_structure_instance(elaborator, node), expected);
    }
  }
  const Node* collection = node->kids.empty()
                               ? call(elaborator, "EmptyCollection.emptyCollection", {}, span)
                               : call(elaborator, "Singleton.singleton", {node->kids.back()}, span);
  for (size_t i = node->kids.size(); i > 1; --i) {
    collection = call(elaborator, "Insert.insert", {(*node)[i - 2], collection}, span);
  }
  return elaborator.infer(collection, expected);
}

std::pair<const Declaration*, Nodes> unpack_anonymous_constructor(Elaborator& elaborator, const Node* node,
                                                                  const Term* type) {
  if (type == nullptr || is_unknown(whnf(type))) {
    throw elaborator.unknown_type_error(node->span,
                                        "the type of this ⟨...⟩ is not known; add a type annotation");
  }
  const Declaration* head = constant_of(whnf(type));
  const Declaration* constructor = nullptr;
  if (head != nullptr && head->constructors.size() == 1) constructor = head->constructors[0];
  // Built-in types such as Array have a function in place of a constructor.
  if (head != nullptr && head->kind == DeclarationKind::Opaque) {
    constructor = elaborator.environment.find(head->name == "Task" ? "Task.pure" : head->name + ".mk");
  }
  if (constructor == nullptr) {
    throw CompileError(node->span, "⟨...⟩ needs a type with one constructor, but the expected type is\n  " +
                                       to_string(type));
  }
  size_t count = explicit_parameter_count(constructor);
  Nodes arguments = node->kids;
  if (arguments.size() < count || (count == 0 && !arguments.empty())) {
    throw CompileError(node->span, "'" + constructor->name + "' has " + std::to_string(count) +
                                       " explicit fields, but " + std::to_string(arguments.size()) +
                                       " are given");
  }
  if (arguments.size() > count) {
    Nodes rest(arguments.begin() + static_cast<ptrdiff_t>(count) - 1, arguments.end());
    arguments.resize(count);
    arguments.back() =
        elaborator.environment.arena.make(Kind::AnonymousCtor, node->span, "", std::move(rest));
  }
  return {constructor, arguments};
}

Typed elaborate_anonymous_constructor(Elaborator& elaborator, const Node* node, const Term* expected) {
  elaborator.postpone_if_unknown(expected == nullptr ? nullptr : whnf(expected));
  auto [constructor, arguments] = unpack_anonymous_constructor(elaborator, node, expected);
  Typed function = elaborator.reference(constructor);
  // The parameters come from the expected type even where the fields' types depend on each other.
  if (constructor->kind == DeclarationKind::Constructor && function.term == constructor->term) {
    auto parameters = arguments_of(whnf(expected)).first(constructor->owner->parameter_count);
    function = {make_app(function.term, parameters), instantiate_pi(function.type, parameters)};
  }
  return apply_arguments(elaborator, function, {.positional = std::move(arguments), .span = node->span},
                         expected);
}

}  // namespace beans::elab
