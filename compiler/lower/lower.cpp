// Lowers a whole program: builds its entry and all that is called from there, and starts again whenever a run
// finds that one of its assumptions was wrong.
#include "compiler/lower/lower.h"

#include <fmt/core.h>

#include <utility>

#include "compiler/core/print.h"
#include "compiler/lower/evaluator.h"
#include "compiler/lower/remove_casts.h"
#include "compiler/support/diagnostics.h"

namespace beans::lower {

void Evaluator::build_entry(const Declaration* main) {
  const Declaration& owner = main != nullptr ? *main : *prelude_.get("Beans.startLibrary");
  ++name_uses_["Beans.entry"];  // a program may have that name too
  program_.entry =
      program_.add({.name = "Beans.entry", .lean_name = owner.name, .span = owner.span, .result = ir::kU32});
  ir::Function& entry = program_[program_.entry];
  FunctionBuilder builder(entry);
  Restore context(context_, Context{.builder = &builder, .span = owner.span});
  Values inputs;
  for (ir::TypeId type : {program_.types.array(ir::kString), ir::kWorld}) {
    entry.params.push_back({entry.new_var(type)});
    inputs.push_back(values_.dynamic(entry.params.back().var, type));
  }

  Frame frame{.owner = &owner};
  // Storing a constant has it computed. A function would not do: it may lose an argument that it ignores.
  for (const Declaration* constant : prelude_.initializers) {
    apply(values_.constant(prelude_.get("Beans.Cell.new")),
          {evaluate_type(constant->type, frame), apply(values_.constant(constant), {}), inputs.back()});
  }

  // The prelude has one runner for each type that `main` may have.
  const Value* type = evaluate_type(owner.type, frame);
  for (const char* name : {"Beans.runUnit", "Beans.runCode", "Beans.runArgsUnit", "Beans.runArgsCode"}) {
    const Declaration* runner = prelude_.get(name);
    if (evaluate_type(facts_.signature(runner).parameters[0].var->type, frame) != type) continue;
    inputs.insert(inputs.begin(), apply(values_.constant(&owner), {}));
    Target result{.type = entry.result};
    deliver(apply(values_.constant(runner), inputs, &result), result);
    builder.remove_unused();
    return;
  }
  refuse(
      fmt::format("'main' must have type 'IO Unit' or 'IO UInt32', with or without a 'List String' argument, "
                  "but has type '{}'",
                  core::to_string(owner.type)));
}

// `Beans.reaches`: whether the program calls this definition of the prelude. The answer is no until the
// definition turns up, and then lowering starts again.
const Value* Evaluator::reaches(const std::string& name) {
  const bool is_reached = findings_.reached.contains(name);
  if (!is_reached) assumed_unreached_.insert(name);
  return values_.scalar(ir::kBool, is_reached ? 1 : 0);
}

ir::Program Evaluator::run(const Declaration* main) {
  try {
    build_entry(main);
    build_exports();
    // Depth first, so that endless recursion shows before its branches multiply.
    while (!unbuilt_.empty()) {
      const Specialisation* next = unbuilt_.back();
      unbuilt_.pop_back();
      build(*next);
    }
  } catch (const CompileError&) {
    if (!is_outdated_) throw;
  }
  for (const std::string& name : assumed_unreached_) {
    if (!specialisation_counts_.contains(code_of(values_.constant(prelude_.get(name))))) continue;
    findings_.reached.insert(name);
    is_outdated_ = true;
  }
  if (is_outdated_) throw Restart();
  if (has_casts_ || boxing_.box.valid()) remove_casts(program_, boxing_);
  return std::move(program_);
}

ir::Program lower_program(const core::Declaration* main, core::Prelude& prelude, const Border& border) {
  TermFacts facts;
  Findings findings;
  for (;;) {
    try {
      return Evaluator(prelude, facts, findings, border).run(main);
    } catch (const Restart&) {
      continue;
    }
  }
}

}  // namespace beans::lower
