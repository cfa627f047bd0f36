// The optimiser of λpure.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "compiler/ir/ir.h"

namespace beans::opt {

std::vector<std::string_view> pass_names();

struct Hooks {
  std::function<bool(std::string_view pass)> enabled = [](std::string_view) { return true; };
  std::function<void(std::string_view pass)> after = [](std::string_view) {};
};

// Runs the enabled passes, most of them several times, until the program stops changing. Functions
// that the entry does not reach are removed; in a program without an entry, all are kept.
void optimise(ir::Program& program, const Hooks& hooks = {});

}  // namespace beans::opt
