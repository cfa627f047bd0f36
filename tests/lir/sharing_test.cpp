// What decides how much code the C++ compiler gets, and how hard it tries.
#include "compiler/codegen/codegen.h"
#include "tests/lir/lowered.h"

namespace beans::lir {
namespace {

using testing::AllOf;

Heat heat_of(const Lowered& code, const std::string& name) {
  return std::ranges::find(code.program.functions, name, &Function::name)->heat;
}

std::string counting_down(const std::string& name, const std::string& step = "1") {
  return "def \"" + name + "\"(n: u32) -> u32 { case n | 0 { ret n } | _ { k: u32 = " + step +
         "  m: u32 = prim u32_sub(n, k)  r: u32 = call \"" + name +
         "\"(m)  s: u32 = prim u32_add(r, r)  ret s } }\n";
}

TEST(MergeCopies, OnlyEqualCopiesOfOneDefinitionBecomeOne) {
  const Lowered code(counting_down("a/down") + counting_down("b/down") + counting_down("c/down", "2") +
                     counting_down("other") + R"(def test(n: u32) -> u32 {
    a: u32 = call "a/down"(n)  b: u32 = call "b/down"(a)  c: u32 = call "c/down"(b)  d: u32 = call other(c)  ret d })");
  EXPECT_THAT(code.function(), AllOf(Has(2, "a/down"), Has(1, "c/down"), Has(1, "other")));
}

TEST(RunOnce, WhatALoopARecursionOrAClosureReachesMayBeHot) {
  const auto leaf = [](const std::string& name) { return "def " + name + "(n: u32) -> u32 { ret n }\n"; };
  const Lowered code(leaf("straight") + leaf("looped") + leaf("applied") + counting_down("down") + R"(
    def turns(n: u32) -> u32 { case n | 0 { ret n } | _ { m: u32 = call looped(n)  r: u32 = call turns(m)  ret r } }
    def test(n: u32) -> u32 { a: u32 = call straight(n)  b: u32 = call turns(a)  c: u32 = call down(b)
                              f: fn<u32, u32> = pap applied()  g: fn<u32, u32> = call either(f)  d: u32 = apply g(c)  ret d }
    def either(f: fn<u32, u32>) -> fn<u32, u32> { dec f  g: fn<u32, u32> = pap looped()  ret g })");
  for (const char* name : {"test", "straight"}) EXPECT_EQ(heat_of(code, name), Heat::Once) << name;
  for (const char* name : {"turns", "looped", "down", "applied"})
    EXPECT_EQ(heat_of(code, name), Heat::Normal) << name;
}

TEST(RunOnce, LongArithmeticThatALoopCallsIsOptimised) {
  std::string steps;
  for (int i = 0; i < 4000; ++i) steps += fmt::format(" x{}: u32 = prim u32_mul(x{}, x0)", i + 1, i);
  const Lowered code("def long(x0: u32) -> u32 {" + steps + R"( ret x4000 }
    def test(n: u32) -> u32 { case n | 0 { ret n } | _ { m: u32 = call long(n)  r: u32 = call test(m)  ret r } })");
  EXPECT_EQ(heat_of(code, "long"), Heat::Normal);
}

TEST(Trampolines, OnlyATailCallOnACycleIsPutOffAndOnlyItsCallersLook) {
  const Lowered code(R"(data Step { mk(fn<Step, fn<u32, u32>>), stop }
    def hop(s: Step, n: u32) -> u32 {
      case s | stop { dec s  ret n } | mk { f: fn<Step, fn<u32, u32>> = proj mk[0] s  inc f  r: u32 = apply f(s, n)  ret r } }
    def rest(s: Step, n: u32) -> u32 { dec s  ret n }
    def same(b: u8) -> u8 { ret b }
    def elsewhere(f: fn<u8, u8>, b: u8) -> u8 { r: u8 = apply f(b)  ret r }
    def test(n: u32, b: u8) -> u8 {
      f: fn<Step, fn<u32, u32>> = pap hop()  g: fn<Step, fn<u32, u32>> = pap rest()  dec g
      s: Step = new mk(f)  m: u32 = call hop(s, n)  h: fn<u8, u8> = pap same()  r: u8 = call elsewhere(h, b)  ret r })");
  EXPECT_THAT(code.function("hop"), AllOf(Has(1, "PutOffCall"), Has(0, "PendingCall")));
  EXPECT_THAT(code.function("elsewhere"), Has(0, "PutOffCall"));
  EXPECT_THAT(code.function(), Has(1, "PendingCall"));
}

TEST(DebugInfo, LinesAndNamesChangeOnlyWhereADebuggerReadsThem) {
  const SourceFile file("a.lean", "");
  codegen::DebugInfo info;
  const uint32_t line = info.placeholder_for(&file, 12);
  info.call("f_f1234", "Geo.größe");
  const auto assembly = [&](const std::string& loc, const std::string& call_line, const std::string& name) {
    return fmt::format(
        "\t.loc 1 {} 3\n\tmovl ${}, %eax\n\t.section\t.rodata\n\t.long\t{}\n\t.string\t\"f_f1234\"\n"
        "\t.section\t.debug_info,\"\"\n\t.long\t{}\n\t.section\t.debug_str,\"MS\"\n\t.string\t\"{}\"\n",
        loc, line, line, call_line, name);
  };
  EXPECT_EQ(info.put_into(assembly(std::to_string(line), fmt::format("{:#x}", line), "f_f1234")),
            assembly("12", "12", R"(Geo.gr\303\266\303\237e)"));
}

}  // namespace
}  // namespace beans::lir
