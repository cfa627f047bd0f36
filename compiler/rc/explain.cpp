// The report of `beans explain`.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "compiler/ir/primitives.h"
#include "compiler/ir/print.h"
#include "compiler/rc/calls.h"
#include "compiler/rc/costs.h"
#include "compiler/rc/ownership.h"

namespace beans::rc {

using namespace ir;

namespace {

std::string location(Span span) {
  const LineColumn place = span.file->locate(span.begin);
  return fmt::format("{}:{}:{}", span.file->path(), place.line, place.column);
}

// A piece of the report. They come out in source order, and equal ones once.
struct Entry {
  Span span;
  std::string text;

  bool operator<(const Entry& other) const {
    return std::tie(span.file->path(), span.begin, text) <
           std::tie(other.span.file->path(), other.span.begin, other.text);
  }
};

class Explainer {
 public:
  Explainer(const Program& program, const OwnershipReasons& reasons)
      : program_(program),
        reasons_(reasons),
        layouts_(program.types),
        groups_(tail_call_groups(program)),
        allocations_(find_allocations(program)) {}

  std::string run() {
    std::set<Entry> sections;
    for (uint32_t index = 0; index < program_.functions.size(); ++index) {
      const Function& function = program_.functions[index];
      if (function.is_constant()) continue;
      const std::set<Entry> notes = notes_on(index);
      // A copy of a library function matters only for the user's code that was inlined into it.
      if (!is_users(function.span) && notes.empty()) continue;
      const Span span = is_users(function.span) ? function.span : notes.begin()->span;
      std::string text = fmt::format("{}: {}\n", location(span),
                                     function.lean_name.empty() ? function.name : function.lean_name);
      if (is_users(function.span)) text += parameters_of(index);
      for (const Entry& note : notes) text += fmt::format("  {}: {}\n", location(note.span), note.text);
      sections.insert({span, std::move(text)});
    }
    std::string report;
    for (const Entry& section : sections) report += (report.empty() ? "" : "\n") + section.text;
    return report;
  }

 private:
  std::string parameters_of(uint32_t index) const {
    const Function& function = program_.functions[index];
    std::string text;
    for (size_t i = 0; i < function.params.size(); ++i) {
      const Param& param = function.params[i];
      const Variable& variable = function.vars[param.var.index];
      if (layouts_[variable.type].references() == 0) continue;
      text += fmt::format("  parameter {} : {} is {}",
                          variable.name.empty() ? std::to_string(i + 1) : variable.name,
                          print_type(program_.types, variable.type), param.borrowed ? "borrowed" : "owned");
      if (index < reasons_.size() && !reasons_[index][i].text.empty()) {
        const OwnershipReason& reason = reasons_[index][i];
        text += ": " + reason.text + (is_users(reason.span) ? " (" + location(reason.span) + ')' : "");
      }
      text += '\n';
    }
    return text;
  }

  std::string describe(const Function& function, const Definitions& definitions, const Instr& instr) const {
    if (instr.op == Op::Construct && instr.token.valid()) {
      const Instr* reset = definitions.of(instr.token);
      return fmt::format("reuses a cell for {}{}, and writes {} of {} fields",
                         constructor_name(program_.types, function.type_of(instr.result), instr.ctor),
                         reset != nullptr && reset->unique ? " always" : " if it is unique",
                         instr.args.size() - instr.unchanged.size(), instr.args.size());
    }
    if (has_property(instr, kUpdates)) {
      const char* what = function.type_of(instr.args[0]) == kString ? "a string" : "an array";
      return fmt::format("updates {} in place {}", what,
                         instr.unique ? "always" : "if it is unique, and else copies it");
    }
    return {};
  }

  std::set<Entry> notes_on(uint32_t index) const {
    const Function& function = program_.functions[index];
    const Definitions definitions(function);
    const std::vector<bool> loops = find_loops(function);
    std::set<Entry> notes;
    auto note = [&](Span span, std::string text) {
      if (!is_users(span)) span = function.span;
      if (is_users(span) && !text.empty()) notes.insert({span, std::move(text)});
    };

    std::set<const Instr*> allocating;
    for (const Allocation& allocation : allocations_[index]) {
      note(allocation.instr->span, allocation.text);
      allocating.insert(allocation.instr);
    }
    for_each_block(function.body, [&](const Block& block) {
      bool extends = false;
      for (const Instr& instr : block.instrs) {
        if (!allocating.contains(&instr)) note(instr.span, describe(function, definitions, instr));
        extends |= instr.op == Op::Extend;
      }
      const Instr* call = tail_call(block);
      if (call != nullptr && groups_.of[call->callee.index] == groups_.of[index])
        note(call->span, "a tail call became a loop");
      if (extends) {
        note(block.exit.span, "a call under a constructor became a loop");
      } else if (block.exit.kind == ExitKind::Join && loops[block.exit.join.index]) {
        note(block.exit.span, "runs as a loop");
      }
    });
    return notes;
  }

  const Program& program_;
  const OwnershipReasons& reasons_;
  Layouts layouts_;
  Components groups_;
  std::vector<std::vector<Allocation>> allocations_;
};

}  // namespace

std::string explain(const Program& program, const OwnershipReasons& reasons) {
  return Explainer(program, reasons).run();
}

}  // namespace beans::rc
