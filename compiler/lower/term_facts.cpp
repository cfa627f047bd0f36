// What can be told of terms and declarations without evaluating them.
#include "compiler/lower/term_facts.h"

#include <algorithm>
#include <map>

#include "compiler/core/reduce.h"

namespace beans::lower {
namespace {

using core::Declaration;
using core::DeclarationKind;
using core::resolve;
using core::Term;
using core::TermKind;

constexpr size_t kTrivialApplications = 3;
constexpr size_t kNotTrivial = kTrivialApplications + 1;

class VariableSet {
 public:
  void add(const FreeVariables& variables, bool at_run_time) {
    for (const FreeVariable& variable : variables) {
      FreeVariable& entry = by_id_[variable.var->id];
      entry = {variable.var, entry.at_run_time || (at_run_time && variable.at_run_time)};
    }
  }

  void remove(const core::Var* var) { by_id_.erase(var->id); }

  void remove(const core::Pattern& pattern) {
    for (const core::Var* var : pattern.bound) remove(var);
    for (const core::Pattern& part : pattern.parts) remove(part);
  }

  FreeVariables list() const {
    FreeVariables variables;
    variables.reserve(by_id_.size());
    for (const auto& [id, variable] : by_id_) variables.push_back(variable);
    return variables;
  }

 private:
  std::map<uint32_t, FreeVariable> by_id_;
};

bool is_binder(const Term* term) {
  return term->is(TermKind::Lambda) || term->is(TermKind::Pi) || term->is(TermKind::Let);
}

// `callee` is null if the head of the application is no constant.
Role role_of_argument(const Signature* callee, size_t position) {
  if (callee == nullptr || position >= callee->parameters.size()) return Role::Value;
  return callee->parameters[position].role;
}

}  // namespace

const Term* under_lambdas(const Term* term) {
  term = resolve(term);
  while (term->is(TermKind::Lambda)) term = resolve(term->body);
  return term;
}

Role TermFacts::role_of(const Term* type) {
  if (type == nullptr) return Role::Erased;
  if (auto known = roles_.find(type); known != roles_.end()) return known->second;
  Role role = find_role(type);
  return roles_[type] = role;
}

Role TermFacts::find_role(const Term* type) {
  if (core::is_proposition(type)) return Role::Erased;
  bool takes_type = false;
  for (type = core::whnf(type); type->is(TermKind::Pi); type = core::whnf(type->body)) {
    Role parameter = role_of(type->var->type);
    takes_type = takes_type || parameter == Role::Type || parameter == Role::Polymorphic;
  }
  if (type->is(TermKind::Type)) return Role::Type;
  if (type->is(TermKind::Prop)) return Role::Erased;
  const Declaration* head = core::constant_of(type);
  if (head != nullptr && head->attributes.is_class && head->attributes.builtin.empty()) return Role::Instance;
  return takes_type ? Role::Polymorphic : Role::Value;
}

Signature TermFacts::read_signature(const Term* type) {
  Signature signature;
  if (type == nullptr) return signature;
  for (type = resolve(type); type->is(TermKind::Pi); type = resolve(type->body)) {
    signature.parameters.push_back({type->var, role_of(type->var->type)});
  }
  signature.result = type;
  signature.result_role = role_of(type);
  return signature;
}

const Signature& TermFacts::signature(const core::Var* var) {
  if (auto known = signatures_.find(var); known != signatures_.end()) return known->second;
  return signatures_.emplace(var, read_signature(var->type)).first->second;
}

const Signature& TermFacts::signature(const Declaration* declaration) {
  if (auto known = signatures_.find(declaration); known != signatures_.end()) return known->second;
  bool is_theorem = declaration->kind == DeclarationKind::Theorem;
  Signature& result = signatures_[declaration] = read_signature(is_theorem ? nullptr : declaration->type);

  // The parameters that only say which type is meant.
  size_t indices = declaration->owner != nullptr      ? declaration->owner->parameter_count
                   : result.result_role == Role::Type ? result.parameters.size()
                                                      : 0;
  for (size_t i = 0; i < std::min(indices, result.parameters.size()); ++i) {
    Parameter& parameter = result.parameters[i];
    if (declaration->index_count > 0 && i >= declaration->parameter_count) parameter.role = Role::Erased;
    if (parameter.role == Role::Type || parameter.role == Role::Erased) continue;
    parameter.role =
        has_type_field(core::constant_of(core::whnf(parameter.var->type))) ? Role::Type : Role::Erased;
  }
  return result;
}

bool TermFacts::has_type_field(const Declaration* type) {
  if (type == nullptr || !type->is_structure) return false;
  const std::vector<Parameter>& parameters = signature(type->constructors[0]).parameters;
  for (size_t i = 0; i < type->fields.size(); ++i) {
    if (parameters[type->parameter_count + i].role == Role::Type || has_type_field(type->fields[i].parent))
      return true;
  }
  return false;
}

bool TermFacts::is_static_structure(const Declaration* type) {
  if (type == nullptr || type->constructors.size() != 1 || type->index_count > 0 ||
      !type->attributes.builtin.empty())
    return false;
  if (auto [entry, is_new] = static_structures_.try_emplace(type, false); !is_new) return entry->second;
  const std::vector<Parameter>& parameters = signature(type->constructors[0]).parameters;
  bool is_static =
      std::any_of(parameters.begin() + type->parameter_count, parameters.end(), [&](Parameter field) {
        if (field.role == Role::Erased) return false;
        const Term* field_type = core::whnf(field.var->type);
        return field.role == Role::Type || field.role == Role::Polymorphic ||
               (field.role == Role::Instance && field_type->is(TermKind::Pi)) ||
               is_static_structure(core::constant_of(field_type));
      });
  return static_structures_[type] = is_static;
}

const FreeVariables& TermFacts::free_variables(const Term* term) {
  static const FreeVariables none;
  if (term == nullptr) return none;
  term = resolve(term);
  if (term->var_mask == 0 && !term->has_meta) return none;
  if (auto known = free_variables_.find(term); known != free_variables_.end()) return known->second;
  return free_variables_.emplace(term, find_free_variables(term)).first->second;
}

// Takes a chain of binders at once, so that a long one does not store a set at each link.
FreeVariables TermFacts::free_in_binders(const Term* term) {
  std::vector<const Term*> chain;
  for (; is_binder(term); term = resolve(term->body)) chain.push_back(term);
  VariableSet set;
  set.add(free_variables(term), true);
  for (auto link = chain.rbegin(); link != chain.rend(); ++link) {
    set.remove((*link)->var);
    set.add(free_variables((*link)->var->type), false);
    if ((*link)->is(TermKind::Let)) set.add(free_variables((*link)->head), true);
  }
  return set.list();
}

FreeVariables TermFacts::find_free_variables(const Term* term) {
  VariableSet set;
  switch (term->kind) {
    case TermKind::Var: return {{term->var, true}};
    case TermKind::Lambda:
    case TermKind::Pi:
    case TermKind::Let: return free_in_binders(term);
    case TermKind::Proj: return free_variables(term->head);
    case TermKind::App: {
      const Term* head = resolve(term->head);
      const Signature* callee = head->is(TermKind::Const) ? &signature(head->declaration) : nullptr;
      if (callee != nullptr && callee->result_role == Role::Erased) return {};
      set.add(free_variables(head), true);
      for (size_t i = 0; i < term->items.size(); ++i) {
        const Role role = role_of_argument(callee, i);
        if (role != Role::Erased) set.add(free_variables(term->items[i]), role != Role::Type);
      }
      break;
    }
    case TermKind::LetRec:
      set.add(free_variables(term->body), true);
      for (const Term* var : term->items.first(term->items.size() / 2)) set.remove(var->var);
      set.add(group_variables(term), true);
      break;
    case TermKind::Match:
      for (const core::Alternative& alternative : *term->alternatives) {
        VariableSet in_arm;
        in_arm.add(free_variables(alternative.body), true);
        for (const core::Pattern& pattern : alternative.patterns) in_arm.remove(pattern);
        set.add(in_arm.list(), true);
      }
      [[fallthrough]];
    case TermKind::ListLit:
    case TermKind::ArrayLit:
      for (const Term* item : term->items) set.add(free_variables(item), true);
      [[fallthrough]];
    case TermKind::Sorry: set.add(free_variables(term->head), false); break;
    default: break;
  }
  return set.list();
}

const FreeVariables& TermFacts::group_variables(const Term* let_rec) {
  if (auto known = group_variables_.find(let_rec); known != group_variables_.end()) return known->second;
  size_t count = let_rec->items.size() / 2;
  VariableSet set;
  for (size_t i = 0; i < count; ++i) {
    set.add(free_variables(let_rec->items[i]->var->type), false);
    set.add(free_variables(let_rec->items[count + i]), true);
  }
  for (const Term* var : let_rec->items.first(count)) set.remove(var->var);
  return group_variables_[let_rec] = set.list();
}

bool TermFacts::is_trivial(const Term* term) {
  if (auto known = trivial_.find(term); known != trivial_.end()) return known->second;
  return trivial_[term] = count_applications(under_lambdas(term)) <= kTrivialApplications;
}

size_t TermFacts::count_applications(const Term* term) {
  term = resolve(term);
  switch (term->kind) {
    case TermKind::Proj: return count_applications(term->head);
    case TermKind::Lambda:
    case TermKind::Let:
    case TermKind::LetRec:
    case TermKind::Match: return kNotTrivial;
    case TermKind::ListLit:
    case TermKind::ArrayLit: return term->items.empty() ? 0 : kNotTrivial;
    case TermKind::App: break;
    default: return 0;
  }
  const Term* head = resolve(term->head);
  const Signature* callee = head->is(TermKind::Const) ? &signature(head->declaration) : nullptr;
  size_t count = 1 + count_applications(head);
  for (size_t i = 0; i < term->items.size() && count < kNotTrivial; ++i) {
    const Role role = role_of_argument(callee, i);
    if (role == Role::Value || role == Role::Polymorphic) count += count_applications(term->items[i]);
  }
  return count;
}

}  // namespace beans::lower
