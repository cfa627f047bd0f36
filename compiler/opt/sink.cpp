// Moves a pure instruction down into the branch that uses it, so the other branches do not pay for it.
//
// A new cell or closure may pass any work, and is copied into each arm that needs it. Everything else
// passes only instructions that just read (Effects::only_reads), so no read moves below an update. A spawn
// stays where it is, and nothing moves into a loop.
#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "compiler/opt/passes.h"

namespace beans::opt {
namespace {

// Keeps the pass linear on long chains of branches.
constexpr uint32_t kMaxDescent = 32;

class Sinker {
 public:
  explicit Sinker(Function& function)
      : function_(function),
        loops_(find_loops(function)),
        uses_(function.vars.size()),
        copies_left_(function.vars.size() + 64) {}

  void run() {
    visit(function_.body);
    for (Place& place : places_) {
      place.block->instrs.assign(std::make_move_iterator(place.reversed.rbegin()),
                                 std::make_move_iterator(place.reversed.rend()));
    }
  }

 private:
  // Blocks are numbered in preorder, so a subtree is a range.
  struct Place {
    Block* block = nullptr;
    std::vector<uint32_t> children;
    std::vector<Instr> reversed;  // its new instructions, last first
    bool has_work = false;        // among those
  };

  struct Use {
    uint32_t place;
    VarId* slot;  // stays valid when its instruction moves
  };

  // Uses are placed before definitions: first the blocks below, then this one from its end.
  uint32_t visit(Block& block) {
    uint32_t number = places_.size();
    places_.push_back({&block});
    for (Block& child : block.exit.blocks) {
      uint32_t child_number = visit(child);
      places_[number].children.push_back(child_number);
    }
    for_each_operand(block.exit, [&](VarId& var) { uses_[var.index].push_back({number, &var}); });
    for (size_t i = block.instrs.size(); i-- > 0;) {
      Instr& instr = block.instrs[i];
      std::vector<Use> uses = std::move(uses_[instr.result.index]);
      bool stays = must_run(function_, instr) || effects_of(instr).has(kSpawns);
      descend(std::move(instr), number, uses, stays ? 0 : kMaxDescent);
    }
    return number;
  }

  // The children to move to, each with its share of the uses. None if the instruction must stay.
  std::map<uint32_t, std::vector<Use>> destinations(const Instr& instr, uint32_t number,
                                                    const std::vector<Use>& uses) const {
    const Place& place = places_[number];
    bool builds = effects_of(instr).is_free() && instr.op != Op::Project;
    if (place.has_work && !builds) return {};
    std::map<uint32_t, std::vector<Use>> shares;
    for (const Use& use : uses) {
      if (use.place == number) return {};
      shares[*std::prev(std::upper_bound(place.children.begin(), place.children.end(), use.place))].push_back(
          use);
    }
    const Exit& exit = place.block->exit;
    if (exit.kind == ExitKind::Join && shares.contains(place.children[1])) {
      // The body runs after the scope, so a value that both use would be built twice.
      if (!builds || loops_[exit.join.index] || (shares.size() > 1 && !instr.args.empty())) return {};
    }
    if (shares.size() > 1 && (!effects_of(instr).is_free() || copies_left_ < shares.size())) return {};
    return shares;
  }

  void descend(Instr instr, uint32_t number, const std::vector<Use>& uses, uint32_t levels) {
    std::map<uint32_t, std::vector<Use>> shares;
    if (levels > 0) shares = destinations(instr, number, uses);
    if (shares.empty()) return settle(std::move(instr), number);
    copies_left_ -= shares.size() - 1;
    for (auto share = std::next(shares.begin()); share != shares.end(); ++share) {
      Instr copy = instr;
      copy.result =
          function_.new_var(function_.type_of(instr.result), function_.vars[instr.result.index].name);
      for (const Use& use : share->second) *use.slot = copy.result;
      descend(std::move(copy), share->first, share->second, levels - 1);
    }
    descend(std::move(instr), shares.begin()->first, shares.begin()->second, levels - 1);
  }

  void settle(Instr instr, uint32_t number) {
    Place& place = places_[number];
    place.has_work |= !effects_of(instr).only_reads();
    for (VarId& arg : place.reversed.emplace_back(std::move(instr)).args)
      uses_[arg.index].push_back({number, &arg});
  }

  Function& function_;
  std::vector<bool> loops_;
  std::deque<Place> places_;
  std::vector<std::vector<Use>> uses_;  // by variable
  size_t copies_left_;
};

}  // namespace

void sink(Workspace& workspace) {
  for (Function& function : workspace.program.functions) Sinker(function).run();
}

}  // namespace beans::opt
