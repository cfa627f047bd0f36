// The table of passes, from λpure to the low-level IR.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "compiler/lir/passes.h"
#include "compiler/opt/workspace.h"
#include "compiler/pipeline/pipeline.h"
#include "compiler/rc/borrowing.h"

namespace beans::pipeline {

// The program, and what one pass leaves for another.
struct State {
  ir::Program& program;
  const PassOptions& options;
  std::optional<opt::Workspace> workspace;  // from the first pass on λpure
  rc::OwnershipReasons reasons;
  std::optional<lir::Translation> low;  // in the last stage
};

// Neighbouring rows of one group are a round. A turn of the group repeats that until the program stops
// changing. A turn that changed it may have uncovered work for the groups just above, so they go again.
struct Group {
  int most_rounds = 1;  // in a turn
  int most_turns = 1;
};

enum class Presence : uint8_t {
  Optional,
  Required,
  EvenOnRc,  // optional, and also run on a program that was given in λRC
};

struct Pass {
  std::string_view name;  // a pass may have several rows
  Stage stage = Stage::Pure;
  const Group* group = nullptr;  // none: the row runs once
  void (*run)(State&) = nullptr;
  Presence presence = Presence::Optional;
  void (*run_if_off)(State&) = nullptr;
};

// In order.
std::span<const Pass> all_passes();

}  // namespace beans::pipeline
