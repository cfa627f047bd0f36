// Derives Inhabited. As in Lean, the default is the first constructor whose fields all have defaults,
// and one that needs nothing of the type's parameters comes before one that does.
#include <algorithm>
#include <optional>
#include <set>

#include "compiler/core/reduce.h"
#include "compiler/elab/deriving_subject.h"
#include "compiler/support/diagnostics.h"

namespace beans::elab {
namespace {

using core::Term;
using core::TermKind;
using syntax::Kind;
using syntax::Node;
using syntax::Nodes;

// The type variables that must be inhabited for a type to be; nothing if it cannot be.
using Needs = std::optional<std::set<const core::Var*>>;

// Estimates needs from the shape of types. Instance search has the last word.
class NeedsAnalysis {
 public:
  // Types whose instances do not exist yet.
  std::set<const core::Declaration*> pending;

  Needs of_fields(const std::vector<const core::Var*>& fields, int depth = 0) const {
    Needs all{std::in_place};
    for (const core::Var* field : fields) {
      const Needs needs = of_type(field->type, depth);
      if (!needs) return std::nullopt;
      all->insert(needs->begin(), needs->end());
    }
    return all;
  }

 private:
  static constexpr int kDeepest = 6;

  Needs of_type(const Term* type, int depth) const {
    type = core::whnf(type);
    if (type->is(TermKind::Pi)) return of_type(type->body, depth);
    if (type->is(TermKind::Var)) return Needs({type->var});
    const core::Declaration* constant = core::constant_of(type);
    if (pending.contains(constant)) return std::nullopt;
    const auto arguments = core::arguments_of(type);
    if (constant == nullptr || arguments.empty() || depth == kDeepest) return Needs(std::in_place);
    if (constant->name == "Task" || constant->name == "Thunk") return of_type(arguments[0], depth + 1);
    if (constant->constructors.empty() || constant->name.starts_with("Std.")) return Needs(std::in_place);

    Needs best;
    for (const core::Declaration* constructor : constant->constructors) {
      Needs needs =
          of_fields(binders_of(constructor->type, arguments.first(constant->parameter_count)), depth + 1);
      if (needs && needs->empty()) return needs;
      if (!best) best = needs;
    }
    return best;
  }
};

// Parents are their own defaults if they have any; other fields take the defaults of the declaration.
Nodes structure_defaults(const syntax::Builder& make, const core::Declaration& structure) {
  Node* by_fields = make.node(Kind::StructInst, {make.group(), nullptr});
  Node* by_parents = make.node(Kind::StructInst, by_fields->kids);
  by_fields->number = by_parents->number = 1;
  for (const core::Field& field : structure.fields) {
    if (field.parent == nullptr) continue;
    by_parents->kids.push_back(make.named(Kind::Field, field.name, {make.global("Inhabited.default")}));
  }
  if (by_parents->kids.size() == by_fields->kids.size()) return {by_fields};
  return {by_parents, by_fields};
}

// Null if no constructor will do yet.
const Node* instance_of(const syntax::Builder& make, const DerivingSubject& subject,
                        const NeedsAnalysis& analysis) {
  std::vector<Needs> needs;
  Needs chosen;
  for (const auto& constructor : subject.constructors()) {
    const Needs& own = needs.emplace_back(analysis.of_fields(constructor.fields));
    if (own && (!chosen || own->empty())) chosen = own;
  }
  if (!chosen) return nullptr;

  Nodes candidates =
      subject.declaration().is_structure ? structure_defaults(make, subject.declaration()) : Nodes();
  for (size_t index = 0; index < needs.size() && !subject.declaration().is_structure; ++index) {
    const Needs& own = needs[index];
    if (!own || !std::includes(chosen->begin(), chosen->end(), own->begin(), own->end())) continue;
    const auto& constructor = subject.constructors()[index];
    const auto is_proof = [](const core::Var* field) { return core::is_proposition(field->type); };
    if (std::any_of(constructor.fields.begin(), constructor.fields.end(), is_proof)) continue;
    candidates.push_back(
        subject.construct(constructor, Nodes(constructor.fields.size(), make.global("Inhabited.default"))));
    if (constructor.fields.empty()) break;
  }
  if (candidates.empty()) return nullptr;

  std::vector<bool> constrained;
  for (const core::Var* parameter : subject.parameters()) constrained.push_back(chosen->contains(parameter));
  const Node* value = candidates.size() == 1 ? candidates[0] : make.node(Kind::Choice, candidates);
  return subject.instance("Inhabited", subject.binders("Inhabited", constrained),
                          make.node(Kind::AnonymousCtor, {value}));
}

}  // namespace

Nodes derive_inhabited(const syntax::Builder& make, const std::vector<DerivingSubject>& group, Span span) {
  NeedsAnalysis analysis;
  for (const DerivingSubject& subject : group) analysis.pending.insert(&subject.declaration());
  Nodes instances;
  for (size_t round = 0; round < group.size(); ++round) {
    for (const DerivingSubject& subject : group) {
      if (!analysis.pending.contains(&subject.declaration())) continue;
      if (const Node* instance = instance_of(make, subject, analysis)) {
        instances.push_back(instance);
        analysis.pending.erase(&subject.declaration());
      }
    }
  }
  for (const DerivingSubject& subject : group) {
    if (!analysis.pending.contains(&subject.declaration())) continue;
    throw CompileError(span, "cannot derive Inhabited for '" + subject.declaration().name +
                                 "': no constructor can be built from default values");
  }
  return instances;
}

}  // namespace beans::elab
