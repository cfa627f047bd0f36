// Lets a function return what it has only borrowed, after "Fully-Automatic Type Inference for Borrows with
// Lifetimes".
//
// A function *lends* its result if all that it returns is read from one borrowed parameter, its *lender*: as
// it is, or inside flat values such as an Option or a tuple. A call of it is then a read of that argument,
// like a projection, so a lookup in a shared map counts nothing unless the caller keeps what it finds.
//
// The paper also keeps borrows inside cells. Here a cell always owns its fields, so that it can be reused and
// marked.
#include <algorithm>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/rc/ownership.h"
#include "compiler/rc/passes.h"
#include "compiler/repr/layout.h"

namespace beans::rc {

using namespace ir;

namespace {

// What a value rests on: the position of a parameter, or one of these.
using Root = uint32_t;
constexpr Root kNothing = UINT32_MAX;  // it needs no count, or is yet to be seen
constexpr Root kOwned = UINT32_MAX - 1;

Root meet(Root a, Root b) { return a == kNothing || a == b ? b : b == kNothing ? a : kOwned; }

class Roots {
 public:
  Roots(const Program& program, const repr::Layouts& layouts, const Function& function,
        const std::vector<Root>& results)
      : program_(program),
        layouts_(layouts),
        function_(function),
        results_(results),
        definitions_(function),
        uses_(count_uses(function)),
        roots_(function.vars.size(), kNothing) {
    for (size_t i = 0; i < function.params.size(); ++i)
      lower(function.params[i].var, function.params[i].borrowed ? i : kOwned);
    for (has_changed_ = true; std::exchange(has_changed_, false);)
      for_each_block(function.body, [&](const Block& block) { follow(block); });
  }

  Root of_result() const {
    Root root = kNothing;
    for_each_block(function_.body, [&](const Block& block) {
      if (block.exit.kind == ExitKind::Return) root = meet(root, of_returned(block.exit.value));
    });
    return root;
  }

  // The flat value that is built only to be returned, if `var` is one.
  const Instr* wrapper(VarId var) const {
    const Instr* built = definitions_.of(var, Op::Construct);
    const bool is_flat = built != nullptr && !layouts_[function_.type_of(var)].is_indirect;
    return is_flat && uses_[var.index] == 1 && built->args.size() < 64 ? built : nullptr;
  }

 private:
  void lower(VarId var, Root root) {
    if (!program_.types.is_counted(function_.type_of(var))) return;
    const Root met = meet(roots_[var.index], root);
    has_changed_ = std::exchange(roots_[var.index], met) != met || has_changed_;
  }

  Root of_instr(const Instr& instr) const {
    if (is_immortal(instr)) return kNothing;
    if (is_read(instr)) return roots_[instr.args[0].index];
    const Root lender = instr.op == Op::Call ? results_[instr.callee.index] : kOwned;
    return lender == kNothing || lender == kOwned ? lender : roots_[instr.args[lender].index];
  }

  void follow(const Block& block) {
    for (const Instr& instr : block.instrs) lower(instr.result, of_instr(instr));
    for (size_t i = 0; i < block.exit.args.size(); ++i) {
      const Param& param = definitions_.params_of(block.exit.join)[i];
      lower(param.var, param.borrowed ? roots_[block.exit.args[i].index] : kOwned);
    }
  }

  Root of_returned(VarId var) const {
    const Instr* built = wrapper(var);
    if (built == nullptr) return roots_[var.index];
    Root root = kNothing;
    for (VarId field : built->args) root = meet(root, of_returned(field));
    return root;
  }

  const Program& program_;
  const repr::Layouts& layouts_;
  const Function& function_;
  const std::vector<Root>& results_;
  const Definitions definitions_;
  const std::vector<uint32_t> uses_;
  std::vector<Root> roots_;
  bool has_changed_ = false;
};

// Closures, forks and the runtime expect to own a result. Counting a number costs less than keeping its
// source.
std::vector<Root> find_candidates(const Program& program, const repr::Layouts& layouts) {
  std::vector<Root> results;
  for (const Function& function : program.functions) {
    const bool may_lend = std::ranges::any_of(layouts[function.result].slots, repr::may_hold_others) &&
                          std::ranges::any_of(function.params, &Param::borrowed);
    results.push_back(may_lend ? kNothing : kOwned);
  }
  for (FunctionId id : program.ways_in()) results[id.index] = kOwned;
  for (const Function& function : program.functions) {
    for_each_instr(function.body, [&](const Instr& instr) {
      if (instr.op == Op::Pap || instr.op == Op::Fork) results[instr.callee.index] = kOwned;
    });
  }
  return results;
}

void lend_wrappers(const Roots& roots, VarId returned, std::vector<bool>& is_lent) {
  const Instr* built = roots.wrapper(returned);
  if (built == nullptr) return;
  is_lent[returned.index] = true;
  for (VarId field : built->args) lend_wrappers(roots, field, is_lent);
}

}  // namespace

bool borrowed_results(Program& program) {
  const repr::Layouts layouts(program.types);
  std::vector<Root> results = find_candidates(program, layouts);
  // Callees come first. A recursive group starts from the best, and gives way until it agrees with itself.
  for (const std::vector<uint32_t>& group : find_components(call_graph(program)).members) {
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (uint32_t id : group) {
        if (results[id] == kOwned) continue;
        const Root root =
            meet(results[id], Roots(program, layouts, program.functions[id], results).of_result());
        has_changed = std::exchange(results[id], root) != root || has_changed;
      }
      for (uint32_t id : group) {
        if (has_changed || results[id] != kNothing) continue;
        results[id] = kOwned;
        has_changed = true;
      }
    }
  }
  for (size_t id = 0; id < results.size(); ++id) {
    if (results[id] == kOwned) continue;
    Function& function = program.functions[id];
    function.lender = results[id];
    const Roots roots(program, layouts, function, results);
    std::vector<bool> is_lent(function.vars.size());
    for_each_block(function.body, [&](const Block& block) {
      if (block.exit.kind == ExitKind::Return) lend_wrappers(roots, block.exit.value, is_lent);
    });
    for_each_instr(function.body, [&](Instr& instr) {
      if (is_lent[instr.result.index]) instr.lent = (uint64_t{1} << instr.args.size()) - 1;
    });
  }
  return std::ranges::any_of(results, [](Root root) { return root != kOwned; });
}

}  // namespace beans::rc
