// On random functions, the passes keep the result and the order of effects, and never add work.
#include <gtest/gtest.h>

#include "compiler/ir/check.h"
#include "compiler/ir/print.h"
#include "compiler/pipeline/pipeline.h"
#include "tests/opt/interpreter.h"
#include "tests/opt/random_functions.h"

namespace beans::opt {
namespace {

// With --gtest_shuffle and --gtest_repeat, each repeat takes other programs.
constexpr uint32_t kPrograms = 300;

ir::Program optimised(ir::Program program, uint32_t passes_off) {
  pipeline::PassOptions options;
  for (const std::string& pass : pipeline::pass_names(pipeline::Stage::Pure)) {
    if ((passes_off & 1) != 0) options.disabled.push_back(pass);
    passes_off >>= 1;
  }
  options.after = [&](std::string_view pass) {
    SCOPED_TRACE(pass);
    for (const ir::Function& function : program.functions)
      ASSERT_NO_THROW(ir::check_types(program, function));
  };
  pipeline::run_passes(program, ir::Stage::Pure, options);
  return program;
}

TEST(Meaning, SurvivesAnyChoiceOfPasses) {
  uint32_t first = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * kPrograms : 0;
  size_t compared = 0;
  for (uint32_t seed = first; seed < first + kPrograms && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    ir::Program original = RandomFunctions(seed).program();
    ir::Program result = optimised(original, seed % 2 == 0 ? 0 : std::mt19937(seed)());
    for (uint64_t input = 0; input < 4 && !HasFailure(); ++input) {
      Interpreter before(original);
      Interpreter after(result);
      uint64_t expected = 0;
      try {
        expected = before.call(original.entry, {{input}, {}}).tag;
      } catch (const Interpreter::TooLong&) {
        continue;
      }
      EXPECT_EQ(after.call(result.entry, {{input}, {}}).tag, expected);
      EXPECT_EQ(after.effects, before.effects);
      EXPECT_LE(after.work, before.work);
      ++compared;
    }
  }
  EXPECT_GT(compared, 3 * kPrograms);
}

}  // namespace
}  // namespace beans::opt
