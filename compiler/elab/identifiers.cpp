// The head of an application: locals, constants, overloads, `.name` and chains of fields.
#include <algorithm>

#include "compiler/elab/coercion.h"
#include "compiler/elab/fields.h"
#include "compiler/elab/names.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/spelling.h"
#include "compiler/elab/terms.h"

namespace beans::elab {

using namespace core;

namespace {

using Fields = std::vector<std::string>;

class Call {
 public:
  Call(Elaborator& elaborator, Arguments arguments, const Term* expected)
      : elaborator_(elaborator), arguments_(std::move(arguments)), expected_(expected) {}

  Typed of(const Node* head, Fields fields) {
    switch (head->kind) {
      case Kind::Explicit: arguments_.all_explicit = true; return of((*head)[0], std::move(fields));
      case Kind::Proj: fields.insert(fields.begin(), head->text); return of((*head)[0], std::move(fields));
      case Kind::Ident: return of_identifier(head, fields);
      case Kind::Global:
        return finish(elaborator_.reference(elaborator_.environment.get(head->text)), fields);
      case Kind::DotIdent:
        elaborator_.postpone_if_unknown(expected_);
        return finish(elaborator_.reference(resolve_dot_identifier(elaborator_, head, expected_)), fields);
      default: return finish(elaborator_.infer(head, nullptr), fields);
    }
  }

 private:
  Typed finish(Typed value, const Fields& fields) {
    if (value.term->is(TermKind::Erased) || is_proposition(value.type)) {
      if (fields.empty() && arguments_.positional.empty()) return value;
      return elaborator_.some_proof();
    }
    if (fields.empty()) return apply_arguments(elaborator_, value, arguments_, expected_);
    for (size_t i = 0; i + 1 < fields.size(); ++i) {
      value = apply_field(elaborator_, value, fields[i], {.span = arguments_.span}, nullptr);
      if (is_proposition(value.type)) return finish(value, fields);
    }
    return apply_field(elaborator_, value, fields.back(), arguments_, expected_);
  }

  static Fields joined(Fields first, const Fields& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }

  std::optional<Typed> of_local(const Node* identifier, const Fields& fields) {
    Fields components = components_of(identifier->text);
    const Var* local = elaborator_.find_local(components.front());
    if (local == nullptr) return std::nullopt;
    components.erase(components.begin());
    return finish({local->term, local->type}, joined(components, fields));
  }

  Typed of_identifier(const Node* identifier, const Fields& fields) {
    // A notation's names mean what they meant where it was declared.
    bool locals_first = identifier->origin == nullptr || identifier->text.find("✝") != std::string::npos;
    if (auto result = locals_first ? of_local(identifier, fields) : std::nullopt) return *result;
    GlobalName name =
        resolve_global(elaborator_.environment, scope_of(elaborator_, identifier), identifier->text);
    if (name.candidates.empty()) {
      if (auto result = locals_first ? std::nullopt : of_local(identifier, fields)) return *result;
      report_unknown(identifier);
    }
    const Declaration* first = name.candidates[0];
    // Inside a definition, its helper's full name is the local one.
    const auto is_first = [&](const auto& defined) { return defined.first == first; };
    if (!name.fields.empty() && std::ranges::any_of(elaborator_.being_defined, is_first)) {
      if (const Var* helper = elaborator_.find_local(name.fields[0]);
          helper != nullptr && whnf(helper->type)->is(TermKind::Pi))
        return finish({helper->term, helper->type},
                      joined({name.fields.begin() + 1, name.fields.end()}, fields));
    }
    // `List.foo` is a misspelt constant, not a field of the function `List`.
    if (!name.fields.empty() && is_type_former(first->type)) {
      if (name.fields != Fields{"casesOn"} || arguments_.positional.empty()) report_unknown(identifier);
      const Node* subject = arguments_.positional.front();
      arguments_.positional.erase(arguments_.positional.begin());
      return elaborator_.infer(cases_as_match(elaborator_, first, subject, arguments_), expected_);
    }
    if (name.candidates.size() == 1) return finish(elaborator_.reference(first), joined(name.fields, fields));
    return of_overloads(identifier, name.candidates, joined(name.fields, fields));
  }

  [[noreturn]] void report_unknown(const Node* identifier) {
    const std::string& name = identifier->text;
    if (elaborator_.binds_unknown_names && name.find('.') == std::string::npos) {
      throw UnboundVariable{identifier, !arguments_.positional.empty()};
    }
    const std::string root = components_of(name).front();
    if (elaborator_.binds_unknown_names && std::isupper(static_cast<unsigned char>(root[0])) == 0 &&
        resolve_global(elaborator_.environment, scope_of(elaborator_, identifier), root).candidates.empty()) {
      throw UnboundVariable{elaborator_.environment.arena.make(Kind::Ident, identifier->span, root), true};
    }
    throw unknown_identifier(elaborator_, identifier);
  }

  Typed of_overloads(const Node* identifier, const std::vector<const Declaration*>& candidates,
                     const Fields& fields) {
    auto elaborate = [&](const Declaration* candidate) {
      Typed value = finish(elaborator_.reference(candidate), fields);
      return expected_ == nullptr ? value : convert(elaborator_, value, expected_, arguments_.span);
    };
    std::vector<const Declaration*> fitting;
    std::string failures;
    auto keep_fitting = [&](const std::vector<const Declaration*>& tried, bool thoroughly) {
      fitting.clear();
      for (const Declaration* candidate : tried) {
        Elaborator::Mark start = elaborator_.mark();
        Restore floor(elaborator_.agenda.floor, elaborator_.agenda.next_number());
        auto error = elaborator_.attempt([&] {
          elaborate(candidate);
          if (thoroughly) solve_pending_with_defaults(elaborator_);
        });
        elaborator_.undo(start);
        if (error) failures += "\nas '" + candidate->name + "': " + error->message;
        if (!error) fitting.push_back(candidate);
      }
    };
    keep_fitting(candidates, false);
    if (fitting.size() > 1) keep_fitting(std::vector(fitting), true);
    if (fitting.empty())
      throw CompileError(identifier->span, "no meaning of '" + identifier->text + "' fits" + failures);
    if (fitting.size() == 1) return elaborate(fitting[0]);
    // The prelude is always there, whereas Lean has much of it only when it is imported.
    std::vector<const Declaration*> users = fitting;
    std::erase_if(users, [](const Declaration* candidate) { return candidate->span.file->in_prelude(); });
    if (users.size() == 1) return elaborate(users[0]);
    elaborator_.postpone_if_unknown(expected_);
    throw CompileError(identifier->span, "'" + identifier->text + "' is ambiguous: it may be '" +
                                             fitting[0]->name + "' or '" + fitting[1]->name + "'");
  }

  Elaborator& elaborator_;
  Arguments arguments_;
  const Term* expected_;
};

}  // namespace

bool applies_unknown_theorem(Elaborator& elaborator, const Node* node) {
  while (node->is(Kind::App) || node->is(Kind::Paren) || node->is(Kind::Proj)) node = (*node)[0];
  if (!node->is(Kind::Ident) || prefix_of(node->text).empty()) return false;
  Fields components = components_of(node->text);
  if (components.back().find('_') == std::string::npos ||
      elaborator.find_local(components.front()) != nullptr)
    return false;
  GlobalName name = resolve_global(elaborator.environment, scope_of(elaborator, node), node->text);
  if (name.candidates.empty()) return true;
  return !name.fields.empty() && is_type_former(name.candidates[0]->type);
}

CompileError unknown_identifier(Elaborator& elaborator, const Node* identifier) {
  Fields candidates = spellings(elaborator.environment, *elaborator.context.scope);
  for (const Local* local = elaborator.context.locals; local != nullptr; local = local->outer) {
    candidates.push_back(local->var->name);
  }
  return {identifier->span,
          "unknown identifier '" + identifier->text + "'" + suggest(identifier->text, candidates)};
}

const Scope& scope_of(Elaborator& elaborator, const Node* identifier) {
  auto& scopes = elaborator.environment.notation_scopes;
  auto found = identifier->origin == nullptr ? scopes.end() : scopes.find(identifier->origin);
  return found == scopes.end() ? *elaborator.context.scope : *found->second;
}

const Declaration* resolve_dot_identifier(Elaborator& elaborator, const Node* node, const Term* type) {
  Environment& environment = elaborator.environment;
  const Scope& scope = *elaborator.context.scope;
  const Declaration* first_head = nullptr;
  for (const Term* candidate = type; candidate != nullptr;) {
    candidate = whnf(candidate, Unfold::Nothing);
    elaborator.postpone_if_unknown(candidate);
    const Declaration* head = constant_of(candidate);
    if (head != nullptr) {
      std::string name = qualify(head->name, node->text);
      if (const Declaration* found = environment.find(name, scope)) return found;
      if (environment.is_broken(name)) throw CompileError({}, "");
      if (first_head == nullptr) first_head = head;
      candidate = unfold_head(candidate);
    } else if (candidate->is(TermKind::Pi)) {
      candidate = candidate->body;
    } else {
      const Term* unfolded = whnf(candidate);
      candidate = unfolded == candidate ? nullptr : unfolded;
    }
  }
  if (first_head == nullptr) {
    throw elaborator.unknown_type_error(
        node->span, "the type of '." + node->text + "' is not known; add a type annotation");
  }
  throw CompileError(node->span, "unknown constant '" + qualify(first_head->name, node->text) + "'" +
                                     suggest(node->text, members_of(environment, scope, first_head->name)));
}

Typed elaborate_application(Elaborator& elaborator, const Node* node, const Term* expected) {
  Arguments arguments{.span = node->span};
  if (!node->is(Kind::App)) return Call(elaborator, arguments, expected).of(node, {});
  arguments.add(std::span(node->kids).subspan(1));
  return Call(elaborator, std::move(arguments), expected).of((*node)[0], {});
}

}  // namespace beans::elab
