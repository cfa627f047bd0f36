// Pairs the release of a cell with a later constructor of the same size, which can then take over
// its memory ("Counting Immutable Beans", section 5.1).
//
// Unlike the paper's pass this one runs after counts are inserted, as in Lorenzen and Leijen's
// drop-guided reuse. So a cell is reset just where it would have been released, at most once on a
// path, and a path that builds nothing frees the token as soon as it branches off.
#include <algorithm>
#include <unordered_map>

#include "compiler/rc/calls.h"
#include "compiler/rc/liveness.h"
#include "compiler/rc/ownership.h"
#include "compiler/rc/passes.h"

namespace beans::rc {

using namespace ir;

namespace {

// Older releases are forgotten, so that a long function costs linear time.
constexpr size_t kMostOffers = 32;

// Walks each path with the releases that no constructor has claimed yet.
class Matcher {
 public:
  Matcher(TypeTable& types, const Layouts& layouts, Function& function)
      : types_(types),
        layouts_(layouts),
        function_(function),
        definitions_(function),
        loops_(find_loops(function)) {}

  void visit(Block& block, std::vector<Instr*> offers) {
    for (Instr& instr : block.instrs) {
      if (instr.op == Op::Open && words_released(instr) > 0 && words_released(instr) <= kLargestReusedCell) {
        if (offers.size() == kMostOffers) offers.erase(offers.begin());
        offers.push_back(&instr);
      }
      if (instr.op == Op::Construct) claim(instr, offers);
    }

    Exit& exit = block.exit;
    if (exit.kind == ExitKind::Jump) {
      std::erase_if(at_join_[exit.join], [&](Instr* offer) {
        return std::find(offers.begin(), offers.end(), offer) == offers.end();
      });
    } else if (exit.kind == ExitKind::Join) {
      visit_join(exit, std::move(offers));
    } else {
      for (Block& arm : exit.blocks) visit(arm, offers);
    }
  }

 private:
  // The body gets what every jump leaves over. A loop would claim the same cell on each turn.
  void visit_join(Exit& exit, std::vector<Instr*> offers) {
    if (!loops_[exit.join.index]) at_join_[exit.join] = offers;
    visit(exit.scope(), std::move(offers));
    visit(exit.body(), at_join_[exit.join]);
  }

  uint32_t words_released(const Instr& release) const {
    return layouts_.cell_words(function_.type_of(release.args[0]), release.ctor);
  }

  // Prefers the cell in which most fields are already in place.
  size_t likeness(const Instr& release, const Instr& construct) const {
    const VarId cell = release.args[0];
    if (function_.type_of(cell) != function_.type_of(construct.result) || release.ctor != construct.ctor)
      return 0;
    size_t score = 1;
    for (uint32_t field = 0; field < construct.args.size(); ++field) {
      if (definitions_.is_projection(construct.args[field], cell, field)) ++score;
    }
    return score;
  }

  void claim(Instr& construct, std::vector<Instr*>& offers) {
    const uint32_t words = layouts_.cell_words(function_.type_of(construct.result), construct.ctor);
    Instr* best = nullptr;
    for (Instr* offer : offers) {
      if (words_released(*offer) != words) continue;
      if (best == nullptr || likeness(*offer, construct) >= likeness(*best, construct)) best = offer;
    }
    if (best == nullptr) return;
    std::erase(offers, best);
    if (best->op == Op::Open) {
      best->op = Op::Reset;
      best->result = function_.new_var(types_.applied(TypeKind::Token, function_.type_of(best->args[0])));
    }
    construct.token = best->result;
  }

  TypeTable& types_;
  const Layouts& layouts_;
  Function& function_;
  Definitions definitions_;
  std::vector<bool> loops_;
  std::unordered_map<JoinId, std::vector<Instr*>> at_join_;
};

// Frees each token at the start of the branches that do not use it.
void free_unused_tokens(Function& function, size_t first_token) {
  std::vector<bool> is_token(function.vars.size());
  std::fill(is_token.begin() + first_token, is_token.end(), true);
  const Liveness liveness(function, is_token);
  for_each_block(function.body, [&](Block& block) {
    auto free_dead_in = [&](Block& next) {
      for (VarId token : liveness.at_exit(block)) {
        if (contains(liveness.at_entry(next), token)) continue;
        next.instrs.insert(next.instrs.begin(), {.op = Op::Dec, .args = {token}, .span = block.exit.span});
      }
    };
    if (block.exit.kind == ExitKind::Join) {
      free_dead_in(block.exit.scope());
    } else {
      for (Block& arm : block.exit.blocks) free_dead_in(arm);
    }
  });
}

}  // namespace

void reuse_cells(TypeTable& types, const Layouts& layouts, Function& function) {
  const size_t first_token = function.vars.size();
  Matcher(types, layouts, function).visit(function.body, {});
  if (function.vars.size() > first_token) free_unused_tokens(function, first_token);
}

void reuse_cells(Program& program) {
  const Layouts layouts(program.types);
  for (Function& function : program.functions) reuse_cells(program.types, layouts, function);
}

}  // namespace beans::rc
