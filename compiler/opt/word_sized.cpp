// "May exceed a word" and "is wide" both spread along the flow of values through the whole program. So a
// loop's variable fits a word unless it can receive a value that might not.
#include "compiler/opt/word_sized.h"

#include <gmpxx.h>

namespace beans::opt {

using namespace ir;

int literal_bits(const Instr* instr) {
  if (instr == nullptr || instr->op != Op::Literal) return -1;
  return static_cast<int>(mpz_sizeinbase(mpz_class(instr->text, 10).get_mpz_t(), 2));
}

int exponent_of_two(const Instr* instr) {
  const int bits = literal_bits(instr);
  return bits > 0 && bits <= 65 && mpz_popcount(mpz_class(instr->text, 10).get_mpz_t()) == 1 ? bits - 1 : -1;
}

WordSized::WordSized(const Program& program, const std::vector<FunctionId>& roots)
    : first_(first_variables(program)),
      exceeds_with_(first_.back() + program.functions.size()),
      wide_with_(exceeds_with_.size()) {
  for (FunctionId root : roots) {
    for (const Param& param : program[root].params) exceeding_.push_back(node(root, param.var));
  }
  for (size_t id = 0; id < program.functions.size(); ++id) constrain(program, FunctionId(id));
  may_exceed_ = reachable(exceeds_with_, std::move(exceeding_));
  is_wide_ = reachable(wide_with_, std::move(wide_));
}

void WordSized::flow(uint32_t from, uint32_t to) {
  exceeds_with_[from].push_back(to);
  wide_with_[from].push_back(to);
}

void WordSized::constrain(const Program& program, FunctionId id) {
  const Function& function = program[id];
  const Definitions definitions(function);
  const auto is_nat = [&](VarId var) { return function.type_of(var) == kNat; };
  for (size_t var = 0; var < function.vars.size(); ++var) {
    if (!is_nat(VarId(var))) exceeding_.push_back(node(id, VarId(var)));
  }
  for_each_block(function.body, [&](const Block& block) {
    for (const Instr& instr : block.instrs) {
      for (size_t i = 0; instr.callee.valid() && i < program[instr.callee].params.size(); ++i) {
        const uint32_t param = node(instr.callee, program[instr.callee].params[i].var);
        instr.op == Op::Call ? flow(node(id, instr.args[i]), param) : exceeding_.push_back(param);
      }
      if (!is_nat(instr.result)) continue;
      if (instr.op == Op::Primitive) {
        constrain_primitive(id, instr, definitions);
      } else if (instr.op == Op::Call) {
        flow(first_.back() + instr.callee.index, node(id, instr.result));
      } else if (instr.op != Op::Literal || literal_bits(&instr) > 64) {
        exceeding_.push_back(node(id, instr.result));
      }
    }
    const Exit& exit = block.exit;
    if (exit.kind == ExitKind::Return) flow(node(id, exit.value), first_.back() + id.index);
    for (size_t i = 0; i < exit.args.size(); ++i)
      flow(node(id, exit.args[i]), node(id, definitions.params_of(exit.join)[i].var));
  });
}

void WordSized::constrain_primitive(FunctionId id, const Instr& instr, const Definitions& definitions) {
  const uint32_t result = node(id, instr.result);
  const auto arg = [&](size_t i) { return node(id, instr.args[i]); };
  const auto second = [&] { return definitions.of(instr.args[1]); };
  switch (instr.primitive) {
    case Prim::nat_of_u64:
      if (may_fill_word(definitions, instr.args[0])) wide_.push_back(result);
      return;
    case Prim::nat_mod: {
      const bool is_word =
          exponent_of_two(second()) == 64 || (literal_bits(second()) > 1 && literal_bits(second()) <= 64);
      if (!is_word) return exceeds_with_[arg(0)].push_back(result);
      if (literal_bits(second()) >= 64 && exponent_of_two(second()) != 63) wide_.push_back(result);
      return;
    }
    case Prim::nat_and:
      if (literal_bits(second()) == 64) return wide_.push_back(result);
      if (literal_bits(second()) > 0 && literal_bits(second()) < 64) return;
      return flow(arg(0), result);
    case Prim::nat_div:
    case Prim::nat_shift_right: return exceeds_with_[arg(0)].push_back(result);
    case Prim::nat_or:
    case Prim::nat_xor: flow(arg(1), result); [[fallthrough]];
    case Prim::nat_sub: return flow(arg(0), result);
    default:
      if (!instr.has(kSmallResult)) exceeding_.push_back(result);
  }
}

}  // namespace beans::opt
