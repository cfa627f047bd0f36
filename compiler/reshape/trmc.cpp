// Tail recursion modulo constructors (Leijen and Lorenzen, "Tail Recursion Modulo Context").
//
// A function that returns `x :: f xs` becomes a loop that builds the cell first, with a hole for the
// recursive result, and carries the unfinished value along as a context.
#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/repr/layout.h"
#include "compiler/reshape/passes.h"

namespace beans::reshape {

using namespace ir;

namespace {

// A recursive call whose result is only wrapped in cells and returned.
struct Recursion {
  size_t call = 0;
  std::vector<size_t> cells;  // innermost first; none for a plain tail call
};

std::optional<Recursion> find_recursion(const Function& function, FunctionId self, const Block& block) {
  if (block.exit.kind != ExitKind::Return) return std::nullopt;
  // What follows the call will run before it, so it must be plain.
  size_t end = block.instrs.size();
  while (end > 0 && effects_of(block.instrs[end - 1]).only_computes()) --end;
  if (end == 0 || block.instrs[end - 1].op != Op::Call || block.instrs[end - 1].callee != self)
    return std::nullopt;

  Recursion recursion{end - 1};
  std::vector<VarId> chain{block.instrs[recursion.call].result};
  for (size_t i = end; i < block.instrs.size(); ++i) {
    const Instr& instr = block.instrs[i];
    const auto uses = std::count_if(instr.args.begin(), instr.args.end(), [&](VarId arg) {
      return std::find(chain.begin(), chain.end(), arg) != chain.end();
    });
    if (uses == 0) continue;
    const bool wraps = instr.op == Op::Construct && function.type_of(instr.result) == function.result &&
                       std::find(instr.args.begin(), instr.args.end(), chain.back()) != instr.args.end();
    if (uses > 1 || !wraps) return std::nullopt;
    recursion.cells.push_back(i);
    chain.push_back(instr.result);
  }
  if (block.exit.value != chain.back()) return std::nullopt;
  return recursion;
}

class LoopBuilder {
 public:
  LoopBuilder(Program& program, FunctionId self)
      : function_(program[self]),
        self_(self),
        context_type_(program.types.applied(TypeKind::Context, function_.result)),
        context_(function_.new_var(context_type_)),
        loop_(function_.new_join()) {}

  void run() {
    for_each_block(function_.body, [&](Block& block) {
      if (auto recursion = find_recursion(function_, self_, block)) {
        continue_loop(block, *recursion);
      } else if (block.exit.kind == ExitKind::Return) {
        block.exit.value =
            append(block, {.op = Op::Plug, .args = {context_, block.exit.value}}, function_.result);
      }
    });

    // The old parameters become the loop's.
    std::vector<Param> loop_params;
    std::vector<VarId> args;
    for (Param& param : function_.params) {
      loop_params.push_back(param);
      const Variable old = function_.vars[param.var.index];
      param.var = args.emplace_back(function_.new_var(old.type, old.name));
    }
    loop_params.push_back({context_});
    Block start{.exit = Exit::unreachable(function_.span)};
    args.push_back(append(start, {.op = Op::EmptyContext}, context_type_));
    start.exit = Exit::jump(loop_, std::move(args), function_.span);
    function_.body = {.exit = Exit::define_join(loop_, std::move(loop_params), std::move(function_.body),
                                                std::move(start), function_.span)};
  }

 private:
  VarId append(Block& block, Instr instr, TypeId type) {
    instr.result = function_.new_var(type);
    instr.span = block.exit.span;
    return block.instrs.emplace_back(std::move(instr)).result;
  }

  void continue_loop(Block& block, const Recursion& recursion) {
    std::vector<Instr> old = std::exchange(block.instrs, {});
    for (size_t i = 0; i < old.size(); ++i) {
      const bool is_cell =
          std::find(recursion.cells.begin(), recursion.cells.end(), i) != recursion.cells.end();
      if (i != recursion.call && !is_cell) block.instrs.push_back(std::move(old[i]));
    }

    VarId context = context_;
    for (size_t k = recursion.cells.size(); k-- > 0;) {
      Instr cell = old[recursion.cells[k]];
      const VarId inner = old[k == 0 ? recursion.call : recursion.cells[k - 1]].result;
      const auto field =
          static_cast<uint32_t>(std::find(cell.args.begin(), cell.args.end(), inner) - cell.args.begin());
      cell.args[field] = append(block, {.op = Op::Hole}, function_.result);
      Instr extend{.op = Op::Extend, .args = {context, cell.result}, .ctor = cell.ctor, .field = field};
      block.instrs.push_back(std::move(cell));
      context = append(block, std::move(extend), context_type_);
    }

    Instr& call = old[recursion.call];
    call.args.push_back(context);
    block.exit = Exit::jump(loop_, std::move(call.args), call.span);
  }

  Function& function_;
  FunctionId self_;
  TypeId context_type_;
  VarId context_;
  JoinId loop_;
};

}  // namespace

void trmc(Program& program) {
  const repr::Layouts layouts(program.types);
  const Components groups = tail_call_groups(program);
  for (uint32_t index = 0; index < program.functions.size(); ++index) {
    const Function& function = program.functions[index];
    // Filling the context would come after the tail calls to the rest of a group, and cost stack.
    if (function.is_constant() || !layouts[function.result].is_indirect ||
        groups.members[groups.of[index]].size() > 1) {
      continue;
    }
    bool gains = false;
    for_each_block(function.body, [&](const Block& block) {
      const auto recursion = find_recursion(function, FunctionId(index), block);
      gains |= recursion && !recursion->cells.empty();
    });
    if (gains) LoopBuilder(program, FunctionId(index)).run();
  }
}

}  // namespace beans::reshape
