// The partial evaluator that lowers typed terms.
//
// It computes what is static (types, instances, polymorphic functions, local lambdas) and emits
// code for the rest. A call becomes a specialisation: the callee and its arguments, with each
// run-time leaf renumbered as a parameter. So one mechanism monomorphises definitions, resolves
// instances and lifts lambdas.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/core/decision_tree.h"
#include "compiler/ir/ir.h"
#include "compiler/lower/frame.h"
#include "compiler/lower/function_builder.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/term_facts.h"
#include "compiler/lower/type_forms.h"

namespace beans::lower {

// What to do about a recursive definition whose static arguments grow, in the order of trial.
enum class Remedy : uint8_t {
  None,
  PassRecords,  // its instances become run-time values, where they can
  Unroll,       // its literal arguments become static, and so may bound the recursion
  Box,          // it is compiled once, for boxed values of any types
  BoxAll,       // and of any type constructors, with all its instances and polymorphic functions at run time
};

// What earlier runs have learnt of definitions, by code_of.
struct Findings {
  std::unordered_map<const void*, Remedy> remedies;
  std::unordered_set<const void*> called;   // recursive, so not unfolded although its result is static
  std::unordered_set<std::string> reached;  // definitions of the prelude that `Beans.reaches` asks about
};

// Thrown once `Findings` or TermFacts::is_static_structure has changed: lowering must start again.
struct Restart {};

class Evaluator {
 public:
  Evaluator(core::Prelude& prelude, TermFacts& facts, Findings& findings, const Border& border)
      : prelude_(prelude), facts_(facts), findings_(findings), border_(border) {}

  ir::Program run(const core::Declaration* main);

 private:
  using Term = core::Term;
  using Declaration = core::Declaration;

  // Where the value of a term in tail position goes. A function that is given one may deliver the
  // value itself, and then returns null.
  struct Target {
    ir::Exit* join = nullptr;  // null for the function's result
    ir::TypeId type;           // invalid until it is known
  };

  // How a function takes an argument.
  struct ArgumentPlan {
    const Value* type = nullptr;
    bool is_static = false;
    const core::Var* var = nullptr;  // null beyond the binders that its type spells out
  };
  struct CallPlan {
    std::vector<ArgumentPlan> arguments;
    const Value* result = nullptr;  // null for a lambda
  };

  struct Specialisation {
    const Value* head = nullptr;
    Values arguments;
    ir::FunctionId function;
    Span origin;                             // the user's code that needed it
    const Specialisation* caller = nullptr;  // the nearest definition that it was made for
    uint32_t depth = 0;                      // of its deepest argument
    uint32_t growth = 0;                     // how often that has grown along the callers
  };

  // The function being built, and how its current term is read.
  struct Context {
    FunctionBuilder* builder = nullptr;
    const Specialisation* specialisation = nullptr;
    Span span;
    bool in_type = false;  // nothing is emitted, and run-time values are Erased
    // A field of a user's instance that depends on run-time values is computed at once, not where it is used.
    bool computes_fields = false;
    std::vector<const void*> inlined;  // the wrappers that try_inline is unfolding, outermost first
    uint32_t inline_fuel = 0;
  };

  // A closed static value whose run-time data is a constant.
  struct ComputedOnce {
    const Value* shape = nullptr;  // its leaves are numbered from zero; null if it is not worth a constant
    ir::FunctionId constant;
  };

  class MatchLowering;

  // lower.cpp: the whole program.
  void build_entry(const Declaration* main);
  const Value* reaches(const std::string& name);

  // evaluate.cpp: terms. `arguments` are applied to the term's value.
  const Value* evaluate(const Term* term, Frame& frame, Values arguments = {}, Target* tail = nullptr);
  const Value* evaluate_as(Role role, const Term* term, Frame& frame);
  Values evaluate_arguments(const Term* application, Frame& frame);
  const Value* evaluate_atom(const Term* term, Frame& frame);
  const Value* evaluate_sequence(const Term* term, Frame& frame);
  const Value* close_lambda(const Term* lambda, Frame& frame);
  const Value* capture(ValueKind kind, const Term* term, const Frame& frame);
  Frame frame_of(const Value* function);
  const Value* lookup(const core::Var* var, const Frame& frame, bool at_run_time) const;
  void name_after(const core::Var* var, const Value* value);
  Span span_within(const Term* term) const;

  // types.cpp
  const Value* evaluate_type(const Term* term, Frame& frame);
  const Term* known_case_of_type(const Term* application);
  const Value* evaluate_pi(const Term* pi, Frame& frame);
  const Value* apply_type_former(const Declaration* former, const Values& arguments);
  const Value* canonical(const Value* value);
  const Value* as_type_argument(const Value* type);
  const Value* in_role(Role role, const Value* value);
  const Value* unknown_type();
  bool is_static_type(const Value* type);
  static bool is_subtype(const Declaration* type) {
    return type != nullptr && type->name == "Subtype" && !type->span.is_users();
  }
  const Value* without_subtypes(const Value* type);
  ir::TypeId runtime_type(const Value* type);
  ir::TypeId new_runtime_type(const Value* type);
  ir::TypeId define_data_type(const Value* type);

  // apply.cpp: calls.
  const Value* apply(const Value* function, Values arguments, Target* tail = nullptr);
  const Value* apply_dynamic(const Value* function, const Values& arguments);
  const Value* apply_local(const Value* function, Values arguments, Target* tail);
  const Value* apply_named(const Value* function, Values arguments, Target* tail);
  const Value* apply_definition(const Value* function, Values arguments, Target* tail);
  const Value* unfold(const Value* function, Values arguments, Target* tail);
  const Value* try_inline(const Value* function, const Values& arguments, Target* tail, bool& done);
  bool is_instance_call(const Value* value);
  const Signature& signature_of(const Value* function);
  const Term* body_of(const Value* function);
  CallPlan plan_call(const Value* function, const Values& arguments);
  CallPlan plan_lambda(const Value* closure, const Values& arguments);
  ArgumentPlan plan_argument(const Value* function, const Parameter& parameter, Frame& frame);
  size_t count_result_parameters(const Value* function, const Value* result, Frame& frame);

  // static_results.cpp: calls that give instances, static structures and polymorphic functions.
  const Value* compute_once(const Value* function, const Values& arguments);
  ComputedOnce build_constant(const Value* function, const Values& arguments);
  const Value* unfold_static_result(const Value* function, Values arguments, Target* tail);
  void restart_if_unfolding_recurs();
  const Value* force_instance(const Value* instance);
  const Value* settle_instance(const Value* value);

  // data.cpp: constructors, fields, primitives and literals.
  const Value* construct(const Declaration* constructor, const Values& arguments);
  const Value* construct_builtin(const Declaration* constructor, const Values& fields);
  const Value* emit_construct(ir::TypeId type, uint32_t constructor, const Values& fields);
  const Value* project(const Value* structure, const Declaration* constructor, uint32_t field);
  const Value* call_extern(const Declaration* declaration, const CallPlan& plan, const Values& arguments);
  const Value* emit_primitive(ir::Prim called, const Values& arguments, ir::TypeId result);
  const Value* emit_failure(const std::string& message, ir::TypeId type);
  const Value* emit(ir::Instr instr, ir::TypeId type);
  const Value* materialise(const Value* value);
  ir::VarId operand(const Value* value, ir::TypeId type);
  void deliver(const Value* value, Target& target);

  // specialise.cpp: functions.
  const Value* call(const Value* function, const CallPlan& plan, const Values& arguments);
  const Value* make_closure(const Value* partial);
  ir::FunctionId specialise(const Value* function, const CallPlan& plan, const Values& arguments,
                            std::vector<ir::VarId>& operands);
  void require_result_type(ir::FunctionId callee, const Value* function);
  ir::Function declare_function(const Value* function);
  void check_growth(Specialisation& specialisation);
  void build(const Specialisation& specialisation);
  Remedy remedy_for(const Value* function) const;
  Span user_span() const;
  [[noreturn]] void refuse_to_run(const Declaration& declaration) const;
  [[noreturn]] void refuse(const std::string& message) const;

  // boxing.cpp: values whose types only the running program knows.
  const Value* boxed_type() { return values_.intern({.kind = ValueKind::Boxed}); }
  ir::TypeId box_type();
  bool needs_box(const Term* retyping, Frame& frame);
  bool can_cast(ir::TypeId from, ir::TypeId to) const;
  const Value* cast(const Value* value, ir::TypeId to);
  const Value* box_unless_castable(const Value* value, ir::TypeId to);
  ir::TypeId most_boxed_form(const Declaration* type);
  const Value* unknown_argument(Role role);
  const Value* unbox_as(const Value* value, const Declaration* type);

  // border.cpp: imports and exports.
  bool is_extern(const Declaration* declaration) const;
  const Value* call_import(const Declaration* declaration, const CallPlan& plan, const Values& arguments);
  void build_exports();
  void build_export(const std::string& symbol, const Declaration* declaration, const CallPlan& plan);
  void end_export(const Value* outcome, const CallPlan& plan);
  static bool can_fail(const CallPlan& plan);
  static const Value* value_type(const CallPlan& plan);
  std::string find_misfit(const CallPlan& plan, bool is_export);
  ir::TypeId c_type(ir::TypeId type) const;
  const Value* to_c(const Value* value);
  const Value* from_c(const Value* value, ir::TypeId type);
  const Value* convert_enumeration(const Value* value, ir::TypeId to);

  // match.cpp
  const Value* evaluate_match(const Term* match, Frame& frame, const Values& arguments, Target* tail);

  core::Prelude& prelude_;
  TermFacts& facts_;
  Findings& findings_;
  const Border& border_;
  ValueTable values_;
  ir::Program program_;
  Context context_;
  uint32_t unfolding_depth_ = 0;
  std::unordered_map<const void*, uint32_t> static_nesting_;  // of unfold_static_result, by code_of
  bool is_outdated_ = false;  // a structure has become run-time data; the run goes on only to find others

  std::unordered_map<const Value*, const Value*> unfolded_;         // closed type synonyms and instances
  std::unordered_map<const Value*, const Value*> representatives_;  // of type functions
  std::unordered_map<const Value*, const Value*> without_subtypes_;
  std::unordered_map<const Value*, ir::TypeId> runtime_types_;
  std::unordered_map<const Value*, ComputedOnce> computed_once_;
  Boxing boxing_;
  bool has_casts_ = false;
  std::unordered_map<const Term*, core::DecisionTrees> decision_trees_;

  std::deque<Specialisation> specialisations_;
  std::unordered_map<const Value*, ir::FunctionId> functions_;
  std::vector<const Specialisation*> unbuilt_;
  std::unordered_map<const void*, uint32_t> specialisation_counts_;
  std::unordered_map<std::string, uint32_t> name_uses_;
  std::unordered_set<std::string> assumed_unreached_;
};

}  // namespace beans::lower
