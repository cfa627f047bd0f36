// The passes from λRC to what a back end takes. Each is described at the top of the file of its name, and
// compiler/pipeline/passes.cpp orders them.
#pragma once

#include "compiler/lir/lir.h"

namespace beans::lir {

struct Options {
  bool sites = false;            // tell the observed runtime which source line causes each event
  bool places_accesses = false;  // say where each array access is whose index was not tested: for bytecode
  bool count_borrows = false;    // tell the checked heap which objects are borrowed
};

// The type of a closure, and the number of an entry in its table.
using Application = std::pair<ir::TypeId, uint32_t>;

// A program on its way down.
struct Translation {
  Translation(const ir::Program& source, Options options)
      : source(source), options(options), layouts(source.types) {}

  const Slots& slots_of(ir::TypeId type) const { return layouts[type].slots; }
  const Slots& slots_of(const ir::Function& function, size_t parameter) const {
    return slots_of(function.type_of(function.params[parameter].var));
  }

  const ir::Program& source;
  const Options options;
  const repr::Layouts layouts;
  std::vector<FunctionId> reached;  // of the source's functions; callees come first, recursion aside
  std::map<Application, std::vector<FunctionId>> entries;  // the functions that each may enter
  Program program;
};

void slots(Translation& translation);
void closures(Translation& translation);
void fork_frames(Translation& translation);
void static_data(Translation& translation);
void tail_calls(Program& program);
void run_once(Program& program);
void small_numbers(Program& program);
void trampolines(Translation& translation);
void late_loads(Program& program);
void cells(Program& program);
void version_loops(Program& program);
void dead_slots(Program& program);
void merge_copies(Program& program);

// Puts for each copy its original, and drops the counts of what needs none. Each register must be set once.
void propagate_copies(Function& function);

}  // namespace beans::lir
