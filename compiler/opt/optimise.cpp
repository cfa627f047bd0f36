// The order of the passes over λpure.
//
// Closures go first: while they remain, a call's continuation must stay one join point, or the local
// functions of a do-block could not be told from other calls. Data goes second, and splits those join
// points by constructor. Either can uncover work for the other, so the two alternate.
#include "compiler/opt/optimise.h"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "compiler/opt/passes.h"

namespace beans::opt {
namespace {

struct NamedPass {
  std::string_view name;
  void (*run)(Workspace&);
};

constexpr std::array<NamedPass, 13> kPasses = {{
    {"dead-code", dead_code},
    {"dead-arms", dead_arms},
    {"unwrap", unwrap},
    {"simplify", simplify},
    {"arity", arity},
    {"inline", inline_calls},
    {"push-apply", push_apply},
    {"specialize", specialize},
    {"sink", sink},
    {"join-points", join_points},
    {"parameters", parameters},
    {"unpack", unpack},
    {"closed-terms", closed_terms},
}};

// A round costs time in proportion to the program, and the rounds needed follow the nesting of its
// loops and monads, not its length. These bound the time all the same.
constexpr int kMaxRounds = 80;
constexpr int kMaxRoundsInTurn = 16;
constexpr int kMaxAlternations = 3;

// Changes whenever a pass changes the shape of the program; blind to the numbering of variables.
uint64_t fingerprint(const Program& program) {
  uint64_t hash = 0;
  auto mix = [&](uint64_t value) { hash = (hash ^ value) * 0x100000001b3 + (hash >> 32); };
  for (const Function& function : program.functions) {
    mix(function.params.size());
    for_each_block(function.body, [&](const Block& block) {
      for (const Instr& instr : block.instrs) {
        if (instr.op == Op::Project || instr.args.empty()) continue;  // sinking and sharing take turns
        mix(static_cast<uint64_t>(instr.op) + (instr.args.size() << 8));
        mix(instr.callee.index);
      }
      mix(static_cast<uint64_t>(block.exit.kind) + (block.exit.args.size() << 8));
    });
  }
  return hash;
}

class Schedule {
 public:
  Schedule(Program& program, const Hooks& hooks) : workspace_(program), hooks_(hooks) {}

  void run() {
    apply({dead_code, unwrap, dead_arms});
    remove_closures();
    for (int turn = 0; turn < kMaxAlternations; ++turn) {
      if (!settle({dead_arms, sink, join_points, parameters, unpack}) || !remove_closures()) break;
    }
    apply({closed_terms, simplify, sink, dead_code});
  }

 private:
  using Passes = std::initializer_list<void (*)(Workspace&)>;

  // Both say whether the program changed.
  bool apply(Passes passes) {
    uint64_t before = fingerprint(workspace_.program);
    for (auto* pass : passes) {
      std::string_view name = std::find_if(kPasses.begin(), kPasses.end(), [&](const NamedPass& p) {
                                return p.run == pass;
                              })->name;
      if (!hooks_.enabled(name)) continue;
      pass(workspace_);
      hooks_.after(name);
    }
    return fingerprint(workspace_.program) != before;
  }

  bool settle(Passes passes) {
    int changes = 0;
    while (changes < kMaxRoundsInTurn && rounds_++ < kMaxRounds && apply(passes)) ++changes;
    return changes > 0;
  }

  bool remove_closures() {
    bool changed = settle({arity, inline_calls, push_apply, dead_code});
    while (rounds_++ < kMaxRounds && apply({specialize, dead_code})) {
      changed = true;
      settle({arity, inline_calls, push_apply, dead_code});
    }
    return changed;
  }

  Workspace workspace_;
  const Hooks& hooks_;
  int rounds_ = 0;
};

}  // namespace

std::vector<std::string_view> pass_names() {
  std::vector<std::string_view> names;
  names.reserve(kPasses.size());
  for (const NamedPass& pass : kPasses) names.push_back(pass.name);
  return names;
}

void optimise(Program& program, const Hooks& hooks) { Schedule(program, hooks).run(); }

}  // namespace beans::opt
