// The checker refuses what a faulty pass could leave.
#include "compiler/lir/check.h"

#include "compiler/lir/builder.h"
#include "tests/lir/lowered.h"

namespace beans::lir {
namespace {

// What is wrong with the function from a byte to a byte that `write` makes; empty if nothing is.
template <class Write>
std::string fault_of(Write write) {
  Program program;
  program.entry = program.add({.name = "f", .result = {Slot::U8}});
  Builder out(program, program[program.entry]);
  write(out, out.parameters(out.function().entry, {Slot::U8})[0]);
  try {
    check_finished(program);
  } catch (const std::logic_error& error) {
    return error.what();
  }
  return {};
}

TEST(LowCheck, AcceptsASoundFunction) {
  EXPECT_EQ(fault_of([](Builder& out, Operand byte) { out.ret({byte}); }), "");
}

TEST(LowCheck, ARegisterMustBeSetOnEveryPath) {
  const auto write = [](Builder& out, Operand byte) {
    const BlockId both = out.new_block();
    const BlockId other = out.branch(byte);
    const Operand copy = out.compute(Op::Move, Slot::U8, {byte});
    out.jump(both);
    out.continue_in(other);
    out.jump(both);
    out.continue_in(both);
    out.ret({copy});
  };
  EXPECT_EQ(fault_of(write), "in f: r1 may be used before it is set");
}

TEST(LowCheck, SlotsMustAgree) {
  EXPECT_EQ(fault_of([](Builder& out, Operand) { out.ret({Operand::small(1)}); }),
            "in f: a return has the wrong slots");
  EXPECT_EQ(fault_of([](Builder& out, Operand byte) { out.run(Op::Inc, {byte}); }),
            "in f: Inc has the wrong slots");
  EXPECT_EQ(fault_of([](Builder& out, Operand byte) { out.inc({byte.as(Slot::Word)}); }),
            "in f: r0 is read as another slot");
  EXPECT_EQ(fault_of([](Builder& out, Operand byte) { out.jump(out.new_block(), {byte}); }),
            "in f: a jump has the wrong slots");
  EXPECT_EQ(
      fault_of([](Builder& out, Operand) { out.add({.op = Op::Call, .callee = FunctionId(0)}, {Slot::U8}); }),
      "in f: Call has the wrong slots");
}

TEST(LowCheck, NoCompoundOperationReachesABackEnd) {
  EXPECT_EQ(fault_of([](Builder& out, Operand) { out.run(Op::FreeToken, {Operand::filler(Slot::Token)}); }),
            "in f: FreeToken is left over from `cells`");
}

}  // namespace
}  // namespace beans::lir
