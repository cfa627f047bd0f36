// A cell is a candidate if a path learns its constructor, is then done with it and with all that it was
// read from, without handing it on, and goes on to build a cell of its size. Each constructor takes one.
#include "compiler/rc/reuse_candidates.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "compiler/ir/analysis/liveness.h"
#include "compiler/rc/ownership.h"

namespace beans::rc {

using namespace ir;

namespace {

// A cell whose constructor is known. After a join point it may be another cell on each way in.
struct KnownCell {
  std::vector<VarId> vars;
  uint32_t ctor = 0;
  uint32_t words = 0;
  bool is_merged = false;  // every one of `vars` died before the join point
};

using KnownCells = std::vector<KnownCell>;

class CandidateSearch {
 public:
  CandidateSearch(const Program& program, const repr::Layouts& layouts, const Function& function)
      : program_(program),
        layouts_(layouts),
        function_(function),
        definitions_(function),
        loops_(find_loops(function)),
        sources_(find_sources()),
        liveness_(function, sources_),
        arrivals_(function.join_count) {}

  std::vector<ReuseCandidate> run() {
    visit(function_.body, {});
    return std::move(found_);
  }

 private:
  // What is still to be used in a block, or after it.
  struct Ahead {
    const VarSet& at_exit;
    std::unordered_map<VarId, uint32_t> uses;

    bool has(VarId var) const { return uses.contains(var) || contains(at_exit, var); }
  };

  // By variable: whether it is tested or read from.
  std::vector<bool> find_sources() const {
    std::vector<bool> sources(function_.vars.size());
    for_each_block(function_.body, [&](const Block& block) {
      for (const Instr& instr : block.instrs) {
        if (is_read(instr)) sources[instr.args[0].index] = true;
      }
      if (block.exit.kind == ExitKind::Case && layouts_[function_.type_of(block.exit.value)].is_indirect)
        sources[block.exit.value.index] = true;
    });
    return sources;
  }

  // Whether `holds` is true of `var`, or of something that it was read from.
  template <class Predicate>
  bool rests_on(VarId var, Predicate holds) const {
    while (!holds(var)) {
      const Instr* read = definitions_.of(var);
      if (read == nullptr || !is_read(*read)) return false;
      var = read->args[0];
    }
    return true;
  }

  bool is_never_owned(VarId var) const {
    if (const Instr* instr = definitions_.of(var)) return is_immortal(*instr);
    return std::ranges::any_of(function_.params,
                               [&](const Param& param) { return param.var == var && param.borrowed; });
  }

  bool is_dead(const KnownCell& cell, const Ahead& ahead) const {
    return cell.is_merged || !rests_on(cell.vars[0], [&](VarId var) { return ahead.has(var); });
  }

  static bool lists(const KnownCells& cells, const KnownCell& cell) {
    return std::ranges::find(cells, cell.vars, &KnownCell::vars) != cells.end();
  }

  void learn(KnownCells& cells, VarId var, uint32_t ctor) const {
    KnownCell cell{{var}, ctor, layouts_.cell_words(function_.type_of(var), ctor)};
    if (cell.words == 0 || cell.words > repr::kLargestReusedCell || lists(cells, cell) ||
        rests_on(var, [&](VarId source) { return is_never_owned(source); })) {
      return;
    }
    if (cells.size() == kMostOffers) cells.erase(cells.begin());
    cells.push_back(std::move(cell));
  }

  // A last use that takes `var` takes its parts along, but for those that are still needed.
  void hand_on(KnownCells& cells, VarId var, const Ahead& ahead) const {
    if (!sources_[var.index] || ahead.has(var)) return;
    std::erase_if(cells, [&](const KnownCell& cell) {
      return !cell.is_merged && !ahead.has(cell.vars[0]) &&
             rests_on(cell.vars[0], [&](VarId source) { return source == var; });
    });
  }

  void claim(KnownCells& cells, const Instr& construct, const Ahead& ahead) {
    const uint32_t words = layouts_.cell_words(function_.type_of(construct.result), construct.ctor);
    auto likeness = [&](const KnownCell& cell) {
      return cell.is_merged ? 0
                            : likeness_of_cell(function_, definitions_, cell.vars[0], cell.ctor, construct);
    };
    auto best = cells.end();
    for (auto cell = cells.begin(); cell != cells.end(); ++cell) {
      if (cell->words != words || !is_dead(*cell, ahead)) continue;
      if (best == cells.end() || likeness(*cell) >= likeness(*best)) best = cell;
    }
    if (best == cells.end()) return;
    for (VarId var : best->vars) found_.push_back({var, construct.span});
    cells.erase(best);
  }

  void visit(const Block& block, KnownCells cells) {
    Ahead ahead{liveness_.at_exit(block)};
    for (const Instr& instr : block.instrs) {
      for (VarId arg : instr.args) ++ahead.uses[arg];
    }
    for (const Instr& instr : block.instrs) {
      if (instr.op == Op::Project) learn(cells, instr.args[0], instr.ctor);
      if (instr.op == Op::Construct) claim(cells, instr, ahead);
      for (size_t i = 0; i < instr.args.size(); ++i) {
        if (--ahead.uses[instr.args[i]] == 0) ahead.uses.erase(instr.args[i]);
        if (takes(program_, instr, i)) hand_on(cells, instr.args[i], ahead);
      }
    }

    const Exit& exit = block.exit;
    if (exit.kind == ExitKind::Jump) {
      for (VarId arg : exit.args) hand_on(cells, arg, {liveness_.at_join(exit.join)});
      arrivals_[exit.join.index].push_back(std::move(cells));
    } else if (exit.kind == ExitKind::Join) {
      visit(exit.scope(), cells);
      visit(exit.body(), cells_in_body(exit.join, std::move(cells)));
    } else {
      for (const Block& arm : exit.blocks) {
        KnownCells in_arm = cells;
        if (arm.labels.size() == 1) learn(in_arm, exit.value, arm.labels[0]);
        visit(arm, std::move(in_arm));
      }
    }
  }

  // `cells` were known before the join point. A loop would claim a dead one on each turn.
  KnownCells cells_in_body(JoinId join, KnownCells cells) {
    const Ahead ahead{liveness_.at_join(join)};
    const std::vector<KnownCells> arrivals = std::move(arrivals_[join.index]);
    std::erase_if(cells, [&](const KnownCell& cell) {
      auto has_it = [&](const KnownCells& arrival) { return lists(arrival, cell); };
      return is_dead(cell, ahead) && (loops_[join.index] || !std::ranges::all_of(arrivals, has_it));
    });
    if (loops_[join.index]) return cells;

    // The first of each size from every jump make one, and so on.
    KnownCells merged;
    for (const KnownCells& arrival : arrivals) {
      std::vector<bool> is_filled(kMostOffers);
      for (const KnownCell& cell : arrival) {
        if (!is_dead(cell, ahead) || lists(cells, cell)) continue;
        size_t i = 0;
        while (i < merged.size() && (is_filled[i] || merged[i].words != cell.words)) ++i;
        if (cells.size() + i >= kMostOffers) continue;
        if (i == merged.size()) merged.push_back({.words = cell.words, .is_merged = true});
        merged[i].vars.insert(merged[i].vars.end(), cell.vars.begin(), cell.vars.end());
        is_filled[i] = true;
      }
    }
    for (KnownCell& cell : merged) {
      std::ranges::sort(cell.vars);
      cell.vars.erase(std::unique(cell.vars.begin(), cell.vars.end()), cell.vars.end());
      cells.push_back(std::move(cell));
    }
    return cells;
  }

  const Program& program_;
  const repr::Layouts& layouts_;
  const Function& function_;
  const Definitions definitions_;
  const std::vector<bool> loops_;
  const std::vector<bool> sources_;
  const Liveness liveness_;
  std::vector<std::vector<KnownCells>> arrivals_;  // by join point: what each jump leaves over
  std::vector<ReuseCandidate> found_;
};

}  // namespace

std::vector<ReuseCandidate> find_reuse_candidates(const Program& program, const repr::Layouts& layouts,
                                                  const Function& function) {
  bool builds_cells = false;
  for_each_instr(function.body, [&](const Instr& instr) {
    builds_cells |=
        instr.op == Op::Construct && layouts.cell_words(function.type_of(instr.result), instr.ctor) > 0;
  });
  return builds_cells ? CandidateSearch(program, layouts, function).run() : std::vector<ReuseCandidate>();
}

size_t likeness_of_cell(const Function& function, const Definitions& definitions, VarId cell, uint32_t ctor,
                        const Instr& construct) {
  if (function.type_of(cell) != function.type_of(construct.result) || ctor != construct.ctor) return 0;
  size_t score = 1;
  for (uint32_t field = 0; field < construct.args.size(); ++field) {
    if (definitions.is_projection(construct.args[field], cell, field)) ++score;
  }
  return score;
}

}  // namespace beans::rc
