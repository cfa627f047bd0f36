// Declarations and uses of `notation`, `infix`, `prefix` and `postfix`.
#include <algorithm>
#include <utility>

#include "compiler/syntax/grammar.h"

namespace beans::syntax {

const Node* Grammar::notation_command(const Nodes& modifiers) {
  const uint32_t begin = token_.begin;
  const std::string_view keyword = token_.text;
  advance();
  Notation notation{.reach = reach_of(modifiers)};
  if (keyword != "notation" && !at(":")) expected("':' and a precedence");
  const int level = notation_level(-1);
  while (at("(")) token_ = after_group(token_);  // (name := ..) and (priority := ..)

  Nodes operands;  // that the function of an operator is applied to
  const auto add_operand = [&](int least) {
    operands.push_back(from(begin).fresh("operand"));
    notation.parts.push_back({false, operands.back()->text, least});
  };
  if (keyword == "notation") {
    while (at(Type::String) || at(Type::Name)) {
      const bool is_token = at(Type::String);
      std::string text = is_token ? notation_token() : name();
      notation.parts.push_back({is_token, std::move(text), is_token ? 0 : notation_level(0)});
    }
  } else {
    if (keyword != "prefix") add_operand(keyword == "infixl" || keyword == "postfix" ? level : level + 1);
    notation.parts.push_back({true, notation_token(), 0});
    if (keyword != "postfix") add_operand(keyword == "infixr" || keyword == "prefix" ? level : level + 1);
  }
  complete_notation(notation, level, begin);
  expect("=>");
  const Node* meaning = term();
  notation.meaning = from(begin).apply(meaning, operands);
  const Node* result = notation.command;
  notations_.declare(arena_, std::move(notation));
  return result;
}

// Once its parts are read. `level` is negative if none is written.
void Grammar::complete_notation(Notation& notation, int level, uint32_t begin) {
  const auto& parts = notation.parts;
  if (parts.empty() || (!parts[0].is_token && (parts.size() == 1 || !parts[1].is_token))) {
    throw CompileError(span_from(begin), "a notation must have a token in its first or second place");
  }
  const bool closed = parts.front().is_token && parts.back().is_token;
  notation.level = level >= 0 ? level : closed ? precedence::max : precedence::lead;
  notation.command = from(begin).node(Kind::Notation);
}

// The precedence after a colon.
int Grammar::notation_level(int absent) {
  if (!accept(":")) return absent;
  constexpr std::pair<std::string_view, int> levels[] = {{"max", precedence::max},
                                                         {"arg", precedence::argument},
                                                         {"lead", precedence::lead},
                                                         {"min", precedence::pipe},
                                                         {"min1", precedence::pipe + 1}};
  return level_sum(levels, "a precedence");
}

std::string Grammar::notation_token() {
  if (!at(Type::String)) expected("a token in quotes");
  const Node* quoted = literal();
  const size_t first = quoted->text.find_first_not_of(' ');
  if (first == std::string::npos) throw CompileError(quoted->span, "a token cannot be empty");
  return quoted->text.substr(first, quoted->text.find_last_not_of(' ') - first + 1);
}

bool Grammar::starts_notation(int level) const {
  const auto& candidates = token_.symbol->notations;
  return std::any_of(candidates.begin(), candidates.end(), [&](const Notation* notation) {
    return notation->active && !notation->follows_term() && notation->level >= level;
  });
}

// Reads a notation that starts here, or that continues `left` if that holds a term. Longer ones are
// tried first. If none fits, the token keeps its built-in meaning.
bool Grammar::use_notation(Term& left, uint32_t begin, int level) {
  const Symbol& symbol = *token_.symbol;
  if (symbol.notations.empty()) return false;
  // The longer reading wins, so a postfix operator gives way to a built-in infix one that has its operand.
  const Token here_token = std::exchange(token_, peek());
  const bool is_infix_here =
      symbol.infix != nullptr && symbol.infix->level >= level && indented() && at_term();
  token_ = here_token;
  std::vector<const Notation*> candidates;
  for (auto entry = symbol.notations.rbegin(); entry != symbol.notations.rend(); ++entry) {
    const Notation& notation = **entry;
    if (!notation.active || notation.follows_term() != (left.node != nullptr)) continue;
    if (notation.follows_term() && notation.parts.size() == 2 && is_infix_here) continue;
    if (!notation.follows_term() || (notation.level >= level && left.level >= notation.parts[0].level)) {
      candidates.push_back(&notation);
    }
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Notation* a, const Notation* b) { return a->parts.size() > b->parts.size(); });

  const Token start = token_;
  const Nodes placeholders = placeholders_;
  const size_t actions = context_.actions == nullptr ? 0 : context_.actions->size();
  for (const Notation* notation : candidates) {
    const bool last_resort = notation == candidates.back() && !symbol.built_in;
    if (!last_resort && failed_notations_.contains({start.begin, notation})) continue;
    try {
      const Nodes operands = notation_arguments(*notation, left.node);
      left = {readings(symbol, *notation, operands, begin), notation->level};
      return true;
    } catch (const CompileError&) {
      if (last_resort) throw;
      failed_notations_.emplace(start.begin, notation);
      token_ = start;
      placeholders_ = placeholders;
      if (context_.actions != nullptr) context_.actions->resize(actions);
    }
  }
  return false;
}

Nodes Grammar::notation_arguments(const Notation& notation, const Node* left) {
  const auto& parts = notation.parts;
  Nodes operands;
  if (left != nullptr) operands.push_back(left);
  for (size_t index = operands.size(); index < parts.size(); ++index) {
    if (parts[index].is_token) {
      expect(parts[index].text);
      continue;
    }
    const Nested nested(*this);
    if (index + 1 < parts.size() && parts[index + 1].is_token) context_.terminator = parts[index + 1].text;
    operands.push_back(index + 1 == parts.size() ? continuation(parts[index].level)
                                                 : term(parts[index].level));
  }
  return operands;
}

// The meanings of all notations that look like `notation`, the built-in one included.
const Node* Grammar::readings(const Symbol& symbol, const Notation& notation, const Nodes& arguments,
                              uint32_t begin) {
  Nodes meanings;
  for (auto other = symbol.notations.rbegin(); other != symbol.notations.rend(); ++other) {
    if ((*other)->active && (*other)->has_shape_of(notation)) {
      meanings.push_back(notations_.expand(arena_, **other, arguments, span_from(begin)));
    }
  }
  const bool is_infix = notation.follows_term() && notation.parts.size() == 3 && arguments.size() == 2;
  if (is_infix && symbol.infix != nullptr)
    meanings.push_back(symbol.infix->expand(from(begin), arguments[0], arguments[1]));
  return meanings.size() == 1 ? meanings[0] : from(begin).node(Kind::Choice, std::move(meanings));
}

}  // namespace beans::syntax
