// Fixes the calling convention of every function and join point. borrowing.cpp chooses it.
#include <utility>

#include "compiler/rc/passes.h"

namespace beans::rc {

using namespace ir;

namespace {

void set_conventions(Function& function, const std::vector<bool>& borrowed) {
  for (Param& param : function.params) param.borrowed = borrowed[param.var.index];
  for_each_block(function.body, [&](Block& block) {
    for (Param& param : block.exit.params) param.borrowed = borrowed[param.var.index];
  });
}

}  // namespace

OwnershipReasons borrow(Program& program, bool will_reuse) {
  Borrowing found = find_borrowing(program, will_reuse);
  for (size_t index = 0; index < program.functions.size(); ++index)
    set_conventions(program.functions[index], found.borrowed[index]);
  return std::move(found.reasons);
}

void own_all_parameters(Program& program) {
  for (Function& function : program.functions)
    set_conventions(function, std::vector<bool>(function.vars.size()));
}

}  // namespace beans::rc
