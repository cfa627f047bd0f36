// Decides which parameters of functions and join points are borrowed ("Counting Immutable Beans",
// section 5.2).
//
// The paper owns a parameter as soon as any part of it is consumed, so a search that returns what it
// finds counts every node on its way. Here a parameter is borrowed unless that would cost a reuse,
// an update in place or a tail call, hide a death that can be observed, or merely move an increment
// from the caller to the callee. Facts about variables imply one another across the whole program;
// the least solution is found by one search of that graph, so recursive groups need no iteration.
#include "compiler/rc/borrowing.h"

#include <map>
#include <tuple>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/closure_kinds.h"
#include "compiler/ir/analysis/recursive_types.h"
#include "compiler/ir/analysis/resources.h"
#include "compiler/ir/primitives.h"
#include "compiler/rc/implications.h"
#include "compiler/rc/ownership.h"
#include "compiler/rc/reuse_candidates.h"
#include "compiler/repr/layout.h"

namespace beans::rc {

using namespace ir;

namespace {

enum class Fact : uint8_t {
  Escapes,   // it, or a part, may end up in another value or in the result
  Wanted,    // something gains from it, or a part, being unique
  Consumed,  // some use takes a reference to all of it
  Owned,     // it does not rest on a borrowed parameter
};
constexpr uint32_t kFactCount = 4;

constexpr const char* kDiesOnTime = "it may hold a promise or a file, which must die on time";

class BorrowInference {
 public:
  explicit BorrowInference(const Program& program)
      : program_(program),
        layouts_(program.types),
        cycles_(program),
        kinds_(program),
        observers_(find_observers(program)),
        updatable_(find_updatable_types()),
        observable_(find_resource_holders(program)),
        first_variable_(first_variables(program)),
        facts_(first_variable_.back() * kFactCount) {}

  Borrowing run(bool will_reuse) {
    // Which arguments a call's result may contain must be known before anything else.
    for_each_function([&] { find_escapes(); });
    for_each_function([&] { constrain_function(); });
    if (will_reuse) for_each_function([&] { want_reused_cells(); });
    Borrowing found;
    for_each_function([&] { decide(found); });
    return found;
  }

 private:
  template <class Action>
  void for_each_function(Action action) {
    for (uint32_t index = 0; index < program_.functions.size(); ++index) {
      current_ = FunctionId(index);
      action();
    }
  }

  const Function& function() const { return program_[current_]; }
  uint32_t fact(Fact kind, FunctionId owner, VarId var) const {
    return (first_variable_[owner.index] + var.index) * kFactCount + static_cast<uint32_t>(kind);
  }
  uint32_t fact(Fact kind, VarId var) const { return fact(kind, current_, var); }

  std::vector<bool> find_updatable_types() const {
    std::vector<bool> own(program_.types.size());
    for (uint32_t index = 0; index < own.size(); ++index) {
      const TypeKind kind = program_.types.kind(TypeId(index));
      own[index] =
          kind == TypeKind::Data ? layouts_[TypeId(index)].is_indirect : !is_scalar(kind) && !is_number(kind);
    }
    return reaching(parts_of_types(program_.types), std::move(own));
  }

  bool updatable(VarId var) const { return updatable_[function().type_of(var).index]; }
  void want(VarId var, const Cause& cause) {
    if (updatable(var)) facts_.establish(fact(Fact::Wanted, var), cause);
  }
  void want_with(uint32_t premise, VarId var, const Cause& cause = {}) {
    if (updatable(var)) facts_.imply(premise, fact(Fact::Wanted, var), cause);
  }

  void find_escapes() {
    for_each_block(function().body, [&](const Block& block) {
      for (const Instr& instr : block.instrs) {
        for (size_t i = 0; i < instr.args.size(); ++i) {
          if (!updatable(instr.args[i])) continue;
          const uint32_t escapes = fact(Fact::Escapes, instr.args[i]);
          if (instr.op == Op::Call || instr.op == Op::Fork) {
            facts_.imply(fact(Fact::Escapes, instr.callee, program_[instr.callee].params[i].var), escapes);
          } else if (i == 0 && is_read(instr)) {
            facts_.imply(fact(Fact::Escapes, instr.result), escapes);
          } else if (instr.op == Op::Construct || takes(program_, instr, i)) {
            facts_.establish(escapes, {});
          }
        }
      }
      if (block.exit.kind == ExitKind::Return && updatable(block.exit.value)) {
        facts_.establish(fact(Fact::Escapes, block.exit.value), {});
      }
    });
    for_each_jump([&](const Exit&, VarId arg, VarId param) {
      facts_.imply(fact(Fact::Escapes, param), fact(Fact::Escapes, arg));
    });
  }

  template <class Action>
  void for_each_jump(Action action) const {
    const Definitions definitions(function());
    for_each_block(function().body, [&](const Block& block) {
      const Exit& exit = block.exit;
      for (size_t i = 0; i < exit.args.size(); ++i)
        action(exit, exit.args[i], definitions.params_of(exit.join)[i].var);
    });
  }

  void constrain_function() {
    std::vector<bool> inspected(function().vars.size());
    for_each_block(function().body, [&](const Block& block) {
      for (const Instr& instr : block.instrs) {
        if (instr.op == Op::Project) inspected[instr.args[0].index] = true;
        constrain_instr(instr);
      }
      if (block.exit.kind == ExitKind::Return) {
        facts_.establish(fact(Fact::Consumed, block.exit.value), {"it is returned", block.exit.span});
      }
      const Instr* call = tail_call(block);
      if (call != nullptr && cycles_.are_joined(call->callee, current_)) keep_tail_call(*call);
    });
    for_each_jump([&](const Exit& jump, VarId arg, VarId param) {
      want_with(fact(Fact::Wanted, param), arg);
      facts_.imply(fact(Fact::Owned, param), fact(Fact::Consumed, arg));
      facts_.imply(fact(Fact::Owned, arg), fact(Fact::Owned, param), {"a loop replaces it", jump.span});
    });

    for (const Param& param : function().params) {
      constrain_param(param, inspected);
      if (cycles_.is_entered_as_closure[current_.index])
        facts_.establish(fact(Fact::Owned, param.var),
                         {"a tail call of a closure may pass it", function().span});
    }
    for_each_block(function().body, [&](const Block& block) {
      for (const Param& param : block.exit.params) constrain_param(param, inspected);
    });
  }

  void constrain_param(const Param& param, const std::vector<bool>& inspected) {
    const uint32_t owned = fact(Fact::Owned, param.var);
    const TypeId type = function().type_of(param.var);
    if (program_.is_way_in(current_)) facts_.establish(owned, {"it is called from outside", function().span});
    if (param.borrowed) return;  // `@&`
    facts_.imply(fact(Fact::Wanted, param.var), owned);
    // Owning a cell that is walked would count on every step, to save one increment at the end.
    if (!inspected[param.var.index] || !layouts_[type].is_indirect)
      facts_.imply(fact(Fact::Consumed, param.var), owned);
    if (observable_[type.index] && observers_[current_.index]) {
      facts_.establish(owned, {kDiesOnTime, function().span});
    }
  }

  void keep_tail_call(const Instr& call) {
    for (size_t i = 0; i < call.args.size(); ++i) {
      facts_.imply(fact(Fact::Owned, call.args[i]),
                   fact(Fact::Owned, call.callee, program_[call.callee].params[i].var),
                   {"a tail call passes it a new value", call.span});
    }
  }

  void constrain_instr(const Instr& instr) {
    if (is_read(instr)) {
      constrain_read(instr);
    } else if (const VarId lender = source_of(program_, instr); lender.valid()) {
      facts_.imply(fact(Fact::Owned, lender), fact(Fact::Owned, instr.result));
    } else if (!is_immortal(instr)) {
      facts_.establish(fact(Fact::Owned, instr.result), {});
    }
    if (instr.has(kTestsCount))
      facts_.establish(fact(Fact::Owned, instr.args[0]), {"it is freed on the way", instr.span});
    for (size_t i = 0; i < instr.args.size(); ++i) {
      if (instr.op == Op::Call || instr.op == Op::Fork) {
        constrain_argument(instr, i);
      } else if (instr.op == Op::Apply) {
        constrain_applied(instr, i);
      } else if (takes(program_, instr, i)) {
        constrain_operand(instr, i);
      }
    }
  }

  void constrain_read(const Instr& read) {
    const VarId source = read.args[0];
    want_with(fact(Fact::Wanted, read.result), source);
    facts_.imply(fact(Fact::Owned, source), fact(Fact::Owned, read.result));
    const bool holds_references = layouts_[function().type_of(read.result)].references() > 0;
    if (read.op == Op::Project && !layouts_[function().type_of(source)].is_indirect && holds_references) {
      facts_.imply(fact(Fact::Consumed, read.result), fact(Fact::Consumed, source));
    }
  }

  void constrain_argument(const Instr& call, size_t position) {
    const VarId arg = call.args[position];
    const Param& param = program_[call.callee].params[position];
    const Cause passed{"it is passed to", call.span, call.callee};
    facts_.imply(fact(Fact::Owned, call.callee, param.var), fact(Fact::Consumed, arg), passed);
    // What a fork borrows lives until its Await, though the task may be done with it long before.
    if (call.op == Op::Fork && observable_[function().type_of(arg).index])
      facts_.establish(fact(Fact::Owned, call.callee, param.var), {kDiesOnTime, call.span});
    if (!param.borrowed) want_with(fact(Fact::Wanted, call.callee, param.var), arg, passed);
    if (facts_.holds(fact(Fact::Escapes, call.callee, param.var)))
      want_with(fact(Fact::Wanted, call.result), arg);
  }

  // What holds of any parameter that an operand of an application may reach. The closure itself reaches its
  // captures.
  struct Receivers {
    uint32_t wanted;
    uint32_t owned;
    bool escapes = false;
  };

  Receivers receivers_of(TypeId type, size_t count, size_t position) {
    const auto [entry, is_new] = receivers_.try_emplace({type, count, position});
    if (!is_new) return entry->second;
    Receivers& found = entry->second = {facts_.add_fact(), facts_.add_fact()};
    for (const auto& [callee, captured] : kinds_.of(type)) {
      const std::vector<Param>& params = program_[callee].params;
      // It goes into a larger closure, or to the one that is returned.
      if (captured + count < params.size() || captured + position > params.size()) {
        facts_.establish(found.wanted, {});
        continue;
      }
      for (size_t i = position == 0 ? 0 : captured + position - 1; i < captured + position; ++i) {
        facts_.imply(fact(Fact::Wanted, callee, params[i].var), found.wanted);
        if (position != 0) facts_.imply(fact(Fact::Owned, callee, params[i].var), found.owned);
        found.escapes = found.escapes || facts_.holds(fact(Fact::Escapes, callee, params[i].var));
      }
    }
    return found;
  }

  void constrain_applied(const Instr& apply, size_t position) {
    const VarId arg = apply.args[position];
    const Receivers receivers =
        receivers_of(function().type_of(apply.args[0]), apply.args.size() - 1, position);
    const Cause cause{position == 0 ? "it is called" : "it is passed to a closure", apply.span};
    want_with(receivers.wanted, arg, cause);
    facts_.imply(receivers.owned, fact(Fact::Consumed, arg), cause);
    if (receivers.escapes) want_with(fact(Fact::Wanted, apply.result), arg, cause);
  }

  void constrain_operand(const Instr& instr, size_t position) {
    const VarId arg = instr.args[position];
    facts_.establish(fact(Fact::Consumed, arg), {"it is stored", instr.span});
    if (position == 0 && effects_of(instr).has(kUpdates)) {
      want(arg, {"it is updated in place", instr.span});
    } else if (instr.op == Op::Primitive && !effects_of(instr).has(kUpdates) &&
               !effects_of(instr).only_computes()) {
      want(arg, {"it is handed to the runtime", instr.span});
    } else {
      want_with(fact(Fact::Wanted, instr.result), arg);
    }
  }

  void want_reused_cells() {
    for (const ReuseCandidate& candidate : find_reuse_candidates(program_, layouts_, function()))
      want(candidate.cell, {"a cell of it is reused", candidate.span});
  }

  bool can_borrow(const Param& param) const {
    const TypeId type = function().type_of(param.var);
    return program_.types.is_counted(type) && !facts_.holds(fact(Fact::Owned, param.var));
  }

  void decide(Borrowing& found) const {
    std::vector<bool>& borrowed = found.borrowed.emplace_back(function().vars.size());
    for_each_block(function().body, [&](const Block& block) {
      for (const Param& param : block.exit.params) borrowed[param.var.index] = can_borrow(param);
    });
    std::vector<OwnershipReason>& reasons = found.reasons.emplace_back();
    for (const Param& param : function().params) {
      borrowed[param.var.index] = can_borrow(param);
      const Cause& cause = facts_.cause(fact(Fact::Owned, param.var));
      OwnershipReason& reason = reasons.emplace_back();
      if (cause.text == nullptr) continue;
      reason = {cause.text, cause.span};
      if (cause.callee.valid()) reason.text += ' ' + program_[cause.callee].lean_name;
    }
  }

  const Program& program_;
  repr::Layouts layouts_;
  TailCycles cycles_;
  ClosureKinds kinds_;
  std::map<std::tuple<TypeId, size_t, size_t>, Receivers> receivers_;
  std::vector<bool> observers_;   // by function
  std::vector<bool> updatable_;   // by type: may hold something that can be updated in place
  std::vector<bool> observable_;  // by type: may hold something whose death can be observed
  std::vector<uint32_t> first_variable_;
  Implications facts_;
  FunctionId current_;
};

}  // namespace

Borrowing find_borrowing(const Program& program, bool will_reuse) {
  return BorrowInference(program).run(will_reuse);
}

}  // namespace beans::rc
