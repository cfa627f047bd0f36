#include <gmock/gmock.h>

#include "tests/elab/elaborated.h"

namespace beans::elab {
namespace {

TEST(Settings, ExtractClosedHoldsForItsSectionOrCommand) {
  Elaborated program(R"(
def before := 1
set_option compiler.extract_closed false in
def marked := helper where helper := 1
def after := 1
namespace N
set_option compiler.extract_closed false
section
def nested := 1
set_option compiler.extract_closed true in
def excepted := 1
end
def last := 1
end N
def outside := set_option compiler.extract_closed false in 1
set_option compiler.extract_closed false
instance rest : Inhabited Nat := ⟨1⟩
)");
  ASSERT_EQ(program.errors(), "");
  for (const char* name : {"before", "after", "N.excepted", "outside"})
    EXPECT_TRUE(program[name].attributes.extracts_closed) << name;
  for (const char* name : {"marked", "marked.helper", "N.nested", "N.last", "rest"})
    EXPECT_FALSE(program[name].attributes.extracts_closed) << name;
}

TEST(Settings, NeverExtractHoldsFromWhereItIsGiven) {
  Elaborated program(R"(
@[never_extract] def marked (n : Nat) := n
def outer (n : Nat) := helper n where @[never_extract] helper (k : Nat) := k
def late (n : Nat) := n
@[noinline] def before := late 1
attribute [never_extract] late
def after := late 1
)");
  ASSERT_EQ(program.errors(), "");
  EXPECT_TRUE(program["marked"].attributes.never_extract);
  EXPECT_FALSE(program["outer"].attributes.never_extract);
  EXPECT_TRUE(program["outer.helper"].attributes.never_extract);
  EXPECT_FALSE(core::constant_of(program["before"].value())->attributes.never_extract);
  EXPECT_TRUE(core::constant_of(program["after"].value())->attributes.never_extract);
}

TEST(Settings, ThoseThatCannotMatterAreAccepted) {
  EXPECT_EQ(Elaborated(R"(
set_option linter.unusedVariables false
set_option maxRecDepth 10000
set_option trace.profiler.output "profile.json"
@[export c_name, simp ↓ high, grind =, deprecated id (since := "1"), expose] def f := 1
attribute [local simp, -simp, grind! →] f Nat.add_comm
@[csimp] theorem unused : @List.rare = @List.rarer := sorry
)")
                .errors(),
            "");
}

}  // namespace
}  // namespace beans::elab
