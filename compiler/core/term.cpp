#include "compiler/core/term.h"

#include <deque>
#include <memory>
#include <memory_resource>

#include "compiler/core/declaration.h"
#include "compiler/support/budget.h"
#include "compiler/support/diagnostics.h"

namespace beans::core {
namespace {

struct Pool {
  std::pmr::monotonic_buffer_resource plain;  // for what needs no destructor
  std::deque<Var> vars;
  std::deque<std::string> texts;
  std::deque<std::vector<Alternative>> alternatives;
  uint32_t next_id = 0;
};

std::unique_ptr<Pool> pool = std::make_unique<Pool>();

template <typename T>
T* allocate(size_t count = 1) {
  return std::pmr::polymorphic_allocator<T>(&pool->plain).allocate(count);
}

void absorb(Term* term, const Term* part) {
  if (part == nullptr) return;
  term->has_meta |= part->has_meta;
  term->var_mask |= part->var_mask;
}

void absorb(Term* term, const Var* var) {
  absorb(term, var->type);
  absorb(term, var->default_value);
}

void absorb(Term* term, const Pattern& pattern) {
  absorb(term, pattern.type);
  for (const Pattern& part : pattern.parts) absorb(term, part);
}

Term* make(TermKind kind, Span span = {}, const Term* head = nullptr, const Term* body = nullptr) {
  budget::spend(budget::kMaking);
  Term* term = new (allocate<Term>()) Term;
  term->kind = kind;
  term->span = span;
  term->head = head;
  term->body = body;
  absorb(term, head);
  absorb(term, body);
  return term;
}

void set_items(Term* term, std::span<const Term* const> first, std::span<const Term* const> second = {}) {
  size_t count = first.size() + second.size();
  budget::spend(static_cast<int64_t>(count));
  const Term** items = allocate<const Term*>(count);
  std::copy(second.begin(), second.end(), std::copy(first.begin(), first.end(), items));
  term->items = {items, count};
  for (const Term* item : term->items) absorb(term, item);
}

const Term* make_binder(TermKind kind, Var* var, const Term* value, const Term* body, Span span) {
  Term* term = make(kind, span, value, body);
  term->var = var;
  absorb(term, var);
  return term;
}

}  // namespace

Var* make_var(std::string name, const Term* type, BinderStyle style) {
  Var* var = &pool->vars.emplace_back();
  var->name = std::move(name);
  var->type = type;
  var->style = style;
  var->id = pool->next_id++;
  Term* term = make(TermKind::Var);
  term->var = var;
  term->var_mask = mask_of(var);
  var->term = term;
  return var;
}

uint32_t next_id() { return pool->next_id; }

const Term* type_sort() {
  static const Term sort{.kind = TermKind::Type};
  return &sort;
}

const Term* prop_sort() {
  static const Term sort{.kind = TermKind::Prop};
  return &sort;
}

const Term* make_meta(const Term* type) {
  Term* term = make(TermKind::Meta);
  term->meta = new (allocate<Meta>()) Meta{.type = type, .id = pool->next_id++};
  term->has_meta = true;
  return term;
}

const Term* make_const(const Declaration* declaration) {
  if (declaration->term != nullptr) return declaration->term;
  Term* term = make(TermKind::Const);
  term->declaration = declaration;
  return term;
}

const Term* make_app(const Term* head, std::span<const Term* const> arguments, Span span) {
  if (arguments.empty()) return head;
  Term* term = make(TermKind::App, span.file != nullptr ? span : head->span, head_of(head));
  set_items(term, arguments_of(head), arguments);
  return term;
}

const Term* make_app(const Term* head, std::initializer_list<const Term*> arguments, Span span) {
  return make_app(head, std::span(arguments.begin(), arguments.size()), span);
}

const Term* make_lambda(Var* var, const Term* body, Span span) {
  return make_binder(TermKind::Lambda, var, nullptr, body, span);
}

const Term* make_lambda(const Vars& vars, const Term* body, Span span) {
  for (auto var = vars.rbegin(); var != vars.rend(); ++var) body = make_lambda(*var, body, span);
  return body;
}

const Term* make_pi(Var* var, const Term* body) { return make_binder(TermKind::Pi, var, nullptr, body, {}); }

const Term* make_pi(const Vars& vars, const Term* body) {
  for (auto var = vars.rbegin(); var != vars.rend(); ++var) body = make_pi(*var, body);
  return body;
}

const Term* make_arrow(const Term* from, const Term* to) { return make_pi(make_var("_", from), to); }

const Term* make_let(Var* var, const Term* value, const Term* body, Span span) {
  return make_binder(TermKind::Let, var, value, body, span);
}

const Term* make_let_rec(const Vars& vars, const Terms& values, const Term* body, Span span) {
  Term* term = make(TermKind::LetRec, span, nullptr, body);
  set_items(term, terms_of(vars), values);
  for (const Var* var : vars) absorb(term, var);
  return term;
}

const Term* make_proj(const Declaration* structure, uint32_t index, const Term* value) {
  Term* term = make(TermKind::Proj, {}, value);
  term->declaration = structure;
  term->index = index;
  return term;
}

const Term* make_match(const Terms& discriminants, std::vector<Alternative> alternatives, const Term* type,
                       Span span) {
  Term* term = make(TermKind::Match, span, type);
  set_items(term, discriminants);
  for (const Alternative& alternative : alternatives) {
    absorb(term, alternative.body);
    for (const Pattern& pattern : alternative.patterns) absorb(term, pattern);
  }
  term->alternatives = &pool->alternatives.emplace_back(std::move(alternatives));
  return term;
}

const Term* make_literal(TermKind kind, std::string text, Span span) {
  Term* term = make(kind, span);
  term->text = &pool->texts.emplace_back(std::move(text));
  return term;
}

const Term* make_char(uint32_t code_point) {
  Term* term = make(TermKind::CharLit);
  term->index = code_point;
  return term;
}

const Term* make_sequence(TermKind kind, const Term* element_type, const Terms& items, Span span) {
  Term* term = make(kind, span, element_type);
  set_items(term, items);
  return term;
}

const Term* make_erased(const Term* proposition) { return make(TermKind::Erased, {}, proposition); }

const Term* make_sorry(const Term* type, Span span) { return make(TermKind::Sorry, span, type); }

Terms terms_of(const Vars& vars) {
  Terms terms;
  terms.reserve(vars.size());
  for (const Var* var : vars) terms.push_back(var->term);
  return terms;
}

void release_terms() { pool = std::make_unique<Pool>(); }

const Declaration* Prelude::get(std::string_view name) {
  const Declaration* declaration = find(name);
  if (declaration == nullptr) throw CompileError({}, "the prelude lacks '" + std::string(name) + "'");
  return declaration;
}

}  // namespace beans::core
