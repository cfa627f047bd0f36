// Moves every projection up to where its operand's constructor becomes known, and merges repeats.
//
// A projection costs no count, so this is free. It ends the structure's life early: in
// `{ s with a := s.a.push x }` all of `s` is read before the push, so `s` can hand its reference to
// the array over, and the push happens in place.
#include <unordered_map>
#include <utility>

#include "compiler/rc/passes.h"

namespace beans::rc {

using namespace ir;

namespace {

class Hoister {
 public:
  Hoister(const TypeTable& types, Function& function)
      : types_(types), function_(function), anchors_(function.vars.size()), renamed_(function.vars.size()) {}

  void run() { visit(function_.body, function_.params, {}); }

 private:
  // The place where a variable's projections gather.
  struct Anchor {
    std::vector<Instr>* place = nullptr;
    uint32_t ctor = 0;
    std::unordered_map<uint32_t, VarId> fields;
  };
  using Undo = std::vector<std::pair<VarId, Anchor>>;

  void rename(VarId& var) const {
    if (var.valid() && renamed_[var.index].valid()) var = renamed_[var.index];
  }

  void anchor(VarId var, uint32_t ctor, std::vector<Instr>& place, Undo& undo) {
    Anchor& current = anchors_[var.index];
    if (current.place == nullptr || current.ctor != ctor) {
      undo.emplace_back(var, std::exchange(current, {&place, ctor, {}}));
    }
  }

  // A structure's constructor is known as soon as it exists.
  void define(VarId var, std::vector<Instr>& place) {
    if (types_[function_.type_of(var)].constructors.size() == 1) anchors_[var.index] = {&place, 0, {}};
  }

  void hoist(Instr projection) {
    Anchor& target = anchors_[projection.args[0].index];
    auto [known, is_new] = target.fields.try_emplace(projection.field, projection.result);
    if (!is_new) {
      renamed_[projection.result.index] = known->second;
      return;
    }
    define(projection.result, *target.place);
    target.place->push_back(std::move(projection));
  }

  // `matched` is the variable of the Case that `block` is an arm of, if any.
  void visit(Block& block, const std::vector<Param>& params, VarId matched) {
    // Run 0 opens the block; run i + 1 holds instruction i and what is hoisted to just after it.
    std::vector<std::vector<Instr>> runs(block.instrs.size() + 1);
    Undo undo;
    for (const Param& param : params) define(param.var, runs[0]);
    if (matched.valid() && block.labels.size() == 1) anchor(matched, block.labels[0], runs[0], undo);

    for (size_t i = 0; i < block.instrs.size(); ++i) {
      Instr& instr = block.instrs[i];
      for (VarId& arg : instr.args) rename(arg);
      if (instr.op == Op::Project) {
        anchor(instr.args[0], instr.ctor, runs[i + 1], undo);
        hoist(std::move(instr));
      } else {
        define(instr.result, runs[i + 1]);
        runs[i + 1].push_back(std::move(instr));
      }
    }

    Exit& exit = block.exit;
    rename(exit.value);
    for (VarId& arg : exit.args) rename(arg);
    if (exit.kind == ExitKind::Join) {
      visit(exit.scope(), {}, {});
      visit(exit.body(), exit.params, {});
    } else {
      for (Block& arm : exit.blocks) visit(arm, {}, exit.value);
    }

    for (size_t i = undo.size(); i-- > 0;) anchors_[undo[i].first.index] = std::move(undo[i].second);
    block.instrs.clear();
    for (std::vector<Instr>& run : runs) {
      for (Instr& instr : run) block.instrs.push_back(std::move(instr));
    }
  }

  const TypeTable& types_;
  Function& function_;
  std::vector<Anchor> anchors_;
  std::vector<VarId> renamed_;
};

}  // namespace

void early_projections(Program& program) {
  for (Function& function : program.functions) Hoister(program.types, function).run();
}

}  // namespace beans::rc
