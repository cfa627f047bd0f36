// Runs of a user's program, each in a process of its own.
#pragma once

#include <functional>

#include "explorer/controller.h"
#include "explorer/verdict.h"

namespace beans::explorer {

// Runs the program once under that plan, and stops it after `seconds`.
using Launcher = std::function<Outcome(const Run& run, double seconds)>;

// Calls `search`, which must end the process. It comes before the program's own initialisers, so each run
// starts from the very beginning: in the process of a run, and only there, this returns.
void serve_runs(const std::function<void(const Launcher&)>& search);

}  // namespace beans::explorer
