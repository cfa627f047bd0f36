// How control may leave an element of a `do` block, and which variables it may reassign.
#include "compiler/syntax/do_effects.h"

#include "compiler/syntax/builder.h"

namespace beans::syntax {

const Effects& EffectAnalysis::of(const Node* element) {
  static const Effects none;
  if (element->is(Kind::DoAction) || element->is(Kind::DoDefine)) return none;
  if (element->is(Kind::DoBind)) return of((*element)[1]);
  if (const auto found = known_.find(element); found != known_.end()) return found->second;
  Effects effects = analyse(*element);
  return known_.emplace(element, std::move(effects)).first->second;
}

void EffectAnalysis::include(Effects& effects, const Node* branch) {
  const Effects& more = of(branch);
  effects.completes |= more.completes;
  effects.returns |= more.returns;
  effects.breaks |= more.breaks;
  effects.continues |= more.continues;
  effects.assigned.insert(more.assigned.begin(), more.assigned.end());
}

Effects EffectAnalysis::sequence(const Node& block) {
  Effects effects{.completes = false};
  for (const Node* element : block.kids) {
    // The other branch of a `let ... | ...` stands for the whole rest of the block.
    const bool completed_aside = effects.completes;
    include(effects, element);
    effects.completes = completed_aside;
    if (element->is(Kind::DoLet) && (*element)[3] != nullptr) include(effects, (*element)[3]);
    if (!of(element).completes) return effects;
  }
  effects.completes = true;
  return effects;
}

Effects EffectAnalysis::analyse(const Node& element) {
  Effects effects{.completes = false};
  switch (element.kind) {
    case Kind::Do: return sequence(element);
    case Kind::DoReturn: effects.returns = true; break;
    case Kind::DoBreak: effects.breaks = true; break;
    case Kind::DoContinue: effects.continues = true; break;
    case Kind::DoAssign:
      for (const Node* variable : pattern_variables(element[0])) effects.assigned.insert(variable->text);
      effects.completes = true;
      break;
    case Kind::DoIf:
      include(effects, element[1]);
      include(effects, element[2]);
      break;
    case Kind::DoMatch:
      for (size_t index = 1; index < element.kids.size(); ++index) include(effects, (*element[index])[1]);
      break;
    case Kind::DoFor:
      include(effects, element[2]);
      effects.completes = element.number == 0 || effects.breaks;
      effects.breaks = effects.continues = false;
      break;
    case Kind::DoTry:
      include(effects, element[0]);
      for (size_t index = 2; index < element.kids.size(); ++index) include(effects, (*element[index])[1]);
      break;
    default: effects.completes = true;
  }
  return effects;
}

}  // namespace beans::syntax
