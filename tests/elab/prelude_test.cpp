#include <gtest/gtest.h>

#include "compiler/elab/front_end.h"

namespace beans::elab {
namespace {

TEST(Prelude, ElaboratesWhole) {
  Diagnostics diagnostics;
  FrontEnd front_end(BEANS_SOURCE_DIR "/compiler/prelude", diagnostics);
  front_end.check_prelude();
  EXPECT_FALSE(diagnostics.failed()) << diagnostics.render();
}

}  // namespace
}  // namespace beans::elab
