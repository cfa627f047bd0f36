#include "compiler/elab/declaration_group.h"

#include <algorithm>

#include "compiler/core/print.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/spelling.h"
#include "compiler/elab/terms.h"

namespace beans::elab {

using namespace core;

DeclarationGroup::DeclarationGroup(Environment& environment, const CommandPlace& place)
    : elaborator(environment, place.scope), place(place) {
  for (const Node* binder : place.scope->variables) {
    // `variable {α}` only changes the brackets of an earlier variable.
    Var* earlier = (*binder)[0] == nullptr ? elaborator.find_local(binder->text) : nullptr;
    if (earlier != nullptr) {
      earlier->style = static_cast<BinderStyle>(binder->number);
      continue;
    }
    Var* var = nullptr;
    Vars unknown = with_unknown_names_bound([&] { var = bind_parameter(elaborator, binder); });
    section_variables_ = joined(std::move(section_variables_), joined(unknown, {var}));
  }
}

Vars DeclarationGroup::with_unknown_names_bound(const std::function<void()>& header) {
  Restore binds(elaborator.binds_unknown_names, true);
  Restore strict(elaborator.recovers, false);
  Vars unknown;
  const Node* unknown_function = nullptr;
  while (true) {
    Elaborator::Mark start = elaborator.mark();
    Context context = elaborator.context;
    try {
      header();
      break;
    } catch (const UnboundVariable& variable) {
      elaborator.undo(start);
      elaborator.context = context;
      elaborator.bind(unknown.emplace_back(
          make_var(variable.identifier->text, Elaborator::fresh_type(), BinderStyle::Implicit)));
      bound_automatically_.push_back(variable.identifier);
      if (variable.is_applied && unknown_function == nullptr) unknown_function = variable.identifier;
    } catch (const CompileError&) {
      // Far more often than a variable, an unknown name with arguments is a misspelt type.
      if (unknown_function != nullptr) throw unknown_identifier(elaborator, unknown_function);
      throw;
    }
  }
  for (const Var* var : unknown) {
    if (is_unknown(var->type)) elaborator.unifier.unify(var->type, type_sort());
  }
  Vars ordered;
  for (Var* var : unknown) add_after_its_needs(var, unknown, ordered);
  return ordered;
}

// A variable's type may name one that came up later, or have holes, which become variables too.
void DeclarationGroup::add_after_its_needs(Var* var, const Vars& unknown, Vars& ordered) {
  if (std::find(ordered.begin(), ordered.end(), var) != ordered.end()) return;
  for (Var* other : unknown) {
    if (other != var && mentions(var->type, other)) add_after_its_needs(other, unknown, ordered);
  }
  generalise_holes(var->type, unknown, ordered);
  ordered.push_back(var);
}

void DeclarationGroup::generalise_holes(const Term* type, const Vars& unknown, Vars& ordered) {
  std::vector<const Meta*> holes;
  collect_holes(type, holes);
  for (const Meta* hole : holes) {
    if (hole->value != nullptr || hole->reserved || class_of(hole->type) != nullptr) continue;
    Var* general = make_var("index✝", hole->type, BinderStyle::Implicit);
    elaborator.unifier.assign(const_cast<Meta*>(hole), general->term);
    elaborator.bind(general);
    add_after_its_needs(general, unknown, ordered);
  }
}

void DeclarationGroup::publish_early(Declaration* declaration, const Term* type, const Scope& scope) {
  declaration->type = type;
  elaborator.being_defined.emplace_back(
      declaration, section_variables_.empty() ? nullptr : make_var(declaration->name, type));
  elaborator.environment.publish(declaration, scope);
}

bool DeclarationGroup::finish() {
  finish_pending(elaborator);
  for (const Elaborator::Required& required : std::exchange(elaborator.required, {})) {
    const Term* hole = resolve(required.hole);
    if (!hole->is(TermKind::Meta) || !elaborator.errors.empty()) continue;
    if (is_type_former(hole->meta->type)) continue;
    if (is_proposition(hole->meta->type)) {
      elaborator.unifier.assign(hole->meta, make_erased(hole->meta->type));
    } else {
      elaborator.errors.emplace_back(required.span, "cannot infer " + required.description + " of type\n  " +
                                                        to_string(hole->meta->type));
    }
  }
  report_missing_cases(elaborator);
  has_failed_ |= !elaborator.errors.empty();
  return !has_failed_;
}

void DeclarationGroup::report_errors() {
  // A misspelt type is bound as a variable, and the errors show only where it is used.
  for (const Node* name : bound_automatically_) {
    if (elaborator.errors.empty() || name->text.size() < 4 ||
        std::isupper(static_cast<unsigned char>(name->text[0])) == 0)
      continue;
    if (suggest(name->text, spellings(elaborator.environment, *place.scope)).empty()) continue;
    elaborator.errors = {unknown_identifier(elaborator, name)};
  }
  for (const CompileError& error : std::exchange(elaborator.errors, {})) {
    if (place.diagnostics == nullptr) throw error;
    place.diagnostics->report(error);
  }
}

void DeclarationGroup::choose_section_variables(const Terms& terms, bool with_instances) {
  if (section_variables_.empty()) return;
  std::unordered_set<const Var*> used;
  auto note_variables = [&used](const Term* term) {
    any_part(term, [&used](const Term* part) {
      if (part->is(TermKind::Var)) used.insert(part->var);
      return false;
    });
  };
  std::for_each(terms.begin(), terms.end(), note_variables);
  for (auto var = section_variables_.rbegin(); var != section_variables_.rend(); ++var) {
    if (used.contains(*var)) note_variables((*var)->type);
  }
  for (Var* var : section_variables_) {
    auto is_left_out = [&](const Var* other) { return !used.contains(other) && mentions(var->type, other); };
    if (with_instances && var->style == BinderStyle::Instance &&
        std::none_of(section_variables_.begin(), section_variables_.end(), is_left_out)) {
      used.insert(var);
    }
    if (used.contains(var)) chosen_.push_back(var);
  }
}

const Term* DeclarationGroup::close(const Term* term) {
  Substitution constants;
  for (const auto& [declaration, stand_in] : elaborator.being_defined) {
    if (stand_in != nullptr) constants.add(stand_in, make_app(declaration->term, terms_of(chosen_)));
  }
  return constants.apply(fill_metas(term));
}

Instance* DeclarationGroup::add_instance(Instance instance) {
  InstanceTable& table = elaborator.environment.instances;
  instance.in_prelude = place.scope->in_prelude();
  instance.file = place.scope->file;
  instance.is_private = place.scope->is_private_by_default;
  instance.order = place.instance_order != 0 ? place.instance_order : table.next_order();
  return table.add(std::move(instance));
}

const Term* with_implicit_parameters(const Term* type, size_t count) {
  if (count == 0) return type;
  const Var* old = type->var;
  Var* var = make_var(old->name, old->type,
                      old->style == BinderStyle::Explicit ? BinderStyle::Implicit : old->style);
  return make_pi(var, with_implicit_parameters(substitute(type->body, old, var->term), count - 1));
}

}  // namespace beans::elab
