// Finds the values that a match leaves out, as the paths of its decision tree that fail.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/core/decision_tree.h"
#include "compiler/core/declaration.h"
#include "compiler/core/reduce.h"

namespace beans::core {
namespace {

constexpr size_t kMostCases = 12;
constexpr int kEmptinessDepth = 3;

// The types of the constructor's fields within `type`; null where they are not known.
Terms field_types(const Declaration* constructor, const Term* type) {
  Terms types(constructor->field_count);
  if (type == nullptr || constant_of(type = whnf(type)) != constructor->owner) return types;
  const Term* rest =
      instantiate_pi(constructor->type, arguments_of(type).first(constructor->owner->parameter_count));
  for (size_t i = 0; i < types.size() && rest != nullptr && resolve(rest)->is(TermKind::Pi); ++i) {
    types[i] = resolve(rest)->var->type;
    rest = resolve(rest)->body;
  }
  return types;
}

bool is_empty(const Term* type, int depth = kEmptinessDepth) {
  if (type == nullptr || depth == 0) return false;
  const Declaration* head = constant_of(whnf(type));
  if (head == nullptr) return false;
  if (head->name == "False") return true;
  if (head->kind != DeclarationKind::Inductive) return false;
  return std::all_of(head->constructors.begin(), head->constructors.end(),
                     [&](const Declaration* constructor) {
                       Terms fields = field_types(constructor, type);
                       return std::any_of(fields.begin(), fields.end(),
                                          [&](const Term* field) { return is_empty(field, depth - 1); });
                     });
}

std::string parenthesised(const std::string& text) {
  bool is_atom = text.find(' ') == std::string::npos || text[0] == '[' || text[0] == '#' || text[0] == '"';
  return is_atom ? text : "(" + text + ")";
}

class CaseFinder {
 public:
  CaseFinder(const Term* match, uint32_t place_count)
      : root_count_(match->items.size()), known_(place_count) {
    for (Place place = 0; place < root_count_; ++place) {
      const Term* discriminant = resolve(match->items[place]);
      if (!match->alternatives->empty()) {
        known_[place].type = match->alternatives->front().patterns[place].type;
      } else if (discriminant->is(TermKind::Var)) {
        known_[place].type = discriminant->var->type;
      }
    }
  }

  std::vector<std::string> find(const Decision& root) && {
    for (Place place = 0; place < root_count_; ++place) {
      if (known_[place].type == nullptr || is_empty(known_[place].type)) return {};
    }
    walk(root);
    return std::move(cases_);
  }

 private:
  // What the current path knows of a place.
  struct Knowledge {
    const Term* type = nullptr;
    Decision::Kind kind = Decision::Kind::Fail;
    const Branch* branch = nullptr;
  };

  void walk(const Decision& node) {
    if (cases_.size() >= kMostCases || node.kind == Decision::Kind::Accept) return;
    if (node.kind == Decision::Kind::Fail) return record();
    for (const Branch& branch : node.branches) enter(node, branch, *branch.next);
    if (node.at_least != nullptr) enter(node, *node.at_least, *node.at_least->next);
    if (node.otherwise == nullptr) return;
    if (node.kind == Decision::Kind::Constructor) return walk_other_constructors(node);
    if (node.at_least == nullptr) return walk(*node.otherwise);
    std::set<std::string> listed;
    for (const Branch& branch : node.branches) listed.insert(branch.text);
    size_t number = 0;
    while (listed.contains(std::to_string(number))) ++number;
    enter(node, {.text = std::to_string(number)}, *node.otherwise);
  }

  void walk_other_constructors(const Decision& node) {
    std::set<const Declaration*> listed;
    for (const Branch& branch : node.branches) listed.insert(branch.constructor);
    for (const Declaration* constructor : node.branches[0].constructor->owner->constructors) {
      if (listed.contains(constructor)) continue;
      // One possible constructor shows whether the rest of the tree has anything to report.
      size_t before = cases_.size();
      if (enter(node, {.constructor = constructor}, *node.otherwise) && cases_.size() == before) return;
    }
  }

  // Whether a value can take the branch.
  bool enter(const Decision& node, const Branch& branch, const Decision& next) {
    Knowledge& place = known_[node.place];
    if (branch.constructor != nullptr) {
      Terms types = field_types(branch.constructor, place.type);
      if (std::any_of(types.begin(), types.end(), [](const Term* type) { return is_empty(type); }))
        return false;
      for (size_t i = 0; i < branch.parts.size(); ++i) known_[branch.parts[i]].type = types[i];
    }
    place.kind = node.kind;
    place.branch = &branch;
    walk(next);
    place.branch = nullptr;
    return true;
  }

  void record() {
    std::string text;
    for (Place place = 0; place < root_count_; ++place) text += (place > 0 ? ", " : "") + show(place);
    if (std::find(cases_.begin(), cases_.end(), text) == cases_.end()) cases_.push_back(text);
  }

  std::string show(Place place) const {
    const auto& [type, kind, branch] = known_[place];
    if (branch == nullptr) return "_";
    std::vector<std::string> parts;
    for (Place part : branch->parts) parts.push_back(show(part));
    if (kind == Decision::Kind::Constructor) return show_constructor(*branch->constructor, std::move(parts));
    if (kind == Decision::Kind::String) return fmt::format("{:?}", branch->text);
    if (kind == Decision::Kind::Number) {
      if (!parts.empty()) return fmt::format("{} + {}", parts[0], branch->text);
      const Declaration* head = type != nullptr ? constant_of(whnf(type)) : nullptr;
      return head != nullptr && head->name == "Char" ? "Char.ofNat " + branch->text : branch->text;
    }
    std::string elements;
    for (const std::string& part : parts) elements += (elements.empty() ? "" : ", ") + part;
    return "#[" + elements + "]";
  }

  static std::string show_constructor(const Declaration& constructor, std::vector<std::string> parts) {
    parts.resize(constructor.field_count, "_");
    const std::string& name = constructor.name;
    if (name == "List.nil") return "[]";
    if (name == "List.cons") return fmt::format("{} :: {}", parenthesised(parts[0]), parts[1]);
    if (name == "Prod.mk") return fmt::format("({}, {})", parts[0], parts[1]);
    bool is_exported = constructor.owner->name == "Option" || constructor.owner->name == "Bool";
    std::string text = is_exported ? name.substr(name.find('.') + 1) : name;
    for (const std::string& part : parts) text += " " + parenthesised(part);
    return text;
  }

  Place root_count_;
  std::vector<Knowledge> known_;
  std::vector<std::string> cases_;
};

}  // namespace

std::vector<std::string> missing_cases(const Term* match) {
  DecisionTrees trees = compile_match(match);
  if (trees.attempts.size() > 1) return {};
  return CaseFinder(match, trees.place_count).find(*trees.attempts[0]);
}

}  // namespace beans::core
