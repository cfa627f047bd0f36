// The order of the passes.
#include "compiler/pipeline/pipeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "compiler/ir/check.h"
#include "compiler/ir/print.h"
#include "compiler/opt/optimise.h"
#include "compiler/rc/costs.h"
#include "compiler/rc/passes.h"
#include "compiler/support/diagnostics.h"

namespace beans::pipeline {
namespace {

using ir::Program;

constexpr std::string_view kSmallNumbers = "small-numbers";

bool is_among(const std::vector<std::string>& names, std::string_view name) {
  return std::any_of(names.begin(), names.end(),
                     [&](const std::string& listed) { return listed == name || listed == "all"; });
}

struct Run {
  Program& program;
  const PassOptions& options;
  rc::OwnershipReasons reasons;

  bool is_enabled(std::string_view name) const { return !is_among(options.disabled, name); }

  void after(std::string_view name) const {
    if (is_among(options.dump_after, name)) fmt::print(stderr, "-- after {}\n{}\n", name, ir::print(program));
    if (!options.check) return;
    try {
      ir::check(program);
    } catch (const CompileError& error) {
      throw std::logic_error(fmt::format("after {}: {}", name, error.message));
    }
  }
};

struct Pass {
  std::string_view name;
  void (*run)(Run&);
  bool required = false;
  void (*run_if_off)(Program&) = nullptr;
};

template <void (*Transform)(Program&)>
void simply(Run& run) {
  Transform(run.program);
}

void split_by_ownership(Run& run) {
  if (run.is_enabled("borrow")) rc::split_by_ownership(run.program, run.is_enabled("reuse"));
}

void infer_borrowing(Run& run) { run.reasons = rc::infer_borrowing(run.program, run.is_enabled("reuse")); }

constexpr Pass kPolls{"polls", simply<rc::insert_polls>};

// Literals go first, as a cell that is static needs no reuse. Loops and projections take their final
// shape before borrowing is decided on it. Reuse pairs the releases that the counts pass has placed.
constexpr std::array kRcPasses = {
    Pass{"early-release", simply<rc::release_elements>},
    Pass{"forks", simply<rc::find_forks>},
    Pass{"static-literals", simply<rc::hoist_literals>},
    Pass{"ownership-versions", split_by_ownership},
    Pass{"trmc", simply<rc::loop_under_constructors>},
    Pass{"early-projections", simply<rc::hoist_projections>},
    Pass{"borrow", infer_borrowing, false, rc::own_all_parameters},
    Pass{"counts", simply<rc::insert_counts>, true},
    Pass{"reuse", simply<rc::reuse_cells>},
    Pass{"specialise-drops", simply<rc::specialise_drops>},
    Pass{"specialise-reuse", simply<rc::specialise_reuse>},
    Pass{"parents-first", simply<rc::reserve_parents>},
    Pass{"uniqueness", simply<rc::prove_uniqueness>},
    Pass{"base-cases", simply<rc::peel_base_cases>},
    kPolls,
};

// The optimiser of λpure knows nothing of what the later passes introduce.
void refuse_later_instructions(const Program& program) {
  for (const ir::Function& function : program.functions) {
    ir::for_each_instr(function.body, [](const ir::Instr& instr) {
      if (ir::level_of(instr.op) != ir::Level::Source)
        throw CompileError(instr.span, "this instruction belongs to λRC, and this program is λpure");
    });
  }
}

void run_pass(Run& run, const Pass& pass) {
  if (pass.required || run.is_enabled(pass.name)) {
    pass.run(run);
    run.after(pass.name);
  } else if (pass.run_if_off != nullptr) {
    pass.run_if_off(run.program);
  }
}

void advance(Run& run, ir::Stage until) {
  // λRC from a file may lack polls, without which its tasks would stall one another.
  if (run.program.stage == ir::Stage::Rc) return run_pass(run, kPolls);
  refuse_later_instructions(run.program);
  run.after("lowering");
  opt::optimise(run.program, {.enabled = [&](std::string_view name) { return run.is_enabled(name); },
                              .after = [&](std::string_view name) { run.after(name); }});
  if (until == ir::Stage::Pure) return;
  for (const Pass& pass : kRcPasses) run_pass(run, pass);
}

}  // namespace

std::vector<std::string> pass_names() {
  std::vector<std::string> names;
  for (std::string_view name : opt::pass_names()) names.emplace_back(name);
  for (const Pass& pass : kRcPasses) {
    if (!pass.required) names.emplace_back(pass.name);
  }
  names.emplace_back(kSmallNumbers);
  return names;
}

bool assumes_small_numbers(const PassOptions& options) { return !is_among(options.disabled, kSmallNumbers); }

void run_passes(Program& program, ir::Stage until, const PassOptions& options) {
  Run run{program, options};
  advance(run, until);
  // The promise is about the code that all passes give; a comparison may turn some off.
  if (program.stage == ir::Stage::Rc && options.disabled.empty()) rc::check_in_place(program);
}

std::string explain(Program& program, const PassOptions& options) {
  Run run{program, options};
  advance(run, ir::Stage::Rc);
  return rc::explain(program, run.reasons);
}

}  // namespace beans::pipeline
