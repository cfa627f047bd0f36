#include "compiler/elab/elaborator.h"

#include "compiler/elab/coercion.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/terms.h"
#include "compiler/support/budget.h"

namespace beans::elab {

using namespace core;

Typed Elaborator::infer(const Node* node, const Term* expected) {
  budget::move_to(node->span);
  if (expected != nullptr && is_proposition(expected)) return skip_proof(*this, node, expected);

  return run_or_postpone(node->span, expected,
                         [this, node](const Term* type) { return elaborate_term(*this, node, type); });
}

Typed Elaborator::check(const Node* node, const Term* expected) {
  Typed value = infer(node, expected);
  if (expected == nullptr) return value;
  try {
    return convert(*this, value, expected, node->span);
  } catch (const CompileError& error) {
    if (!recovers) throw;
    errors.push_back(error);
    return {make_sorry(expected, node->span), expected};
  }
}

Typed Elaborator::infer_type(const Node* node) {
  if (node == nullptr || node->is(Kind::Hole)) return {fresh_type(), type_sort()};
  return convert_to_sort(*this, infer(node, nullptr), node->span);
}

Typed Elaborator::run_or_postpone(Span span, const Term* expected, const Resume& work) {
  Mark start = mark();
  size_t first_consulted = consulted.size();
  try {
    return work(expected);
  } catch (const Postponement&) {
    undo(start);
    const Term* hole = make_meta(expected != nullptr ? expected : fresh_type());
    hole->meta->reserved = true;
    Pending* pending = agenda.add(
        {.kind = Pending::Kind::Term, .hole = hole->meta, .span = span, .context = context, .resume = work});
    agenda.wait(*pending, std::span(consulted).subspan(first_consulted));
    return {hole, hole->meta->type};
  } catch (const CompileError& error) {
    if (!recovers) throw;
    errors.emplace_back(error.span.file != nullptr ? error.span : span, error.message);
    const Term* type = expected != nullptr ? expected : fresh_type();
    return {make_sorry(type, span), type};
  }
}

void Elaborator::postpone_if_unknown(const Term* type) {
  if (!may_postpone || (type != nullptr && !is_unknown(type) && !awaits_computed_type(type))) return;
  if (type != nullptr) consulted.push_back(type);
  throw Postponement{};
}

InstanceSearch Elaborator::start_search(Span span) {
  InstanceSearch search(environment, unifier, context, span);
  if (current_instance != nullptr) {
    search.admits = [this](const Instance& instance) { return &instance != current_instance; };
  }
  return search;
}

SearchResult Elaborator::find_instance(const Term* goal, Span span) { return start_search(span).find(goal); }

const Term* Elaborator::instance_later(const Term* goal, Span span) {
  const Term* hole = make_meta(goal);
  agenda.add({.hole = hole->meta, .span = span, .context = context});
  return hole;
}

const Term* Elaborator::instance_now_or_later(const Term* goal, Span span) {
  SearchResult result = find_instance(goal, span);
  if (result.outcome == Search::Failed) throw missing_instance(goal, span);
  return result.outcome == Search::Found ? result.term : instance_later(goal, span);
}

void Elaborator::bind(Var* var) {
  local_names_.insert(var->name);
  context.locals = &locals_.emplace_back(Local{var, context.locals});
  if (class_of(var->type) != nullptr)
    context.instances = &locals_.emplace_back(Local{var, context.instances});
}

Var* Elaborator::find_local(const std::string& name) {
  if (!local_names_.contains(name)) return nullptr;
  for (const Local* local = context.locals; local != nullptr; local = local->outer) {
    budget::spend();
    if (local->var->name != name) continue;
    if (local->var->type->has_meta) consulted.push_back(local->var->type);
    return local->var;
  }
  return nullptr;
}

Typed Elaborator::some_proof() { return {make_erased(apply("True")), apply("True")}; }

Typed Elaborator::reference(const Declaration* declaration) {
  for (const auto& [defined, stand_in] : being_defined) {
    if (defined == declaration && stand_in != nullptr) return {stand_in->term, stand_in->type};
  }
  if (declaration->kind == DeclarationKind::Theorem) return some_proof();
  if (environment.is_broken(declaration) || environment.is_broken(declaration->owner))
    throw CompileError({}, "");
  return {declaration->term, declaration->type};
}

const Term* Elaborator::apply(std::string_view name, std::initializer_list<const Term*> arguments,
                              Span span) {
  return make_app(environment.get(name)->term, arguments, span);
}

bool Elaborator::is_named(const Term* type, std::string_view name) {
  const Declaration* head = constant_of(unfold_abbreviations(type));
  return head != nullptr && head->name == name && head == environment.find(name);
}

const Term* Elaborator::fresh_value(const Term* type, Span span, std::string description) {
  if (is_proposition(type)) return make_erased(type);
  const Term* hole = make_meta(type);
  if (!is_type_former(type)) required.push_back({hole, span, std::move(description)});
  return hole;
}

const Node* Elaborator::quote(Typed value, Span span) {
  Node* node = environment.arena.make(Kind::Elaborated, span);
  node->number = static_cast<int64_t>(quoted_.size());
  quoted_.push_back(value);
  return node;
}

Typed Elaborator::unquote(const Node* node) {
  Typed value = quoted_[node->number];
  if (value.type->has_meta) consulted.push_back(value.type);
  if (value.term->has_meta && is_type_former(value.type)) consulted.push_back(value.term);
  return value;
}

void Elaborator::undo(const Mark& mark) {
  unifier.undo(mark.trail);
  agenda.undo(mark.agenda);
  errors.erase(errors.begin() + static_cast<ptrdiff_t>(mark.errors), errors.end());
  required.resize(mark.required);
  matches.resize(mark.matches);
}

std::optional<CompileError> Elaborator::attempt(const std::function<void()>& work) {
  Mark start = mark();
  Restore strict(recovers, false);
  try {
    work();
    return std::nullopt;
  } catch (const CompileError& error) {
    undo(start);
    return error;
  }
}

CompileError Elaborator::unknown_type_error(Span span, const std::string& message) const {
  return {span, errors.empty() ? message : ""};
}

}  // namespace beans::elab
