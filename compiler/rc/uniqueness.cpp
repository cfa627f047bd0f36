// Finds the cells and arrays that are unique and single-threaded wherever they are released or
// updated, so that these places need no test and no slow path.
//
// An object is so from its making until a variable that holds it is incremented, or lent to code that
// may increment or mark it. No task can reach it meanwhile. The pass follows each reference slot
// through flat values, jumps, calls and results of the whole program, and assumes the best for
// whatever no such cause reaches. What is read from a cell or an array is never proved unique.
#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/primitives.h"
#include "compiler/rc/ownership.h"
#include "compiler/rc/passes.h"
#include "compiler/repr/layout.h"

namespace beans::rc {

using namespace ir;

namespace {

// A run of reference slots. Each has two facts, which are nodes of the graph.
struct References {
  uint32_t first = 0;
  uint32_t count = 0;

  // The slot's object may have other holders.
  uint32_t shared(uint32_t slot) const { return 2 * (first + slot); }
  // It may get another holder through this variable.
  uint32_t retained(uint32_t slot) const { return 2 * (first + slot) + 1; }
};

class UniquenessProver {
 public:
  explicit UniquenessProver(Program& program) : program_(program), layouts_(program.types) {
    for (const Function& function : program.functions) {
      results_.push_back(new_references(function.result));
      auto& variables = variables_.emplace_back();
      for (const Variable& variable : function.vars) variables.push_back(new_references(variable.type));
    }
  }

  void run() {
    for (FunctionId id : program_.ways_in()) distrust_parameters(id);
    for (current_ = 0; current_ < program_.functions.size(); ++current_) constrain_function();
    const std::vector<bool> holds = reachable(implies_, given_);
    for (current_ = 0; current_ < program_.functions.size(); ++current_) {
      for_each_instr(program_.functions[current_].body, [&](Instr& instr) {
        const bool releases =
            (instr.op == Op::Open || instr.op == Op::Reset) && layout_of(instr.args[0]).is_indirect;
        if (releases || instr.has(kHasUniqueForm)) instr.unique = !holds[of(instr.args[0]).shared(0)];
      });
    }
  }

 private:
  References new_references(TypeId type) {
    const References references{static_cast<uint32_t>(implies_.size() / 2), layouts_[type].references()};
    for (uint32_t slot = 0; slot < references.count; ++slot) {
      implies_.emplace_back();
      implies_.push_back({references.shared(slot)});
    }
    return references;
  }

  References of(VarId var) const { return variables_[current_][var.index]; }
  const repr::Layout& layout_of(VarId var) const {
    return layouts_[program_.functions[current_].type_of(var)];
  }

  void share(References value) {
    for (uint32_t slot = 0; slot < value.count; ++slot) given_.push_back(value.shared(slot));
  }

  void retain(References value) {
    for (uint32_t slot = 0; slot < value.count; ++slot) given_.push_back(value.retained(slot));
  }

  void move(References from, References to) {
    for (uint32_t slot = 0; slot < from.count; ++slot) implies_[from.shared(slot)].push_back(to.shared(slot));
  }

  void pass(References arg, References param, bool borrowed) {
    if (!borrowed) return move(arg, param);
    for (uint32_t slot = 0; slot < arg.count; ++slot)
      implies_[param.retained(slot)].push_back(arg.retained(slot));
  }

  void distrust_parameters(FunctionId function) {
    for (const Param& param : program_[function].params) share(variables_[function.index][param.var.index]);
  }

  void constrain_function() {
    const Function& function = program_.functions[current_];
    const Definitions definitions(function);
    if (function.is_constant()) share(results_[current_]);
    for_each_block(function.body, [&](const Block& block) {
      for (const Instr& instr : block.instrs) constrain(instr);
      const Exit& exit = block.exit;
      if (exit.kind == ExitKind::Return)
        pass(of(exit.value), results_[current_], function.lender.has_value());
      for (size_t i = 0; i < exit.args.size(); ++i) {
        const Param& param = definitions.params_of(exit.join)[i];
        pass(of(exit.args[i]), of(param.var), param.borrowed);
      }
    });
  }

  void constrain(const Instr& instr) {
    switch (instr.op) {
      case Op::Inc: return retain(of(instr.args[0]));
      case Op::Construct: return constrain_construct(instr);
      case Op::Project: return constrain_projection(instr);
      case Op::Call: return constrain_call(instr);
      case Op::Primitive: return constrain_primitive(instr);
      case Op::MakeArray: return;
      case Op::Apply:
        for (size_t i = 0; i < instr.args.size(); ++i) {
          if (instr.lends(i)) retain(of(instr.args[i]));
        }
        return share(of(instr.result));
      case Op::Fork:
        for (VarId lent : lent_arguments(program_, instr)) retain(of(lent));
        [[fallthrough]];
      case Op::Pap: distrust_parameters(instr.callee); [[fallthrough]];
      default:
        if (instr.result.valid()) share(of(instr.result));
    }
  }

  void constrain_construct(const Instr& instr) {
    const repr::Layout& layout = layout_of(instr.result);
    for (size_t field = 0; !layout.is_indirect && field < instr.args.size(); ++field) {
      const References part = of(instr.args[field]);
      for (uint32_t slot = 0; slot < part.count; ++slot) {
        const uint32_t position = layout.constructors[instr.ctor].of_field[field][slot];
        implies_[part.shared(slot)].push_back(of(instr.result).shared(position));
        if (is_view(instr)) implies_[of(instr.result).retained(position)].push_back(part.retained(slot));
      }
    }
  }

  void constrain_projection(const Instr& instr) {
    const repr::Layout& layout = layout_of(instr.args[0]);
    const References whole = of(instr.args[0]);
    const References part = of(instr.result);
    if (layout.is_indirect) return share(part);
    for (uint32_t slot = 0; slot < part.count; ++slot) {
      const uint32_t position = layout.constructors[instr.ctor].of_field[instr.field][slot];
      implies_[whole.shared(position)].push_back(part.shared(slot));
      implies_[part.retained(slot)].push_back(whole.retained(position));
    }
  }

  void constrain_call(const Instr& call) {
    for (size_t i = 0; i < call.args.size(); ++i) {
      const Param& param = program_[call.callee].params[i];
      pass(of(call.args[i]), variables_[call.callee.index][param.var.index], param.borrowed);
    }
    const bool is_lent = program_[call.callee].lender.has_value();
    pass(results_[call.callee.index], of(call.result), is_lent);
    if (is_lent) share(of(call.result));
  }

  void constrain_primitive(const Instr& instr) {
    const bool is_number = layout_of(instr.result).slots == std::vector{repr::Slot::Number};
    const bool may_return_argument =
        of(instr.result).count > 0 && !is_number && !is_read(instr) && !instr.has(kFresh);
    for (size_t i = 0; i < instr.args.size(); ++i) {
      const bool may_retain = may_return_argument || effects_of(instr).has(kShares | kSpawns);
      if (may_retain && !takes(program_, instr, i)) retain(of(instr.args[i]));
    }
    if (instr.has(kFresh)) return;
    if (instr.has(kHasUniqueForm)) return move(of(instr.args[0]), of(instr.result));
    share(of(instr.result));
  }

  Program& program_;
  repr::Layouts layouts_;
  Graph implies_;
  std::vector<uint32_t> given_;
  std::vector<References> results_;                 // by function
  std::vector<std::vector<References>> variables_;  // by function, then by variable
  size_t current_ = 0;
};

}  // namespace

void uniqueness(Program& program) { UniquenessProver(program).run(); }

}  // namespace beans::rc
