// Pairs the release of a cell with a later constructor of the same size, which can then take over
// its memory ("Counting Immutable Beans", section 5.1).
//
// Unlike the paper's pass this one runs after counts are inserted, as in Lorenzen and Leijen's
// drop-guided reuse. So a cell is reset just where it would have been released, at most once on a
// path, and a path that builds nothing frees the token as soon as it branches off.
#include <algorithm>
#include <deque>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/analysis/liveness.h"
#include "compiler/rc/passes.h"
#include "compiler/rc/reuse_candidates.h"
#include "compiler/repr/layout.h"

namespace beans::rc {

using namespace ir;

namespace {

// A cell that may be reused: the one that an instruction releases, or one from each jump to a join point.
struct Offer {
  TypeId type;
  uint32_t words = 0;
  Instr* release = nullptr;
  Exit* join = nullptr;
  std::vector<std::pair<Block*, Offer*>> from_jumps;  // null where a jump has none to give
  VarId token;                                        // once it is claimed
};

using Offers = std::vector<Offer*>;

bool has(const Offers& offers, const Offer* offer) {
  return std::find(offers.begin(), offers.end(), offer) != offers.end();
}

// Walks each path with the offers that no constructor has claimed yet.
class Matcher {
 public:
  Matcher(TypeTable& types, const repr::Layouts& layouts, Function& function)
      : types_(types),
        layouts_(layouts),
        function_(function),
        definitions_(function),
        loops_(find_loops(function)),
        jumps_(function.join_count) {}

  void run() {
    visit(function_.body, {});
    // Only now, as offers point into the blocks.
    for (const auto& [block, token] : empty_tokens_) {
      block->instrs.push_back({.op = Op::Hole, .result = token, .span = block->exit.span});
    }
  }

 private:
  struct Jump {
    Block* block;
    Offers left_over;
  };

  void visit(Block& block, Offers offers) {
    for (Instr& instr : block.instrs) {
      if (instr.op == Op::Construct) claim_for(instr, offers);
      if (instr.op != Op::Open) continue;
      const TypeId type = function_.type_of(instr.args[0]);
      const uint32_t words = layouts_.cell_words(type, instr.ctor);
      if (words > 0 && words <= repr::kLargestReusedCell) add(offers, {type, words, &instr});
    }

    Exit& exit = block.exit;
    if (exit.kind == ExitKind::Jump) {
      jumps_[exit.join.index].push_back({&block, std::move(offers)});
    } else if (exit.kind == ExitKind::Join) {
      visit(exit.scope(), offers);
      // A loop would claim the same cell on each turn.
      visit(exit.body(), loops_[exit.join.index] ? Offers() : offers_in_body(exit, std::move(offers)));
    } else {
      for (Block& arm : exit.blocks) visit(arm, offers);
    }
  }

  void add(Offers& offers, Offer offer) {
    if (offers.size() == kMostOffers) offers.erase(offers.begin());
    offers.push_back(&all_offers_.emplace_back(std::move(offer)));
  }

  // What was offered before the join point and every jump leaves over is still in scope. The rest
  // can come as parameters.
  Offers offers_in_body(Exit& join, Offers offers) {
    std::vector<Jump> jumps = std::move(jumps_[join.join.index]);
    if (jumps.empty()) return {};
    for (const Jump& jump : jumps)
      std::erase_if(offers, [&](Offer* offer) { return !has(jump.left_over, offer); });
    for (Jump& jump : jumps) std::erase_if(jump.left_over, [&](Offer* offer) { return has(offers, offer); });
    for (const Jump& first : jumps) {
      while (!first.left_over.empty() && offers.size() < kMostOffers) {
        Offer merged{.type = first.left_over[0]->type, .words = first.left_over[0]->words, .join = &join};
        for (Jump& jump : jumps)
          merged.from_jumps.emplace_back(jump.block, take_like(merged, jump.left_over));
        add(offers, std::move(merged));
      }
    }
    return offers;
  }

  static Offer* take_like(const Offer& model, Offers& offers) {
    auto found = std::find_if(offers.begin(), offers.end(), [&](Offer* offer) {
      return offer->type == model.type && offer->words == model.words;
    });
    if (found == offers.end()) return nullptr;
    Offer* offer = *found;
    offers.erase(found);
    return offer;
  }

  size_t likeness(const Offer& offer, const Instr& construct) const {
    if (offer.release == nullptr) return 0;
    return likeness_of_cell(function_, definitions_, offer.release->args[0], offer.release->ctor, construct);
  }

  void claim_for(Instr& construct, Offers& offers) {
    const uint32_t words = layouts_.cell_words(function_.type_of(construct.result), construct.ctor);
    Offer* best = nullptr;
    for (Offer* offer : offers) {
      if (offer->words != words) continue;
      if (best == nullptr || likeness(*offer, construct) >= likeness(*best, construct)) best = offer;
    }
    if (best == nullptr) return;
    std::erase(offers, best);
    construct.token = token_of(*best);
  }

  VarId token_of(Offer& offer) {
    if (offer.token.valid()) return offer.token;
    const TypeId type = types_.applied(TypeKind::Token, offer.type);
    offer.token = function_.new_var(type);
    if (offer.release != nullptr) {
      offer.release->op = Op::Reset;
      return offer.release->result = offer.token;
    }
    offer.join->params.push_back({offer.token});
    for (const auto& [block, given] : offer.from_jumps) {
      const VarId token = given != nullptr
                              ? token_of(*given)
                              : empty_tokens_.emplace_back(block, function_.new_var(type)).second;
      block->exit.args.push_back(token);
    }
    return offer.token;
  }

  TypeTable& types_;
  const repr::Layouts& layouts_;
  Function& function_;
  Definitions definitions_;
  std::vector<bool> loops_;
  std::vector<std::vector<Jump>> jumps_;  // by join point
  std::deque<Offer> all_offers_;
  std::vector<std::pair<Block*, VarId>> empty_tokens_;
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

void reuse(Program& program) {
  const repr::Layouts layouts(program.types);
  for (Function& function : program.functions) {
    const size_t first_token = function.vars.size();
    Matcher(program.types, layouts, function).run();
    if (function.vars.size() > first_token) free_unused_tokens(function, first_token);
  }
}

}  // namespace beans::rc
