// docs/primitives.md is this text, and a test keeps it so.
#include "compiler/ir/reference.h"

#include <fmt/core.h>

#include "compiler/ir/primitives.h"
#include "compiler/ir/tokens.h"

namespace beans::ir {

std::string reference_of_primitives() {
  constexpr std::pair<Effect, const char*> kNotes[] = {{kUpdates, "updates"},
                                                       {kSpawns, "spawns"},
                                                       {kBlocks, "waits"},
                                                       {kReports, "reports"},
                                                       {kNoReturn, "stops"}};
  std::string text = R"(# Primitives

`beans primitives` prints this page from the compiler's table. A [`.lrc` file](lrc.md) may rely on each of these, with
this signature, in every later release. Each is the function of its name in `<beans/abi>`, where its meaning is stated.

A letter stands for any type, and `&` marks what is borrowed. A primitive *updates* its first argument in place if that
is unique, *spawns* a task, *waits* for a task or the outside world, *reports* on standard error, or *stops* the program.

| Name | Signature | |
|---|---|---|
)";
  for (const Primitive& row : all_primitives()) {
    std::string notes;
    for (const auto& [effect, note] : kNotes) notes += row.has(effect) ? fmt::format("{} ", note) : "";
    if (!row.is_import) text += fmt::format("| `{}` | `{}` | {}|\n", row.name, row.signature, notes);
  }
  text +=
      "\n## Reserved words\n\nA type, constructor or function with one of these names must be quoted, and a "
      "variable cannot have one:\n\n   ";
  for (std::string_view word : reserved_words()) text += fmt::format(" {}", word);
  return text + '\n';
}

}  // namespace beans::ir
