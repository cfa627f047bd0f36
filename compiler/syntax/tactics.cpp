// The tactic blocks that may stand for data: those that lead straight to a term, and those that show
// their case to be impossible. Both are looked at after they have been skipped.
#include <algorithm>
#include <initializer_list>

#include "compiler/syntax/grammar.h"

namespace beans::syntax {
namespace {

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

}  // namespace

// Null if the block from `first` to here is not one of those.
const Node* Grammar::term_of_tactics(const Token& first) {
  if (context_.in_proof) return nullptr;
  const Token end = std::exchange(token_, first);
  Nodes placeholders = std::exchange(placeholders_, {});
  const Nested nested(*this);
  set_column();
  context_.in_proof = true;
  forbid_actions("a proof");
  const Node* value = nullptr;
  try {
    value = tactics(end.begin);
  } catch (const CompileError&) {
    value = nullptr;  // proofs may use notation that we do not know
  }
  if (!placeholders_.empty()) value = nullptr;
  token_ = end;
  placeholders_ = std::move(placeholders);
  return value;
}

const Node* Grammar::tactics(uint32_t end) {
  const Nested nested(*this);
  deepen();
  accept(";");
  if (token_.begin >= end) return nullptr;
  const Builder make(arena_, here());
  const std::string_view tactic = lexer_.spelling(token_);
  advance();
  if (tactic == "exact" || tactic == "refine") {
    // What follows `refine` fills its holes, which is right to leave out only if they are proofs.
    const Node* value = term();
    return token_.begin == end || (tactic == "refine" && token_.begin < end) ? value : nullptr;
  }
  if (tactic == "intro" || tactic == "intros") {
    Nodes variables = binders();
    const Node* body = variables.empty() ? nullptr : tactics(end);
    return body == nullptr ? nullptr : make.fun(std::move(variables), body);
  }
  if (tactic == "let" || tactic == "have") {
    Node* let = make.node(Kind::Let, {local_definition(tactic == "have")});
    let->number = tactic == "have" ? 1 : 0;
    let->kids.push_back(tactics(end));
    return let->kids.back() == nullptr ? nullptr : let;
  }
  if (!is_any_of(tactic, {"unfold", "simp", "dsimp", "rw", "subst", "show", "change"})) return nullptr;
  // These only restate the goal.
  while (token_.begin < end && !at(";") && !at("<;>") && (indented() || !token_.starts_line))
    token_ = after_group(token_);
  return tactics(end);
}

// Whether the block from `token` to here has a tactic that finds contradictions, and none that builds data.
bool Grammar::only_refutes(Token token) {
  if (lexer_.spelling(token) == "exfalso") return true;
  bool refutes = false;
  for (; token.begin < token_.begin; token = after_group(token)) {
    const std::string_view word = lexer_.spelling(token);
    if (is_any_of(word, {"exact", "refine", "apply", "constructor", "assumption", "exists", "left", "right",
                         "simpa", "rwa", "trivial", "decide", "infer_instance", "(", "{"}))
      return false;
    refutes = refutes || is_any_of(word, {"contradiction", "omega", "lia", "grind", "simp", "simp_all",
                                          "cases", "nomatch"});
  }
  return refutes;
}

}  // namespace beans::syntax
