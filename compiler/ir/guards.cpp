// A guard is an ordinary `case`, whose last arm stops the program.
#include "compiler/ir/guards.h"

#include <fmt/core.h>

#include <map>

namespace beans::ir {
namespace {

class Guards {
 public:
  Guards(const TypeTable& types, Function& function) : types_(types), function_(function) {}

  void guard(Block& block) {
    for (size_t i = 0; i < block.instrs.size(); ++i) {
      if (!is_in_doubt(block.instrs[i])) continue;
      test_before(block, i);
      break;
    }
    Exit& exit = block.exit;
    if (exit.kind == ExitKind::Case && may_lack_arm(exit))
      exit.blocks.push_back(trap(exit.span, "this `case` has no arm for its value"));
    for (Block& next : exit.blocks) {
      if (exit.kind != ExitKind::Case || next.labels.size() != 1) {
        guard(next);
        continue;
      }
      auto outer = known_.extract(exit.value);
      known_[exit.value] = next.labels[0];
      guard(next);
      known_.erase(exit.value);
      known_.insert(std::move(outer));
    }
  }

 private:
  const std::vector<Constructor>& constructors_of(VarId var) const {
    return types_[function_.type_of(var)].constructors;
  }

  bool is_in_doubt(const Instr& instr) const {
    if (instr.op != Op::Project && instr.op != Op::Open && instr.op != Op::Reset) return false;
    const auto known = known_.find(instr.args[0]);
    return constructors_of(instr.args[0]).size() > 1 &&
           (known == known_.end() || known->second != instr.ctor);
  }

  bool may_lack_arm(const Exit& exit) const {
    size_t labels = 0;
    for (const Block& arm : exit.blocks) {
      if (arm.labels.empty()) return false;
      labels += arm.labels.size();
    }
    return labels != (function_.type_of(exit.value) == kBool ? 2 : constructors_of(exit.value).size());
  }

  void test_before(Block& block, size_t position) {
    const auto first = block.instrs.begin() + static_cast<ptrdiff_t>(position);
    const Instr instr = *first;
    std::vector<Block> arms;
    arms.push_back({{first, block.instrs.end()}, std::move(block.exit), {instr.ctor}});
    arms.push_back(wrong_constructor(instr));
    block.instrs.erase(first, block.instrs.end());
    block.exit = Exit::cases(instr.args[0], std::move(arms), instr.span);
  }

  Block wrong_constructor(const Instr& instr) {
    return trap(instr.span,
                fmt::format("the value is no `{}`", constructors_of(instr.args[0])[instr.ctor].name));
  }

  Block trap(Span span, const std::string& fault) {
    const VarId message = function_.new_var(kString);
    return {{{.result = message, .span = span, .text = fmt::format("{}: {}", span.location(), fault)},
             {.op = Op::Primitive,
              .result = function_.new_var(kUnit),
              .args = {message},
              .span = span,
              .primitive = Prim::fatal}},
            Exit::unreachable(span)};
  }

  const TypeTable& types_;
  Function& function_;
  std::map<VarId, uint64_t> known_;  // by the arms that lead here
};

}  // namespace

void add_guards(Program& program) {
  for (Function& function : program.functions) Guards(program.types, function).guard(function.body);
}

}  // namespace beans::ir
