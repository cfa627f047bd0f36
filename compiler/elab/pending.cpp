#include "compiler/elab/pending.h"

#include <algorithm>

#include "compiler/core/print.h"
#include "compiler/elab/coercion.h"

namespace beans::elab {

using namespace core;

namespace {

constexpr int kDeepestDefault = 16;
// The priority of `learn_element_type`, below every default instance.
constexpr int kLoopInUnknownMonad = -1;

std::vector<const Instance*> default_instances(Elaborator& elaborator, const Declaration* type_class) {
  if (type_class == nullptr) return {};
  std::vector<const Instance*> instances = elaborator.environment.instances.defaults_of(type_class);
  std::erase_if(instances, [&](const Instance* instance) {
    return !instance->default_priority ||
           !is_visible(elaborator.environment, *instance, *elaborator.context.scope);
  });
  std::stable_sort(instances.begin(), instances.end(), [](const Instance* a, const Instance* b) {
    return a->default_priority > b->default_priority;
  });
  return instances;
}

class Solver {
 public:
  explicit Solver(Elaborator& elaborator) : elaborator_(elaborator), agenda_(elaborator.agenda) {}

  // Tries work until one piece gets done, which may tell the others their types.
  bool advance(Effort effort) {
    while (Pending* pending = agenda_.take(effort)) {
      if (run(*pending, effort)) return true;
    }
    return false;
  }

  void settle() {
    while (advance(Effort::Patient)) {
    }
  }

  // Applies one default instance: of the highest priority, to the oldest goal.
  bool apply_a_default() {
    while (true) {
      auto [goal, priority] = agenda_.take_for_default();
      if (goal == nullptr) return false;
      Restore context(elaborator_.context, goal->context);
      if (priority == kLoopInUnknownMonad ? learn_element_type(*goal)
                                          : apply_default(goal->hole, priority, goal->span, 0))
        return true;
      if (priority == Agenda::kUnranked && elaborator_.is_named(goal->hole->type, "ForIn"))
        agenda_.rank_for_default(*goal, kLoopInUnknownMonad);
      for (const Instance* instance : default_instances(elaborator_, class_of(goal->hole->type))) {
        if (instance->default_priority >= priority) continue;
        agenda_.rank_for_default(*goal, instance->default_priority.value_or(0));
        break;
      }
    }
  }

  void report_stuck() {
    for (const Pending* pending : agenda_.unfinished()) {
      CompileError error = elaborator_.unknown_type_error(
          pending->span,
          "cannot tell which instance is meant, since a type is not known; add a type annotation\n  " +
              to_string(pending->hole->type));
      fail(*pending, error);
    }
  }

 private:
  void fail(const Pending& pending, const CompileError& error) {
    if (!elaborator_.recovers) throw error;
    elaborator_.errors.push_back(error);
    if (pending.hole->value != nullptr) return;
    elaborator_.unifier.assign(pending.hole, make_sorry(pending.hole->type, pending.span));
  }

  bool run(Pending& pending, Effort effort) {
    Restore context(elaborator_.context, pending.context);
    Restore floor(agenda_.floor, agenda_.next_number());
    Restore patience(elaborator_.may_postpone, effort == Effort::Patient);
    size_t first_consulted = elaborator_.consulted.size();
    Elaborator::Mark start = elaborator_.mark();
    try {
      Restore recovery(elaborator_.recovers, elaborator_.recovers && effort != Effort::Tentative);
      if (const Term* value = value_of(pending, effort)) {
        if (pending.hole->value == nullptr) elaborator_.unifier.assign(pending.hole, value);
        return true;
      }
    } catch (const Postponement&) {
      elaborator_.undo(start);
    } catch (const CompileError& error) {
      if (effort != Effort::Tentative) {
        fail(pending, error);
        return true;
      }
      elaborator_.undo(start);
    }
    if (effort == Effort::Patient)
      agenda_.wait(pending, std::span(elaborator_.consulted).subspan(first_consulted));
    return false;
  }

  // Null if it must wait.
  const Term* value_of(const Pending& pending, Effort effort) {
    const Term* type = pending.hole->type;
    switch (pending.kind) {
      case Pending::Kind::Instance: {
        SearchResult result = elaborator_.find_instance(type, pending.span);
        if (result.outcome == Search::Failed) throw missing_instance(type, pending.span);
        return result.term;
      }
      case Pending::Kind::Coercion:

        elaborator_.consulted.push_back(pending.value.type);
        return try_convert(elaborator_, pending.value, type, pending.span, effort == Effort::LastResort);
      case Pending::Kind::Term:
        if (is_proposition(type)) return make_erased(type);
        return convert(elaborator_, pending.resume(type), type, pending.span).term;
    }
    return nullptr;
  }

  // A loop's monad may be known only from its body, which in turn needs the type of the elements.
  bool learn_element_type(const Pending& loop) {
    const Term* goal = unfold_abbreviations(loop.hole->type);
    if (!is_unknown(goal->items[0]) || !is_unknown(goal->items[2])) return false;
    const Term* pure_loop =
        elaborator_.apply("ForIn", {elaborator_.apply("Id"), goal->items[1], goal->items[2]});
    return elaborator_.find_instance(pure_loop, loop.span).outcome == Search::Found &&
           !is_unknown(goal->items[2]);
  }

  bool apply_default(Meta* goal, std::optional<int> priority, Span span, int depth) {
    if (depth > kDeepestDefault) return false;
    Unifier& unifier = elaborator_.unifier;
    for (const Instance* instance : default_instances(elaborator_, class_of(goal->type))) {
      if (priority && instance->default_priority != priority) continue;
      size_t start = unifier.mark();
      Instantiation use = instantiate(instance->declaration->term, instance->declaration->type);
      if (unifier.unify(use.type, goal->type) && solve_subgoals(use.subgoals, span, depth)) {
        unifier.assign(goal, use.term);
        return true;
      }
      unifier.undo(start);
    }
    return false;
  }

  bool solve_subgoals(Terms subgoals, Span span, int depth) {
    while (!subgoals.empty()) {
      size_t count = subgoals.size();
      for (const Term* subgoal : subgoals) {
        if (subgoal->meta->value != nullptr) continue;
        SearchResult result = elaborator_.find_instance(subgoal->meta->type, span);
        if (result.outcome == Search::Failed) return false;
        if (result.outcome == Search::Found) elaborator_.unifier.assign(subgoal->meta, result.term);
      }
      std::erase_if(subgoals, [](const Term* subgoal) { return subgoal->meta->value != nullptr; });
      auto takes_default = [&](const Term* subgoal) {
        return apply_default(subgoal->meta, {}, span, depth + 1);
      };
      if (subgoals.size() == count && std::none_of(subgoals.begin(), subgoals.end(), takes_default))
        return false;
    }
    return true;
  }

  Elaborator& elaborator_;
  Agenda& agenda_;
};

}  // namespace

void solve_pending(Elaborator& elaborator) { Solver(elaborator).settle(); }

void solve_pending_with_defaults(Elaborator& elaborator) {
  Solver solver(elaborator);
  do {
    solver.settle();
  } while (solver.apply_a_default());
}

void finish_pending(Elaborator& elaborator) {
  Solver solver(elaborator);
  do {
    solver.settle();
  } while (solver.advance(Effort::Tentative) || solver.apply_a_default() ||
           solver.advance(Effort::LastResort));
  solver.report_stuck();
}

bool has_mixed_default_instance(Elaborator& elaborator, const Declaration* type_class, const Term* type,
                                size_t position) {
  std::vector<const Instance*> instances = default_instances(elaborator, type_class);
  const Declaration* head = constant_of(unfold_abbreviations(type));
  return instances.size() > 1 && head != nullptr &&
         std::any_of(instances.begin(), instances.end(), [&](const Instance* instance) {
           return position < instance->keys.size() && instance->keys[position] == head;
         });
}

CompileError missing_instance(const Term* goal, Span span) {
  bool follows_an_error = any_part(goal, [](const Term* part) { return part->is(TermKind::Sorry); });
  return {span, follows_an_error ? "" : "failed to synthesize an instance of\n  " + to_string(goal)};
}

}  // namespace beans::elab
