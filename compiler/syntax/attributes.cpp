// Modifiers, attributes and options. settings.cpp says which there are.
#include <algorithm>
#include <optional>

#include "compiler/syntax/grammar.h"

namespace beans::syntax {
namespace {

constexpr std::string_view kModifierKeywords[] = {"private", "protected", "public", "meta",  "noncomputable",
                                                  "partial", "unsafe",    "nonrec", "local", "scoped"};

// A comment that acts as `@[implemented_by NAME]`. Lean would reject the attribute if only beans has NAME.
constexpr std::string_view kImplementedBy = "implemented-by ";

// The `-- beans:` comment in `gap`, if any. A misspelt one must not pass for a promise that is checked.
std::optional<Span> find_promise(Span gap) {
  const std::string_view text = std::string_view(gap.file->text()).substr(0, gap.end);
  const size_t begin = std::min(text.find("-- beans:", gap.begin), text.find("--beans:", gap.begin));
  if (begin == std::string_view::npos) return std::nullopt;
  const std::string_view line = text.substr(begin, text.find('\n', begin) - begin);
  const Span comment{gap.file, static_cast<uint32_t>(begin), static_cast<uint32_t>(begin + line.size())};
  if (line.find("in-place") == std::string_view::npos && line.find(kImplementedBy) == std::string_view::npos)
    throw CompileError(
        comment,
        "unknown `beans:` comment; there are `-- beans: in-place` and `-- beans: implemented-by NAME`");
  return comment;
}

}  // namespace

Nodes Grammar::modifiers() {
  const uint32_t gap = token_.previous_end;
  Nodes result;
  while (true) {
    if (accept("@[")) {
      attributes(result);
    } else if (std::ranges::count(kModifierKeywords, token_.text) > 0) {
      result.push_back(Builder(arena_, here()).named(Kind::Modifier, std::string(token_.text)));
      advance();
    } else {
      break;
    }
  }
  if (const std::optional<Span> promise = find_promise({&file_, gap, token_.begin})) {
    const std::string_view line =
        std::string_view(file_.text()).substr(promise->begin, promise->end - promise->begin);
    if (const size_t start = line.find(kImplementedBy); start != std::string_view::npos) {
      const std::string_view name = line.substr(start + kImplementedBy.size());
      const Builder make(arena_, *promise);
      result.push_back(make.named(Kind::Modifier, "implemented_by",
                                  {make.ident(std::string(name.substr(0, identifier_length(name))))}));
      return result;
    }
    if (!at("def") && !at("abbrev"))
      throw CompileError(*promise,
                         "`-- beans: in-place` belongs above a `def`, whose local functions it covers");
    result.push_back(arena_.make(Kind::Modifier, *promise, "in_place"));
  }
  return result;
}

Reach Grammar::reach_of(const Nodes& modifiers) {
  for (const Node* modifier : modifiers) {
    if (modifier->text == "local") return Reach::Local;
    if (modifier->text == "scoped") return Reach::Scoped;
  }
  return Reach::Global;
}

// After the opening bracket.
void Grammar::attributes(Nodes& modifiers) {
  do {
    const Node* mark = attribute();
    try {
      admit_setting(Setting::Attribute, std::string_view(mark->text).substr(mark->text[0] == '-' ? 1 : 0),
                    mark->span);
      modifiers.push_back(mark);
    } catch (const CompileError& error) {
      diagnostics_.report(error);
    }
  } while (accept(","));
  expect("]");
}

// Of its arguments only names and literals are kept.
const Node* Grammar::attribute() {
  const Reach reach = accept("local") ? Reach::Local : accept("scoped") ? Reach::Scoped : Reach::Global;
  const Builder make(arena_, here());
  const std::string sign = accept("-") ? "-" : "";
  Node* result = make.named(Kind::Modifier, sign + raw_name());
  result->number = static_cast<int64_t>(reach);
  const bool takes_priority = result->text == "instance" || result->text == "default_instance";
  while (!at(",") && !at("]") && !at_command(0)) {
    if (takes_priority) {
      result->kids.push_back(priority());
    } else if (at(Type::Name)) {
      result->kids.push_back(identifier());
    } else if (at(Type::String) || at(Type::Natural)) {
      result->kids.push_back(literal());
    } else {
      token_ = after_group(token_);
    }
  }
  return result;
}

const Node* Grammar::priority() {
  constexpr std::pair<std::string_view, int> levels[] = {
      {"low", 100}, {"mid", 500}, {"default", 1000}, {"high", 10000}};
  const Builder make(arena_, here());
  return make.natural(level_sum(levels, "a priority"));
}

const Node* Grammar::attribute_command() {
  const uint32_t begin = token_.begin;
  advance();
  expect("[");
  Nodes marks;
  attributes(marks);
  Nodes kids{from(begin).group(std::move(marks))};
  while (at(Type::Name) && indented()) kids.push_back(identifier());
  const Node* result = from(begin).node(Kind::Attribute, std::move(kids));
  return at("in") ? scoped_to_next(result) : result;
}

// At `set_option`. Gives the options as it leaves them.
Options Grammar::changed_options() {
  advance();
  const uint32_t begin = token_.begin;
  const std::string option = raw_name();
  Options options = notations_.options();
  try {
    admit_setting(Setting::Option, option, span_from(begin));
  } catch (const CompileError& error) {
    diagnostics_.report(error);
  }
  const bool is_truth_value = at_word("true") || at_word("false");
  if (bool Options::*field = honoured_option(option)) {
    if (!is_truth_value) expected("'true' or 'false'");
    options.*field = at_word("true");
  } else if (!is_truth_value && !at(Type::Natural) && !at(Type::String)) {
    expected("the option's value");
  }
  advance();
  return options;
}

const Node* Grammar::option_command() {
  const Options options = changed_options();
  std::optional<TemporaryScope> scope;
  if (accept("in")) scope.emplace(notations_);
  notations_.options() = options;
  return scope ? command() : nullptr;
}

// After a theorem's name: its statement if that is `@f = @g`, which `csimp` may come to need; else null.
const Node* Grammar::equation_of_constants() {
  if (!accept(":")) return nullptr;
  Nodes names;
  bool is_infix = false;
  while (!at(":=")) {
    if (at(Type::Name) && names.size() < 3) {
      names.push_back(identifier());
    } else if (at(".{")) {
      token_ = after_group(token_);  // universe levels
    } else if (names.size() == 1 && accept("=")) {
      is_infix = true;
    } else if (!accept("@") && !accept("(") && !accept(")")) {
      return nullptr;
    }
  }
  if (names.size() != (is_infix ? 2 : 3) || (!is_infix && names[0]->text != "Eq")) return nullptr;
  return from(names[0]->span.begin).named(Kind::Relation, "Eq", {names.end() - 2, names.end()});
}

}  // namespace beans::syntax
