// Turns `do` blocks into ordinary terms, after Ullrich and de Moura, "'do' Unchained" (ICFP 2022).
//
// An element is expanded together with its continuation. Reassignment is shadowing, which is sound
// because nothing else may shadow a mutable variable. Where branches meet, the rest of the block becomes
// a join point over the variables they reassign. Loops and `try` cannot jump out of the function they
// are given, so they pass those variables, and the way they were left, in a value. Each variable is
// taken out of that value before any use, so an array in one stays unique.
#include "compiler/syntax/do_notation.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <utility>

#include "compiler/support/diagnostics.h"
#include "compiler/syntax/builder.h"
#include "compiler/syntax/do_effects.h"

namespace beans::syntax {
namespace {

using Names = std::vector<std::string>;
// Makes the term that goes on with a value.
using Jump = std::function<const Node*(const Builder& make, const Node* value)>;

// What becomes of an element's value.
struct Continuation {
  const Node* type = nullptr;  // of the value, if it is known
  Jump resume;                 // empty when the value is the result of the term being made
  // For the rest of a block, which may be resumed only once and only in its own scope, the name under
  // which it expects the value. Empty for a jump, which is small and can be made anywhere.
  std::string variable;
  bool is_statement = false;  // the value is `()`
};

// The term being made has the type `monad result`, and these are the ways out of it.
struct Frame {
  const Node* result = nullptr;
  Jump on_return;
  Jump on_break;
  Jump on_continue;
};

class Expander {
 public:
  Expander(Arena& arena, const Node* monad, const Node* result)
      : arena_(arena), monad_(monad), returned_(result), frame_{result} {
    frame_.on_return = [this](const Builder& make, const Node* value) { return pure(make, value); };
  }

  const Node* expand(const Node* block) { return sequence(*block, Continuation{returned_}); }

 private:
  Builder at(const Node* node) const { return {arena_, node->span}; }

  // Terms of the monad. Naming it and the known types lets every action be checked against its type.

  const Node* action_type(const Builder& make, const Node* value_type) const {
    return make.node(Kind::App, {monad_, value_type != nullptr ? value_type : make.hole()});
  }

  const Node* call_in_monad(const Builder& make, const char* function, const Node* alpha, const Node* beta,
                            Nodes arguments) const {
    arguments.push_back(make.argument(std::string_view(function) == "Pure.pure" ? "f" : "m", monad_));
    if (alpha != nullptr) arguments.push_back(make.argument("α", alpha));
    if (beta != nullptr) arguments.push_back(make.argument("β", beta));
    return make.call(function, arguments);
  }

  const Node* pure(const Builder& make, const Node* value) const {
    return call_in_monad(make, "Pure.pure", frame_.result, nullptr, {value});
  }

  const Node* bind(const Builder& make, const Node* action, const Node* type, const std::string& variable,
                   const Node* rest) const {
    return call_in_monad(make, "Bind.bind", type, frame_.result,
                         {action, make.fun({make.binder(variable)}, rest)});
  }

  // Runs `action` and continues with its value.
  const Node* run(const Builder& make, const Node* action, const Continuation& next) {
    // A variable whose type is still open must get the type `α`, not `Id α`, which has no arithmetic.
    const bool is_value = monad_->text == "Id" && action->is(Kind::Ident) && mutables_.contains(action->text);
    if (is_value) return yield(make, action, next);
    if (!next.resume) return make.ascribe(action, action_type(make, frame_.result));
    const Node* value = next.variable.empty() ? make.fresh("value") : make.ident(next.variable);
    return bind(make, action, next.type, value->text, next.resume(make, value));
  }

  // Continues with a value that is at hand.
  const Node* yield(const Builder& make, const Node* value, const Continuation& next) {
    if (!next.resume) return pure(make, value);
    if (next.is_statement || next.variable.empty()) return next.resume(make, value);
    return make.let(next.variable, next.type, value, next.resume(make, value));
  }

  // Mutable variables.

  void declare(const Node* place, const std::string& name, bool is_mutable) {
    if (mutables_.contains(name)) {
      throw CompileError(place->span, fmt::format("the mutable variable '{}' cannot be shadowed", name));
    }
    if (!is_mutable || name == "_") return;
    mutables_.emplace(name, declared_.size());
    declared_.push_back(name);
  }

  void declare_pattern(const Node* pattern, bool is_mutable) {
    for (const Node* variable : pattern_variables(pattern)) declare(variable, variable->text, is_mutable);
  }

  // The variables in scope that `element` reassigns, in the order of their declarations.
  Names reassigned(const Node* element) {
    Names names;
    for (const std::string_view name : effects_.of(element).assigned) {
      if (mutables_.contains(std::string(name))) names.emplace_back(name);
    }
    std::sort(names.begin(), names.end(),
              [&](const auto& a, const auto& b) { return mutables_[a] < mutables_[b]; });
    return names;
  }

  static const Node* type_of(const Builder& make, const std::string& name) {
    return make.node(Kind::TypeOf, {make.ident(name)});
  }

  // `first`, if there is one, and then the variables.
  static Nodes values(const Builder& make, const Node* first, const Names& names) {
    Nodes result;
    if (first != nullptr) result.push_back(first);
    for (const std::string& name : names) result.push_back(make.ident(name));
    return result;
  }

  // A new value for a variable. It is opaque, as it would be after a loop or a branch.
  static const Node* rebind(const Builder& make, const std::string& name, const Node* type, const Node* value,
                            const Node* body) {
    Node* result = make.let(name, type, value, body);
    result->number = 1;
    return result;
  }

  // Binds `names` to the parts of the tuple `packed`.
  static const Node* unpack(const Builder& make, const Node* packed, const Nodes& names, const Node* body) {
    if (names.empty()) return body;
    Nodes tails{packed};
    while (tails.size() < names.size())
      tails.push_back(tails.size() + 1 < names.size() ? make.fresh("rest") : names.back());
    if (names.size() == 1) return rebind(make, names[0]->text, nullptr, packed, body);
    for (size_t index = names.size() - 1; index-- > 0;) {
      body = rebind(make, tails[index + 1]->text, nullptr, make.project(tails[index], "2"), body);
      body = rebind(make, names[index]->text, nullptr, make.project(tails[index], "1"), body);
    }
    return body;
  }

  // Blocks.

  const Node* sequence(const Node& block, const Continuation& next) {
    const size_t outer = declared_.size();
    const Node* result = rest_of(block, 0, next);
    for (; declared_.size() > outer; declared_.pop_back()) mutables_.erase(declared_.back());
    return result;
  }

  // The elements from `index` on. `next` is a jump.
  const Node* rest_of(const Node& block, size_t index, const Continuation& next) {
    if (index == block.kids.size()) {
      const Builder make = at(index == 0 ? &block : block.kids.back());
      return yield(make, make.unit(), next);
    }
    const Node& current = *block[index];
    const Builder make = at(&current);
    const auto rest = [&] { return rest_of(block, index + 1, next); };
    switch (current.kind) {
      case Kind::DoDefine: return define(*current[0], rest);
      case Kind::DoLet: return let(current, next, rest);
      case Kind::DoAssign: return assign(current, rest);
      case Kind::DoAssert: return make.node(Kind::If, {current[0], rest(), current[1]});
      case Kind::DoTrace: return make.call("dbgTrace", {current[0], make.thunk(rest())});
      case Kind::DoBind: {
        const auto resume = [&](const Builder&, const Node*) {
          declare(&current, current.text, current.number == 1);
          return rest();
        };
        return element(*current[1], {current[0], resume, current.text});
      }
      default:
        if (index + 1 == block.kids.size()) return element(current, next);
        const auto resume = [&](const Builder&, const Node*) { return rest(); };
        return element(current, {make.global("Unit"), resume, "_", true});
    }
  }

  const Node* define(const Node& head, const std::function<const Node*()>& rest) {
    if (head.is(Kind::Let)) declare(head[0], head[0]->text, false);
    Node* result = at(&head).node(head.kind, {head[0], rest()});
    result->number = head.number;
    return result;
  }

  const Node* let(const Node& element, const Continuation& next, const std::function<const Node*()>& rest) {
    const Builder make = at(&element);
    const Node* pattern = element[0];
    const Node* type = element[1];
    const Node* otherwise = element[3] == nullptr ? nullptr : sequence(*element[3], next);
    declare_pattern(pattern, element.number == 1);
    if (is_simple_name(pattern) && otherwise == nullptr)
      return at(pattern).let(pattern->text, type, element[2], rest());
    Nodes cases{make.alternative({pattern}, rest())};
    if (otherwise != nullptr) cases.push_back(make.alternative({make.hole()}, otherwise));
    return make.match({type == nullptr ? element[2] : make.ascribe(element[2], type)}, cases);
  }

  const Node* assign(const Node& element, const std::function<const Node*()>& rest) {
    const Builder make = at(&element);
    const Node* pattern = element[0];
    const Nodes variables = pattern_variables(pattern);
    if (pattern->is(Kind::Proj) || (pattern->is(Kind::Ident) && variables.empty()) ||
        (pattern->is(Kind::App) && (*pattern)[0]->text.starts_with("GetElem"))) {
      throw CompileError(pattern->span, "only a variable or a pattern of variables can be reassigned");
    }
    for (const Node* variable : variables) {
      if (mutables_.contains(variable->text)) continue;
      throw CompileError(variable->span,
                         fmt::format("'{}' cannot be reassigned: only a variable declared with "
                                     "'let mut' in this 'do' block can",
                                     variable->text));
    }
    const Node* value = element[1] == nullptr ? element[2] : make.ascribe(element[2], element[1]);
    if (is_simple_name(pattern))
      return rebind(make, pattern->text, type_of(make, pattern->text), value, rest());
    return make.match({make.ascribe(value, pattern_type(make, pattern))},
                      {make.alternative({pattern}, rest())});
  }

  // The type that keeps the variables of a tuple pattern at their types.
  static const Node* pattern_type(const Builder& make, const Node* pattern) {
    if (pattern->is(Kind::Paren)) return pattern_type(make, (*pattern)[0]);
    if (is_simple_name(pattern)) return type_of(make, pattern->text);
    if (!pattern->is(Kind::App) || (*pattern)[0]->text != "Prod.mk" || pattern->kids.size() != 3)
      return make.hole();
    return make.call("Prod", {pattern_type(make, (*pattern)[1]), pattern_type(make, (*pattern)[2])});
  }

  // Elements that have a value.

  const Node* element(const Node& current, const Continuation& next) {
    const Builder make = at(&current);
    switch (current.kind) {
      case Kind::DoAction: return run(make, current[0], next);
      case Kind::DoReturn: return frame_.on_return(make, current[0]);
      case Kind::DoBreak: return leave_loop(current, frame_.on_break, "break");
      case Kind::DoContinue: return leave_loop(current, frame_.on_continue, "continue");
      case Kind::DoFor: return loop(current, next);
      case Kind::DoTry: return guarded(current, next);
      default: return next.variable.empty() ? branches(current, next) : joined(current, next);
    }
  }

  const Node* leave_loop(const Node& current, const Jump& jump, const char* keyword) {
    if (!jump) throw CompileError(current.span, fmt::format("'{}' must be inside a loop", keyword));
    return jump(at(&current), at(&current).unit());
  }

  // An element with scopes of its own. `next` is a jump.
  const Node* branches(const Node& current, const Continuation& next) {
    const Builder make = at(&current);
    if (current.is(Kind::Do)) return sequence(current, next);
    if (current.is(Kind::DoIf)) {
      return make.named(Kind::If, current.text,
                        {current[0], sequence(*current[1], next), sequence(*current[2], next)});
    }
    if (!current.is(Kind::DoMatch)) return sequence(*make.node(Kind::Do, {&current}), next);
    Node* result = make.node(Kind::Match, {current[0]});
    for (size_t index = 1; index < current.kids.size(); ++index) {
      const Node& alternative = *current[index];
      declare_pattern(alternative[0], false);
      result->kids.push_back(
          at(&alternative).node(Kind::Alternative, {alternative[0], sequence(*alternative[1], next)}));
    }
    return result;
  }

  // Such an element before the rest of a block.
  const Node* joined(const Node& current, const Continuation& next) {
    if (!effects_.of(&current).completes) return branches(current, {});
    const Builder make = at(&current);
    const Names variables = reassigned(&current);
    const bool passes_value = !next.is_statement || variables.empty();
    const Node* join = make.fresh("join");
    const auto jump = [&](const Builder& place, const Node* value) {
      return place.apply(join, values(place, passes_value ? value : nullptr, variables));
    };
    const Node* body = branches(current, {next.type, jump, "", next.is_statement});

    Nodes binders;
    if (passes_value) binders.push_back(make.binder(next.variable, next.type));
    for (const std::string& name : variables) binders.push_back(make.binder(name, type_of(make, name)));
    const Node* type = action_type(make, frame_.result);
    return make.node(Kind::LetDelayed,
                     {make.definition(join->text, binders, type, next.resume(make, nullptr)), body});
  }

  // The state of a loop is what it returns, if it can, and the variables that it reassigns.
  const Node* loop(const Node& current, const Continuation& next) {
    const Builder make = at(&current);
    const Effects& effects = effects_.of(&current);
    const Names variables = reassigned(&current);
    const Node* state = make.fresh("state");
    const Node* outcome = effects.returns ? make.fresh("returned") : nullptr;
    const Node* nothing = effects.returns
                              ? make.ascribe(make.global("Option.none"), make.call("Option", {returned_}))
                              : nullptr;
    const auto step = [&](const char* kind, const Node* first) -> Jump {
      return [&, kind, first](const Builder& place, const Node*) {
        return pure(place, place.call(kind, {place.tuple(values(place, first, variables))}));
      };
    };

    Frame inner{make.call("ForInStep", {type_of(make, state->text)}), nullptr,
                step("ForInStep.done", nothing), step("ForInStep.yield", nothing)};
    inner.on_return = [&](const Builder& place, const Node* value) {
      return step("ForInStep.done", place.call("Option.some", {place.ascribe(value, returned_)}))(place,
                                                                                                  nullptr);
    };
    const Continuation next_turn{make.global("Unit"), inner.on_continue, "", true};
    const Node* pattern = current[0];
    declare_pattern(pattern, false);
    Frame outer = std::exchange(frame_, std::move(inner));
    const Node* body = sequence(*current[2], next_turn);
    frame_ = std::move(outer);

    const bool is_variable = is_simple_name(pattern) || pattern->is(Kind::Hole);
    const Node* item = is_simple_name(pattern) ? pattern : make.fresh("item");
    if (!is_variable) body = at(pattern).match({item}, {at(pattern).alternative({pattern}, body)});
    const Nodes parts = values(make, outcome, variables);
    Nodes binders{at(pattern).binder(item->text), make.binder(state->text)};
    if (!current.text.empty()) binders.insert(binders.begin() + 1, make.binder(current.text));
    const Node* action =
        call_in_monad(make, current.text.empty() ? "ForIn.forIn" : "ForIn'.forIn'", nullptr, nullptr,
                      {current[1], make.tuple(values(make, nothing, variables)),
                       make.fun(binders, unpack(make, state, parts, body))});

    const Node* rest =
        effects.completes ? yield(make, make.unit(), next) : make.call("False.elim", {make.proof()});
    if (outcome != nullptr) {
      const Node* value = make.fresh("value");
      rest = make.match({outcome},
                        {make.alternative({make.call("Option.some", {value})}, frame_.on_return(make, value)),
                         make.alternative({make.global("Option.none")}, rest)});
    }
    return bind(make, action, nullptr, state->text, unpack(make, state, parts, rest));
  }

  // One way out of a `try`.
  struct Exit {
    const Node* type;  // of the value that it carries
    Jump* inside;      // receives the jump that encodes it
    Jump outside;
  };

  // Case `index` of a sum of `count` types, nested to the right.
  static const Node* inject(const Builder& make, size_t index, size_t count, const Node* value) {
    if (index + 1 < count) value = make.call("Sum.inl", {value});
    for (; index > 0; --index) value = make.call("Sum.inr", {value});
    return value;
  }

  // The body and the handlers give the exit that they took, and the variables that they reassign.
  const Node* guarded(const Node& current, const Continuation& next) {
    const Builder make = at(&current);
    const Effects& effects = effects_.of(&current);
    const Names variables = reassigned(&current);
    if (variables.empty() && !effects.returns && !effects.breaks && !effects.continues) {
      return run(make, handled(current, {next.type}, {next.type}), next);
    }

    Frame inner;
    Continuation finish{next.type};
    std::vector<Exit> exits;
    const auto resume = [&](const Builder& place, const Node* value) { return yield(place, value, next); };
    if (effects.completes)
      exits.push_back({next.type != nullptr ? next.type : make.hole(), &finish.resume, resume});
    if (effects.returns) exits.push_back({returned_, &inner.on_return, frame_.on_return});
    if (effects.breaks && frame_.on_break)
      exits.push_back({make.global("Unit"), &inner.on_break, frame_.on_break});
    if (effects.continues && frame_.on_continue)
      exits.push_back({make.global("Unit"), &inner.on_continue, frame_.on_continue});

    Nodes exit_types;
    for (size_t index = 0; index < exits.size(); ++index) {
      exit_types.push_back(exits[index].type);
      *exits[index].inside = [&, index](const Builder& place, const Node* value) {
        return pure(place, place.tuple(values(place, inject(place, index, exits.size(), value), variables)));
      };
    }
    Nodes types{make.nest("Sum", exit_types, "Unit")};
    for (const std::string& name : variables) types.push_back(type_of(make, name));
    const Node* type = inner.result = make.nest("Prod", types, "Unit");
    const Node* action = handled(current, std::move(inner), finish);

    const Node* state = make.fresh("state");
    const Node* taken = make.fresh("exit");
    Nodes cases;
    for (size_t index = 0; index < exits.size(); ++index) {
      const Node* value = make.fresh("value");
      cases.push_back(
          make.alternative({inject(make, index, exits.size(), value)}, exits[index].outside(make, value)));
    }
    return bind(make, action, type, state->text,
                unpack(make, state, values(make, taken, variables), make.match({taken}, cases)));
  }

  // The body of a `try` under its handlers and its `finally`, as an action that gives `inner.result`.
  const Node* handled(const Node& current, Frame inner, const Continuation& finish) {
    const Node* type = inner.result;
    Frame outer = std::exchange(frame_, std::move(inner));
    const Node* action = sequence(*current[0], finish);
    for (size_t index = 2; index < current.kids.size(); ++index) {
      const Node& clause = *current[index];
      const Builder make = at(&clause);
      declare(&clause, clause.text, false);
      const Node* handler = make.fun({make.binder(clause.text)}, sequence(*clause[1], finish));
      action = clause[0] == nullptr
                   ? call_in_monad(make, "MonadExcept.tryCatch", type, nullptr, {action, handler})
                   : call_in_monad(make, "tryCatchThe", type, nullptr, {clause[0], action, handler});
    }
    if (const Node* cleanup = current[1]) {
      const Effects& effects = effects_.of(cleanup);
      if (effects.returns || effects.breaks || effects.continues) {
        throw CompileError(cleanup->span, "'finally' cannot be left by 'return', 'break' or 'continue'");
      }
      frame_ = {};
      action = call_in_monad(at(cleanup), "tryFinally", type, nullptr, {action, sequence(*cleanup, {})});
    }
    frame_ = std::move(outer);
    return action;
  }

  Arena& arena_;
  const Node* monad_;
  const Node* returned_;  // the type that `return` takes
  Frame frame_;
  EffectAnalysis effects_;
  Names declared_;                                    // the mutable variables in scope, oldest first
  std::unordered_map<std::string, size_t> mutables_;  // and the place of each among them
};

}  // namespace

const Node* expand_do(Arena& arena, const Node* block, const Node* monad, const Node* result_type) {
  return Expander(arena, monad, result_type).expand(block);
}

}  // namespace beans::syntax
