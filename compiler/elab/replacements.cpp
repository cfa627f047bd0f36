#include "compiler/elab/replacements.h"

#include <algorithm>

#include "compiler/core/reduce.h"
#include "compiler/elab/names.h"
#include "compiler/support/budget.h"

namespace beans::elab {

using namespace core;

namespace {

// Whether Lean compiles the definition's code again at each use.
bool is_copied_into_callers(const Declaration* definition) {
  const Attributes& attributes = definition->attributes;
  if (attributes.no_inline) return false;
  if (attributes.is_inline || attributes.macro_inline || attributes.is_instance) return true;
  const Term* body = definition->known_value;
  if (!body->is(TermKind::Lambda)) return false;
  while (body->is(TermKind::Lambda)) body = body->body;
  auto is_variable = [](const Term* argument) { return argument->is(TermKind::Var); };
  return body->is(TermKind::App) && std::ranges::all_of(body->items, is_variable);
}

}  // namespace

Replacement* Replacements::add(Replacement replacement) {
  replacement.begin = definitions_.size();
  return &by_original_[replacement.original].emplace_back(std::move(replacement));
}

void Replacements::carry_out(Sees sees) {
  if (by_original_.empty()) return;
  sees_ = std::move(sees);
  Terms values;
  for (const Definition& user : definitions_) {
    budget::renew(user.declaration->span);
    values.push_back(replace_constants(user.declaration->known_value,
                                       [&](const Declaration* constant) { return replace(constant, user); }));
  }
  for (const Definition& user : definitions_) user.declaration->known_value = values[user.place];
}

const Declaration* Replacements::replace(const Declaration* constant, const Definition& user) {
  if (const Declaration* equal = substitute_for(constant, Replacement::Kind::Equation, user))
    constant = equal;
  for (std::vector<const Declaration*> passed;;) {
    const Declaration* next = substitute_for(constant, Replacement::Kind::Implementation, user);
    if (next == nullptr) next = constant->attributes.implemented_by;
    if (next == nullptr) return constant;
    if (std::ranges::count(passed, next) > 0)
      throw CompileError(constant->span, "'" + constant->name + "' is in the end implemented by itself");
    passed.push_back(constant = next);
  }
}

// The newest one wins.
const Declaration* Replacements::substitute_for(const Declaration* constant, Replacement::Kind kind,
                                                const Definition& user) {
  auto entry = by_original_.find(constant);
  if (entry == by_original_.end()) return nullptr;
  for (auto replacement = entry->second.rbegin(); replacement != entry->second.rend(); ++replacement) {
    if (replacement->kind != kind || !holds(*replacement, user)) continue;
    if (std::optional<CompileError> fault = replacement->fault) throw CompileError(*fault);
    return replacement->substitute;
  }
  return nullptr;
}

bool Replacements::holds(const Replacement& replacement, const Definition& user) {
  if (user.place >= replacement.end) return false;
  if (!replacement.scoped_to.empty() && !is_namespace_active(*user.scope, replacement.scoped_to))
    return false;
  if (user.place >= replacement.begin) return sees_(user.scope->file, replacement.span.file);
  // Earlier code that is copied into later code is replaced there. An equation reaches only
  // `macro_inline` code in that way.
  const Declaration* earlier = user.declaration;
  bool is_copied = replacement.kind == Replacement::Kind::Equation ? earlier->attributes.macro_inline
                                                                   : is_copied_into_callers(earlier);
  return is_copied && earlier != replacement.original && !replacement.fault &&
         !reached_from(replacement.substitute).contains(earlier);
}

// The program's definitions that `start` may come to call, under any replacement.
const std::unordered_set<const Declaration*>& Replacements::reached_from(const Declaration* start) {
  auto [entry, is_new] = reached_.try_emplace(start);
  std::unordered_set<const Declaration*>& reached = entry->second;
  for (std::vector<const Declaration*> open(is_new ? 1 : 0, start); !open.empty();) {
    const Declaration* constant = open.back();
    open.pop_back();
    if (constant == nullptr || !reached.insert(constant).second) continue;
    open.push_back(constant->attributes.implemented_by);
    if (auto replaced = by_original_.find(constant); replaced != by_original_.end()) {
      for (const Replacement& replacement : replaced->second) open.push_back(replacement.substitute);
    }
    if (!constant->span.is_users()) continue;
    any_part(constant->known_value, [&open](const Term* part) {
      if (part->is(TermKind::Const)) open.push_back(part->declaration);
      return false;
    });
  }
  return reached;
}

}  // namespace beans::elab
