// The token table, the scopes of notations, and their expansion.
#include "compiler/syntax/notations.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/syntax/dotted_names.h"
#include "compiler/syntax/lexer.h"

namespace beans::syntax {
namespace {

// Separated by spaces. Infix operators come from their own table.
constexpr std::string_view kBuiltInSymbols =
    "add_decl_doc deprecated_module recommended_spelling "
    "abbrev assert! at attribute axiom bif break by calc catch class coinductive continue dbg_trace "
    "debug_assert! decl_name% declare_syntax_cat decreasing_by def deriving do elab elab_rules else end "
    "example export "
    "extends f! finally for from fun generalizing grind_pattern have hiding if import in include include_str "
    "inductive "
    "infix infixl infixr initialize instance let local macro macro_rules match matches meta mut mutual "
    "namespace nat_lit nofun nomatch noncomputable nonrec notation omit opaque open panic! partial "
    "partial_fixpoint postfix prefix println! private Prop protected public renaming repeat return run_cmd "
    "s! "
    "scoped seal section set_option show simproc sorry Sort structure suffices syntax "
    "termination_by then theorem try Type type_of% unif_hint universe unless unreachable! unsafe unseal "
    "until "
    "variable where while with "
    "_ ( ) [ ] ]' { } ⟨ ⟩ ⦃ ⦄ ‹ › #[ #v[ @[ .( .{ , ; : := => ← | |>. . .. · @ @& ? ! ¬ ~~~ ↑ ⁻¹ ∅ // # ` "
    "<;> "
    "∀ ∃ Σ Σ' ...* <...* *... *...= *...*";

constexpr std::pair<std::string_view, std::string_view> kOtherSpellings[] = {
    {"->", "→"},         {"<-", "←"},
    {"λ", "fun"},        {"↦", "=>"},
    {"forall", "∀"},     {"exists", "∃"},
    {"letI", "let"},     {"haveI", "have"},
    {"⇑", "↑"},          {"↥", "↑"},
    {"let_fun", "have"}, {"termination_by?", "termination_by"},
    {"*...<", "*..."},   {"builtin_initialize", "initialize"}};

// Gives what a notation's meaning binds names that no argument can hold, and ties its other
// identifiers to the place of the declaration.
class Hygiene {
 public:
  Hygiene(Arena& arena, const Notation& notation) : arena_(arena), notation_(notation) {
    for (const Notation::Part& part : notation.parts) {
      if (!part.is_token) names_.emplace(part.text, part.text);
    }
  }

  const Node* apply(const Node* node) {
    if (node == nullptr) return nullptr;
    if (node->is(Kind::Alternative)) bind_patterns((*node)[0]);
    if (node->is(Kind::DoLet) || node->is(Kind::DoFor)) bind_patterns((*node)[0]);
    Node* copy = arena_.make(node->kind, node->span);
    *copy = *node;
    if (binds_its_text(node->kind) && !node->text.empty() && node->text != "_") copy->text = bind(node->text);
    if (node->is(Kind::Ident) && node->origin == nullptr) {
      const size_t dot = std::min(node->text.find('.'), node->text.size());
      const auto bound = names_.find(node->text.substr(0, dot));
      if (bound == names_.end()) {
        copy->origin = notation_.command;
      } else {
        copy->text.replace(0, dot, bound->second);
      }
    }
    for (const Node*& kid : copy->kids) kid = apply(kid);
    return copy;
  }

  static bool binds_its_text(Kind kind) {
    return kind == Kind::Binder || kind == Kind::Definition || kind == Kind::DoBind ||
           kind == Kind::DoCatch || kind == Kind::If || kind == Kind::DoIf || kind == Kind::DoFor ||
           kind == Kind::Discriminant || kind == Kind::NamedPattern;
  }

 private:
  const std::string& bind(const std::string& name) {
    return names_.try_emplace(name, arena_.fresh_name(name)).first->second;
  }

  void bind_patterns(const Node* patterns) {
    for (const Node* variable : pattern_variables(patterns)) {
      if (variable->text != "none" && variable->text != "true" && variable->text != "false")
        bind(variable->text);
    }
  }

  Arena& arena_;
  const Notation& notation_;
  std::unordered_map<std::string, std::string> names_;
};

// Copies a notation's meaning to the place of a use.
struct Substitution {
  const Node* apply(const Node* node) {
    if (node == nullptr) return nullptr;
    const Builder make(arena, span);
    const std::string_view text = node->text;
    const size_t dot = text.find('.');
    const auto argument = node->origin == nullptr ? arguments.find(text.substr(0, dot)) : arguments.end();
    if (node->is(Kind::Ident) && argument != arguments.end()) {
      return dot == std::string_view::npos ? argument->second
                                           : make.project(argument->second, text.substr(dot + 1));
    }
    Node* copy = make.node(node->kind);
    *copy = *node;
    copy->span = span;
    if (Hygiene::binds_its_text(node->kind) && argument != arguments.end()) {
      copy->text = argument->second->is(Kind::Ident) ? argument->second->text : "_";
    }
    for (const Node*& kid : copy->kids) kid = apply(kid);
    return copy;
  }

  Arena& arena;
  Span span;
  std::unordered_map<std::string_view, const Node*> arguments;
};

}  // namespace

bool Notation::has_shape_of(const Notation& other) const {
  return std::equal(parts.begin(), parts.end(), other.parts.begin(), other.parts.end(),
                    [](const Part& a, const Part& b) {
                      return a.is_token == b.is_token && (!a.is_token || a.text == b.text);
                    });
}

bool Symbol::active() const {
  return built_in || is_reserved ||
         std::any_of(users.begin(), users.end(), [](const Notation* user) { return user->active; });
}

Notations::Notations() : scopes_(1) {
  for (std::string_view rest = kBuiltInSymbols; !rest.empty();) {
    const size_t length = std::min(rest.find(' '), rest.size());
    intern(rest.substr(0, length));
    rest.remove_prefix(std::min(length + 1, rest.size()));
  }
  for (const Operator& infix : infix_operators()) intern(infix.token).infix = &infix;
  for (const auto& [spelling, text] : kOtherSpellings) {
    Symbol& symbol = intern(spelling);
    symbol.text = text;
    symbol.infix = intern(text).infix;
  }
  for (Symbol& symbol : symbols_) symbol.built_in = true;
}

Symbol& Notations::intern(std::string_view spelling) {
  if (const auto known = by_spelling_.find(spelling); known != by_spelling_.end()) return *known->second;
  Symbol& symbol = symbols_.emplace_back();
  symbol.spelling = spelling;
  symbol.text = symbol.spelling;
  by_spelling_.emplace(symbol.spelling, &symbol);
  if (identifier_length(spelling) != spelling.size()) {
    auto& bucket = by_first_byte_[static_cast<unsigned char>(spelling.front())];
    const auto shorter = [&](const Symbol* other) { return other->spelling.size() < spelling.size(); };
    bucket.insert(std::find_if(bucket.begin(), bucket.end(), shorter), &symbol);
  }
  return symbol;
}

const Symbol* Notations::keyword(std::string_view word) const {
  const auto found = by_spelling_.find(word);
  return found != by_spelling_.end() && found->second->active() ? found->second : nullptr;
}

const Symbol* Notations::punctuation(std::string_view text) const {
  for (const Symbol* symbol : by_first_byte_[static_cast<unsigned char>(text.front())]) {
    if (text.starts_with(symbol->spelling) && symbol->active()) return symbol;
  }
  return nullptr;
}

void Notations::declare(Arena& arena, Notation notation) {
  if (options().hygiene) notation.meaning = Hygiene(arena, notation).apply(notation.meaning);
  notation.home = current_namespace();
  Notation& stored = notations_.emplace_back(std::move(notation));
  intern(stored.parts[stored.follows_term() ? 1 : 0].text).notations.push_back(&stored);
  for (Notation::Part& part : stored.parts) {
    if (!part.is_token) continue;
    Symbol& symbol = intern(part.text);
    symbol.users.push_back(&stored);
    part.text = symbol.text;
  }
  if (stored.reach == Reach::Local) scopes_.back().locals.push_back(&stored);
}

bool Notations::define(Arena& arena, const Node* use, const Node* meaning) {
  if (!use->is(Kind::Notation) || !std::all_of(use->kids.begin(), use->kids.end(), is_simple_name))
    return false;
  Notation& notation = *std::find_if(notations_.begin(), notations_.end(),
                                     [use](const Notation& other) { return other.command == use->origin; });
  auto variable = use->kids.begin();
  for (Notation::Part& part : notation.parts) {
    if (!part.is_token) part.text = (*variable++)->text;
  }
  notation.meaning = options().hygiene ? Hygiene(arena, notation).apply(meaning) : meaning;
  return true;
}

const Node* Notations::expand(Arena& arena, const Notation& notation, const Nodes& arguments, Span span) {
  if (notation.meaning == nullptr) {
    Node* use = arena.make(Kind::Notation, span, "", arguments);
    use->origin = notation.command;
    return use;
  }
  Substitution substitution{arena, span};
  auto argument = arguments.begin();
  for (const Notation::Part& part : notation.parts) {
    if (!part.is_token) substitution.arguments.emplace(part.text, *argument++);
  }
  return substitution.apply(notation.meaning);
}

bool Notations::reserve(std::string_view word) {
  Symbol& symbol = intern(word);
  symbol.is_reserved = symbol.is_reserved || !symbol.active();
  return symbol.is_reserved;
}

bool Notations::is_reserved(std::string_view word) const {
  const auto symbol = by_spelling_.find(word);
  return categories_.contains(word) || (symbol != by_spelling_.end() && symbol->second->is_reserved);
}

void Notations::hide_unless(const std::function<bool(const SourceFile*)>& sees) {
  for (Notation& notation : notations_) notation.is_imported = sees(notation.command->span.file);
}

void Notations::start_file() {
  scopes_.assign(1, {});
  refresh();
}

void Notations::enter(std::string_view name, bool is_namespace) {
  while (true) {
    const size_t dot = name.find('.');
    scopes_.push_back(
        {is_namespace ? qualify(current_namespace(), name.substr(0, dot)) : current_namespace(), options()});
    if (dot == std::string_view::npos) break;
    name.remove_prefix(dot + 1);
  }
  refresh();
}

void Notations::leave(std::string_view name) {
  const size_t count = std::count(name.begin(), name.end(), '.') + 1;
  scopes_.resize(scopes_.size() - std::min(count, scopes_.size() - 1));
  refresh();
}

void Notations::open(std::string_view name) {
  // The name may be relative to any enclosing or open namespace. Only those that are home to a
  // notation, or enclose such a home, matter here.
  std::vector<std::string> candidates{std::string(name)};
  for (std::string_view outer = current_namespace(); !outer.empty(); outer = prefix_of(outer)) {
    candidates.push_back(qualify(outer, name));
  }
  for (const Scope& scope : scopes_) {
    for (const std::string& opened : scope.opened) candidates.push_back(qualify(opened, name));
  }
  std::vector<std::string>& opened = scopes_.back().opened;
  for (const std::string& candidate : candidates) {
    const auto lies_within = [&](const Notation& notation) { return notation.home.starts_with(candidate); };
    const bool matters = candidate == name || std::any_of(notations_.begin(), notations_.end(), lies_within);
    if (matters && std::find(opened.begin(), opened.end(), candidate) == opened.end())
      opened.push_back(candidate);
  }
  refresh();
}

void Notations::refresh() {
  if (notations_.empty()) return;
  std::unordered_set<std::string_view> visible;
  std::unordered_set<const Notation*> locals;
  for (const Scope& scope : scopes_) {
    visible.insert(scope.name_space);
    visible.insert(scope.opened.begin(), scope.opened.end());
    locals.insert(scope.locals.begin(), scope.locals.end());
  }
  for (Notation& notation : notations_) {
    notation.active = notation.is_imported;
    if (notation.reach == Reach::Scoped) notation.active &= visible.contains(notation.home);
    if (notation.reach == Reach::Local) notation.active = locals.contains(&notation);
  }
}

}  // namespace beans::syntax
