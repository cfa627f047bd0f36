#include "compiler/elab/application.h"

#include <algorithm>

#include "compiler/core/print.h"
#include "compiler/elab/coercion.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/spelling.h"

namespace beans::elab {

using namespace core;

namespace {

bool is_explicit(const Var* var) { return var->style == BinderStyle::Explicit; }

// Whether the function's result is the parameter that `pi` binds, and a later instance determines it.
bool is_result_found_by_instance(const Term* pi) {
  bool is_output = false;
  const Term* type = resolve(pi->body);
  for (; type->is(TermKind::Pi); type = resolve(type->body)) {
    const Term* instance = resolve(type->var->type);
    if (type->var->style != BinderStyle::Instance || constant_of(instance) == nullptr) continue;
    const Term* parameter = resolve(constant_of(instance)->type);
    for (const Term* argument : arguments_of(instance)) {
      if (!parameter->is(TermKind::Pi)) break;
      is_output |= resolve(argument) == pi->var->term && is_out_parameter(parameter->var->type);
      parameter = resolve(parameter->body);
    }
  }
  return is_output && type == pi->var->term;
}

class Application {
 public:
  Application(Elaborator& elaborator, Typed function, Arguments arguments, const Term* expected)
      : elaborator_(elaborator),
        function_(function.term),
        type_(function.type),
        arguments_(std::move(arguments)),
        expected_(expected),
        span_(arguments_.span) {}

  Typed run() {
    Restore context(elaborator_.context);
    while (reach_parameter() && take_parameter()) ++index_;
    return finish();
  }

 private:
  bool has_positional() const { return next_ < arguments_.positional.size(); }
  bool has_named() const { return !arguments_.named.empty() || arguments_.receiver != nullptr; }
  const Term* parameter_type() { return values_.apply(type_->var->type); }

  void flush() {
    type_ = values_.apply(type_);
    values_ = {};
  }

  // Makes `type_` a Pi if it is one, or must be one for the arguments that are left.
  bool reach_parameter() {
    type_ = resolve(type_);
    if (type_->is(TermKind::Pi)) return true;
    flush();
    bool needs_more = has_positional() || has_named();
    if (reach_by_unfolding(needs_more)) return true;
    if (!needs_more) return false;
    finish_instances();
    solve_pending(elaborator_);
    if (is_unknown(whnf(type_))) {
      if (result_hole_ == nullptr) elaborator_.postpone_if_unknown(whnf(type_));
      solve_pending_with_defaults(elaborator_);
    }
    if (reach_by_unfolding(true)) return true;
    elaborator_.postpone_if_unknown(whnf(type_));
    if (!has_positional() && !arguments_.named.empty()) throw unknown_parameter(arguments_.named.front());
    const Term* applied = make_app(function_, taken_, span_);
    Typed converted = convert_to_function(elaborator_, {applied, type_}, span_);
    if (converted.term == nullptr) throw not_a_function();
    function_ = converted.term;
    type_ = converted.type;
    taken_.clear();
    return reach_by_unfolding(true);
  }

  // With no argument left, only an implicit parameter is a reason to unfold the type.
  bool reach_by_unfolding(bool needs_more) {
    const Term* unfolded = needs_more ? whnf(type_) : expose_binders(type_);
    if (!unfolded->is(TermKind::Pi) || (!needs_more && is_explicit(unfolded->var))) return false;
    type_ = unfolded;
    return true;
  }

  CompileError not_a_function() const {
    if (is_unknown(type_)) {
      return elaborator_.unknown_type_error(span_, "a function is expected here, but the type is not known");
    }
    std::string start = taken_.empty() ? "a function is expected here, but this has type\n  "
                                       : "too many arguments: without the surplus, this has type\n  ";
    return {span_, start + to_string(type_)};
  }

  CompileError unknown_parameter(const NamedArgument& argument) const {
    return {argument.value->span, "the function has no parameter named '" + argument.name + "'" +
                                      suggest(argument.name, parameter_names_)};
  }

  void push(const Term* value) {
    taken_.push_back(value);
    // An argument may be large, and one that the type does not mention need not be looked at again.
    if (mentions(type_->body, type_->var)) values_.add(type_->var, value);
    type_ = type_->body;
  }

  void push_syntax(const Node* node) {
    // A function's body is better off knowing what the instances say about its parameters.
    if (node->is(Kind::Fun) || node->is(Kind::Paren) || node->is(Kind::Do)) try_instances();
    push(elaborator_.check(node, parameter_type()).term);
  }

  void push_hole() {
    const Var* parameter = type_->var;
    const Term* type = parameter_type();
    if (parameter->style == BinderStyle::Instance && !is_proposition(type)) {
      instances_.push_back(make_meta(type));
      return push(instances_.back());
    }
    const Term* hole =
        elaborator_.fresh_value(type, span_, "the implicit argument '" + parameter->name + "'");
    if (arguments_.defaults_for_result && is_result_found_by_instance(type_)) {
      result_hole_ = hole;
      propagates_ = false;
    }
    push(hole);
  }

  void push_default(const Term* value) {
    auto& call_site_defaults = elaborator_.environment.call_site_defaults;
    auto written = call_site_defaults.find(constant_of(value));
    if (written == call_site_defaults.end()) return push(values_.apply(value));
    // As in Lean, its names and instances are the caller's, and it waits for the types.
    const Node* node = written->second;
    push(elaborator_
             .run_or_postpone(span_, parameter_type(),
                              [&elaborator = elaborator_, node](const Term* type) {
                                if (elaborator.may_postpone && has_holes(type)) throw Postponement{};
                                return elaborator.check(node, type);
                              })
             .term);
  }

  void push_new_variable() {
    Var* var = make_var(type_->var->name + "✝", parameter_type());
    elaborator_.bind(var);
    abstracted_.push_back(var);
    push(var->term);
  }

  const Node* take_named(const Var* parameter) {
    if (arguments_.receiver != nullptr && arguments_.receiver_index == index_) {
      return std::exchange(arguments_.receiver, nullptr);
    }
    auto named =
        std::find_if(arguments_.named.begin(), arguments_.named.end(),
                     [&](const NamedArgument& argument) { return argument.name == parameter->name; });
    if (named == arguments_.named.end()) return nullptr;
    const Node* value = named->value;
    arguments_.named.erase(named);
    return value;
  }

  bool is_named(const Var* parameter, size_t index) const {
    return (arguments_.receiver != nullptr && arguments_.receiver_index == index) ||
           std::any_of(arguments_.named.begin(), arguments_.named.end(),
                       [&](const NamedArgument& argument) { return argument.name == parameter->name; });
  }

  // Gives the parameter at the front of `type_` its value; false if the application ends before it.
  bool take_parameter() {
    const Var* parameter = type_->var;
    if (!arguments_.named.empty()) parameter_names_.push_back(parameter->name);
    if (is_named(parameter, index_)) {
      bool is_receiver = arguments_.receiver != nullptr && arguments_.receiver_index == index_;
      if (!is_receiver) propagate_expected_type();
      push_syntax(take_named(parameter));
    } else if (!is_explicit(parameter) && !arguments_.all_explicit) {
      push_hole();
    } else if (has_positional()) {
      const Node* argument = arguments_.positional[next_];
      bool is_hole = argument->is(Kind::Hole);
      if (!is_hole && !argument->is(Kind::Elaborated)) propagate_expected_type();
      ++next_;
      is_hole && parameter->style == BinderStyle::Instance ? push_hole() : push_syntax(argument);
    } else {
      return take_missing_parameter(parameter);
    }
    return true;
  }

  bool take_missing_parameter(const Var* parameter) {
    bool uses_defaults = !arguments_.all_explicit;
    if (uses_defaults && parameter->default_value != nullptr) {
      push_default(parameter->default_value);
    } else if (arguments_.ellipsis || (has_named() && is_determined_by_named())) {
      push_hole();
    } else if (has_named() || (uses_defaults && has_optional_parameter(type_))) {
      push_new_variable();
    } else {
      return false;
    }
    return true;
  }

  static bool has_optional_parameter(const Term* type) {
    for (type = resolve(type); type->is(TermKind::Pi); type = resolve(type->body)) {
      if (type->var->default_value != nullptr) return true;
    }
    return false;
  }

  bool is_determined_by_named() const {
    size_t index = index_ + 1;
    for (const Term* type = resolve(type_->body); type->is(TermKind::Pi);
         type = resolve(type->body), ++index) {
      if (is_named(type->var, index) && mentions(type->var->type, type_->var)) return true;
    }
    return false;
  }

  // The type of the whole application, unless it depends on arguments still to come.
  const Term* result_type() {
    size_t positional = arguments_.positional.size() - next_;
    size_t named = arguments_.named.size() + (arguments_.receiver != nullptr ? 1 : 0);
    Vars passed;
    const Term* type = type_;
    for (size_t index = index_; type->is(TermKind::Pi); type = resolve(type->body), ++index) {
      if (is_named(type->var, index) && named > 0) {
        --named;
      } else if (is_explicit(type->var) || arguments_.all_explicit) {
        if (positional == 0 && type->var->default_value == nullptr) break;
        positional -= positional > 0 ? 1 : 0;
      }
      passed.push_back(type->var);
    }
    if (positional > 0 || named > 0 || has_optional_parameter(type)) return nullptr;
    auto is_mentioned = [type](const Var* var) { return mentions(type, var); };
    return std::any_of(passed.begin(), passed.end(), is_mentioned) ? nullptr : values_.apply(type);
  }

  void propagate_expected_type() {
    if (!propagates_ || expected_ == nullptr || !abstracted_.empty()) return;
    // A sort says too little: a Bool may yet be coerced to Prop.
    const Term* expected = resolve(expected_);
    if (expected->is(TermKind::Meta) || expected->is(TermKind::Type) || expected->is(TermKind::Prop)) {
      propagates_ = false;
    } else if (const Term* result = result_type()) {
      try_instances();
      propagates_ = !elaborator_.unifier.unify(expected, result);
    }
  }

  // Solves the instance arguments that can be; a failure is left for `finish`, when more is known.
  void try_instances() {
    std::erase_if(instances_, [this](const Term* hole) {
      if (hole->meta->value != nullptr) return true;
      SearchResult result = elaborator_.find_instance(hole->meta->type, span_);
      if (result.outcome != Search::Found) return false;
      if (hole->meta->value == nullptr) elaborator_.unifier.assign(hole->meta, result.term);
      return true;
    });
  }

  void finish_instances() {
    for (const Term* hole : instances_) {
      if (hole->meta->value != nullptr) continue;
      const Term* instance = elaborator_.instance_now_or_later(hole->meta->type, span_);
      if (hole->meta->value == nullptr) elaborator_.unifier.assign(hole->meta, instance);
    }
    instances_.clear();
  }

  Typed finish() {
    flush();
    Typed result{make_lambda(abstracted_, make_app(function_, taken_, span_), span_),
                 make_pi(abstracted_, type_)};
    if (result_hole_ != nullptr && abstracted_.empty()) {
      finish_instances();
      if (result_hole_->meta->value == nullptr && is_unknown(type_)) solve_pending_with_defaults(elaborator_);
      return result;
    }
    if (expected_ != nullptr) {
      try_instances();
      elaborator_.unifier.unify(expected_, result.type);
    }
    finish_instances();
    return result;
  }

  Elaborator& elaborator_;
  const Term* function_;
  // What is left of the function's type; `values_` has not been applied to it yet.
  const Term* type_;
  Substitution values_;
  Arguments arguments_;
  const Term* expected_;
  Span span_;
  Terms taken_;
  Terms instances_;
  Vars abstracted_;  // missing arguments that come before given ones
  std::vector<std::string> parameter_names_;
  const Term* result_hole_ = nullptr;
  size_t next_ = 0;   // the next positional argument
  size_t index_ = 0;  // the next parameter
  bool propagates_ = true;
};

}  // namespace

void Arguments::add(std::span<const Node* const> written) {
  for (const Node* argument : written) {
    if (argument->is(Kind::NamedArg)) {
      named.push_back({argument->text, (*argument)[0]});
    } else if (argument->is(Kind::Ellipsis)) {
      ellipsis = true;
    } else {
      positional.push_back(argument);
    }
  }
}

Typed apply_arguments(Elaborator& elaborator, Typed function, Arguments arguments, const Term* expected) {
  const Declaration* head = constant_of(function.term);
  if (head != nullptr && head->attributes.ignores_expected_type) expected = nullptr;
  return Application(elaborator, function, std::move(arguments), expected).run();
}

}  // namespace beans::elab
