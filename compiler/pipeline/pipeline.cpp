// Runs the rows of the table, and repeats its groups.
#include "compiler/pipeline/pipeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "compiler/ir/check.h"
#include "compiler/ir/print.h"
#include "compiler/lir/check.h"
#include "compiler/lir/loop_remarks.h"
#include "compiler/lir/print.h"
#include "compiler/pipeline/passes.h"
#include "compiler/report/costs.h"
#include "compiler/support/diagnostics.h"

namespace beans::pipeline {
namespace {

using ir::Program;
using Rows = std::span<const Pass>;

// For all the rounds of neighbouring groups together. A round costs time in proportion to the program.
constexpr int kMostRounds = 80;

bool is_among(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::any_of(names,
                             [&](const std::string& listed) { return listed == name || listed == "all"; });
}

// The rows of a stage stand together.
Rows rows_of(Stage stage) {
  const Rows all = all_passes();
  return {std::ranges::find(all, stage, &Pass::stage),
          static_cast<size_t>(std::ranges::count(all, stage, &Pass::stage))};
}

// Changes whenever a pass changes the shape of the program; blind to the numbering of variables.
uint64_t fingerprint(const Program& program) {
  uint64_t hash = 0;
  auto mix = [&](uint64_t value) { hash = (hash ^ value) * 0x100000001b3 + (hash >> 32); };
  for (const ir::Function& function : program.functions) {
    mix(function.params.size());
    for_each_block(function.body, [&](const ir::Block& block) {
      for (const ir::Instr& instr : block.instrs) {
        if (instr.op == ir::Op::Project || instr.args.empty()) continue;  // sinking and sharing take turns
        mix(static_cast<uint64_t>(instr.op) + (instr.args.size() << 8));
        mix(instr.callee.index);
      }
      mix(static_cast<uint64_t>(block.exit.kind) + (block.exit.args.size() << 8));
    });
  }
  return hash;
}

// The optimiser of λpure knows nothing of what the later passes introduce.
void refuse_later_instructions(const Program& program) {
  for (const ir::Function& function : program.functions) {
    ir::for_each_instr(function.body, [](const ir::Instr& instr) {
      if (ir::level_of(instr.op) != ir::Level::Source)
        throw CompileError(instr.span, "this instruction belongs to λRC, and this program is λpure");
    });
  }
}

class Runner {
 public:
  Runner(Program& program, const PassOptions& options) : state{program, options} {}

  void advance(ir::Stage until) {
    if (state.program.stage == ir::Stage::Rc) {
      for (const Pass& pass : rows_of(Stage::Rc)) {
        if (pass.presence == Presence::EvenOnRc) run(pass);
      }
      return;
    }
    refuse_later_instructions(state.program);
    after("lowering");
    run(Stage::Pure);
    if (until == ir::Stage::Rc) run(Stage::Rc);
  }

  void run(Stage stage) {
    for (Rows rest = rows_of(stage); !rest.empty();) {
      const Rows grouped(rest.begin(), std::ranges::find(rest, nullptr, &Pass::group));
      if (grouped.empty()) run(rest.front());
      rounds_ = 0;
      settle(grouped);
      rest = rest.subspan(std::max<size_t>(grouped.size(), 1));
    }
  }

  State state;

 private:
  void run(const Pass& pass) {
    if (pass.presence == Presence::Required || state.options.enables(pass.name)) {
      pass.run(state);
      after(pass.name);
    } else if (pass.run_if_off != nullptr) {
      pass.run_if_off(state);
    }
  }

  void after(std::string_view name) const {
    const PassOptions& options = state.options;
    if (is_among(options.dump_after, name))
      fmt::print(stderr, "-- after {}\n{}\n", name,
                 state.low ? lir::print(state.low->program) : ir::print(state.program));
    if (options.after) options.after(name);
    if (!options.check) return;
    try {
      state.low ? lir::check(state.low->program) : ir::check(state.program);
    } catch (const CompileError& error) {
      throw std::logic_error(fmt::format("after {}: {}", name, error.message));
    } catch (const std::logic_error& error) {
      throw std::logic_error(fmt::format("after {}: {}", name, error.what()));
    }
  }

  // Runs a turn of one group, and says how many of its rounds changed the program.
  int take_turn(Rows round) {
    int changes = 0;
    for (; changes < round.front().group->most_rounds && rounds_++ < kMostRounds; ++changes) {
      const uint64_t before = fingerprint(state.program);
      for (const Pass& pass : round) run(pass);
      if (fingerprint(state.program) == before) break;
    }
    return changes;
  }

  // Runs neighbouring groups until none has work left, and says whether the program changed.
  bool settle(Rows groups) {
    if (groups.empty()) return false;
    const Group& last = *groups.back().group;
    const Rows above(groups.begin(), std::ranges::find(groups, &last, &Pass::group));
    bool changed = settle(above);
    for (int turn = 0; turn < last.most_turns; ++turn) {
      const int changes = take_turn(groups.subspan(above.size()));
      if (changes == 0) break;
      changed = true;
      if (!settle(above) && changes < last.most_rounds) break;
    }
    return changed;
  }

  int rounds_ = 0;
};

std::vector<std::string> names_of(Rows rows) {
  std::vector<std::string> names;
  for (const Pass& pass : rows) {
    if (pass.presence != Presence::Required && !is_among(names, pass.name)) names.emplace_back(pass.name);
  }
  return names;
}

}  // namespace

bool PassOptions::enables(std::string_view pass) const {
  return !is_among(disabled, pass) && !(is_for_debugger && pass == "parameters");
}

std::vector<std::string> pass_names() { return names_of(all_passes()); }
std::vector<std::string> pass_names(Stage stage) { return names_of(rows_of(stage)); }

void finish_lowering(Program& program, const PassOptions& options) {
  Runner(program, options).run(Stage::Lowered);
}

void run_passes(Program& program, ir::Stage until, const PassOptions& options) {
  Runner(program, options).advance(until);
  // The promise is about the code that all passes give; a comparison may turn some off.
  if (program.stage == ir::Stage::Rc && options.disabled.empty() && !options.is_for_debugger)
    report::check_in_place(program);
}

std::string explain(Program& program, const PassOptions& options) {
  Runner runner(program, options);
  runner.advance(ir::Stage::Rc);
  // A fragment has no entry, from which the back end could start.
  const report::Remarks remarks =
      program.entry.valid() ? lir::remark_on_loops(to_low_level(program, options, {})) : report::Remarks();
  return report::explain(program, runner.state.reasons, remarks);
}

lir::Program to_low_level(Program& program, const PassOptions& options, lir::Options checks) {
  Runner runner(program, options);
  lir::Program& low = runner.state.low.emplace(program, checks).program;
  runner.run(Stage::Low);
  if (options.check) lir::check_finished(low);
  return std::move(low);
}

}  // namespace beans::pipeline
