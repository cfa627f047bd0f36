// What the partial evaluator knows of a term: a static tree whose leaves are run-time variables.
#include "compiler/lower/value.h"

#include <algorithm>
#include <utility>

namespace beans::lower {
namespace {

constexpr size_t kLongestDescription = 100;

void describe(const Value* type, bool is_argument, std::string& text) {
  if (text.size() > kLongestDescription) {
    if (!text.ends_with("...")) text += "...";
    return;
  }
  if (type->is(ValueKind::TypeFunction)) return describe(type->parts[0], is_argument, text);
  if (!type->is(ValueKind::Named) && !type->is(ValueKind::Arrow)) {
    text += type->is(ValueKind::Sort) ? "Type" : "_";
    return;
  }
  Values shown = type->parts;
  if (type->is(ValueKind::Named))
    std::erase_if(shown, [](const Value* part) { return part->is(ValueKind::Erased); });
  bool needs_parentheses = is_argument && !shown.empty();
  if (needs_parentheses) text += '(';
  if (type->is(ValueKind::Arrow)) {
    describe(shown[0], shown[0]->is(ValueKind::Arrow), text);
    text += " -> ";
    describe(shown[1], false, text);
  } else {
    text += type->declaration->name;
    for (const Value* part : shown) describe(part, true, text += ' ');
  }
  if (needs_parentheses) text += ')';
}

}  // namespace

size_t ValueTable::Hash::operator()(const Value& value) const {
  size_t hash = value.text.empty() ? 0 : std::hash<std::string>()(value.text);
  auto mix = [&](size_t word) { hash = (hash ^ word ^ (hash >> 29)) * 0x9E3779B97F4A7C15; };
  mix(static_cast<size_t>(value.kind));
  mix(reinterpret_cast<size_t>(value.term));
  mix(reinterpret_cast<size_t>(value.declaration));
  mix(value.index);
  mix(value.type.index);
  mix(value.bits);
  for (const Value* part : value.parts) mix(reinterpret_cast<size_t>(part));
  return hash;
}

const Value* ValueTable::intern(Value value) {
  value.open = value.is(ValueKind::Dynamic);
  value.depth = 0;
  for (const Value* part : value.parts) {
    value.open = value.open || part->open;
    value.depth = std::max(value.depth, part->depth + 1);
  }
  return &*values_.insert(std::move(value)).first;
}

const Value* ValueTable::dynamic(ir::VarId var, ir::TypeId type) {
  return intern({.kind = ValueKind::Dynamic, .index = var.index, .type = type});
}

const Value* ValueTable::scalar(ir::TypeId type, uint64_t bits) {
  return intern({.kind = ValueKind::Literal, .type = type, .bits = bits});
}

const Value* ValueTable::spelt(ir::TypeId type, std::string text) {
  return intern({.kind = ValueKind::Literal, .type = type, .text = std::move(text)});
}

const Value* ValueTable::constant(const core::Declaration* declaration) {
  return intern({.kind = ValueKind::Constant, .declaration = declaration});
}

const Value* ValueTable::applied(const Value* head, const Values& arguments) {
  if (arguments.empty()) return head;
  Value value{.kind = ValueKind::Applied, .parts = {head}};
  value.parts.insert(value.parts.end(), arguments.begin(), arguments.end());
  return intern(std::move(value));
}

const Value* ValueTable::replace_leaves(const Value* value, Replacements& done,
                                        const std::function<const Value*(const Value*)>& replacement) {
  if (!value->open) return value;
  if (auto known = done.find(value); known != done.end()) return known->second;
  if (value->is(ValueKind::Dynamic)) return done[value] = replacement(value);
  Value copy = *value;
  for (const Value*& part : copy.parts) part = replace_leaves(part, done, replacement);
  return done[value] = intern(std::move(copy));
}

std::pair<const Value*, Values> split_call(const Value* value) {
  if (!value->is(ValueKind::Applied)) return {value, {}};
  return {value->parts[0], {value->parts.begin() + 1, value->parts.end()}};
}

const void* code_of(const Value* function) {
  if (function->is(ValueKind::Applied)) return code_of(function->parts[0]);
  if (function->is(ValueKind::Constant)) return function->declaration;
  return function->is(ValueKind::Recursive) ? function->term->items[function->index] : function->term;
}

std::string describe_type(const Value* type) {
  std::string text;
  describe(type, false, text);
  return text;
}

}  // namespace beans::lower
