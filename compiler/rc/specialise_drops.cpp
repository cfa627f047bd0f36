// Cancels the increments of fields against the release of the value that holds them (Perceus,
// section 2.3). They move into the Open or Reset that follows: a unique cell, and any flat value,
// then hands its references over, and only a shared cell counts.
#include <algorithm>

#include "compiler/rc/passes.h"

namespace beans::rc {

using namespace ir;

namespace {

// What a variable was projected from.
struct Source {
  VarId value;
  uint32_t ctor = 0;
  uint32_t field = 0;
};

// Takes over the increments at the end of `before` that concern the fields of `release`.
void absorb_increments(Instr& release, std::vector<Instr>& before, const std::vector<Source>& sources) {
  for (size_t i = before.size(); i-- > 0 && before[i].op == Op::Inc;) {
    const VarId var = before[i].args[0];
    const Source& source = sources[var.index];
    if (source.value != release.args[0] || source.ctor != release.ctor) continue;
    auto same_field = [&](const KeptField& kept) { return kept.field == source.field; };
    if (std::any_of(release.kept.begin(), release.kept.end(), same_field)) continue;
    release.kept.push_back({source.field, var});
    before.erase(before.begin() + i);
  }
  std::reverse(release.kept.begin(), release.kept.end());
}

}  // namespace

void specialise_drops(Program& program) {
  for (Function& function : program.functions) {
    std::vector<Source> sources(function.vars.size());
    for_each_block(function.body, [&](Block& block) {
      std::vector<Instr> output;
      output.reserve(block.instrs.size());
      for (Instr& instr : block.instrs) {
        if (instr.op == Op::Project) sources[instr.result.index] = {instr.args[0], instr.ctor, instr.field};
        if (instr.op == Op::Open || instr.op == Op::Reset) absorb_increments(instr, output, sources);
        output.push_back(std::move(instr));
      }
      block.instrs = std::move(output);
    });
  }
}

}  // namespace beans::rc
