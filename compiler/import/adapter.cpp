// Pairs the explicit parameters by position, and finds the implicit ones in their types.
#include "compiler/import/adapter.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "compiler/core/reduce.h"

namespace beans::import {
namespace {

using core::BinderStyle;
using core::Term;
using core::TermKind;
using core::Var;

// Leaves in `type` what follows them.
core::Vars take_parameters(const Term*& type) {
  core::Vars parameters;
  for (type = core::resolve(type); type->is(TermKind::Pi); type = core::resolve(type->body))
    parameters.push_back(type->var);
  return parameters;
}

bool is_proof(const Var* var) { return core::is_proposition(var->type); }
bool is_written(const Var* var) { return var->style == BinderStyle::Explicit && !is_proof(var); }
const core::Declaration* class_of(const Var* var) { return core::constant_of(core::whnf(var->type)); }

class Arguments {
 public:
  explicit Arguments(const core::Vars& parameters) {
    for (const Var* parameter : parameters) found_[parameter] = nullptr;
  }

  const Term*& operator[](const Var* parameter) { return found_.at(parameter); }

  // Finds the parameters that `ours` mentions, at the same places of `theirs`.
  void match(const Term* ours, const Term* theirs) {
    ours = core::resolve(ours);
    if (ours->is(TermKind::Var)) {
      const auto entry = found_.find(ours->var);
      if (entry != found_.end() && entry->second == nullptr && !theirs->is(TermKind::Erased))
        entry->second = theirs;
    } else if (ours->is(TermKind::Pi) && theirs->is(TermKind::Pi)) {
      match(ours->var->type, theirs->var->type);
      match(ours->body, theirs->body);
    } else if (ours->is(TermKind::App) && theirs->items.size() == ours->items.size() &&
               core::constant_of(ours) == core::constant_of(theirs)) {
      match(ours->head, theirs->head);
      for (size_t i = 0; i < ours->items.size(); ++i) match(ours->items[i], theirs->items[i]);
    } else if (core::whnf(ours) != ours || core::whnf(theirs) != theirs) {
      if (unfoldings_left_-- > 0) match(core::whnf(ours), core::whnf(theirs));
    }
  }

 private:
  std::unordered_map<const Var*, const Term*> found_;
  int unfoldings_left_ = 100;
};

}  // namespace

const Term* adapt(const core::Declaration& function, const Term* lean_type) {
  const Term* our_result = function.type;
  const Term* their_result = lean_type;
  core::Vars ours = take_parameters(our_result);
  const core::Vars theirs = take_parameters(their_result);

  Arguments arguments(ours);
  std::deque<Var*> written;
  std::ranges::copy_if(theirs, std::back_inserter(written), is_written);
  for (size_t i = 0; i < ours.size(); ++i) {
    if (!is_written(ours[i])) continue;
    // The prelude spells out the world of an action.
    if (written.empty()) {
      our_result = core::make_pi({ours.begin() + static_cast<ptrdiff_t>(i), ours.end()}, our_result);
      ours.resize(i);
      break;
    }
    arguments[ours[i]] = written.front()->term;
    arguments.match(ours[i]->type, written.front()->type);
    written.pop_front();
  }
  arguments.match(our_result, core::make_pi({written.begin(), written.end()}, their_result));

  core::Terms passed;
  for (const Var* parameter : ours) {
    const auto is_its_twin = [&](const Var* other) {
      if (is_proof(parameter))
        return is_proof(other) && passed.size() < theirs.size() && other == theirs[passed.size()];
      if (parameter->style != BinderStyle::Instance) return other->name == parameter->name;
      return other->style == BinderStyle::Instance && class_of(other) == class_of(parameter);
    };
    const Term* argument = is_proof(parameter) ? nullptr : arguments[parameter];
    if (const auto twin = std::ranges::find_if(theirs, is_its_twin);
        argument == nullptr && twin != theirs.end())
      argument = (*twin)->term;
    if (argument == nullptr && !is_proof(parameter)) return nullptr;
    passed.push_back(argument != nullptr ? argument : core::make_erased(parameter->type));
  }
  for (const Var* rest : written) passed.push_back(rest->term);
  if (passed == core::terms_of(theirs)) return function.term;
  return core::make_lambda(theirs, core::make_app(function.term, passed));
}

}  // namespace beans::import
