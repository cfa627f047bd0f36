// Speculates that Nats and Ints are small.
//
// A function that computes with them gets two versions. The fast one tests each number once, where arithmetic
// first meets it. From there on it is a machine integer: an operation costs one overflow check, a release
// nothing, and a loop carries that knowledge from turn to turn. When a test fails, the function calls its
// general version, which is cold and finishes the work.
//
// That resumes not at the failed test but at the last *checkpoint*, the place after the last instruction that
// cannot be repeated. So a function has few of them.
#include <algorithm>
#include <utility>

#include "compiler/lir/builder.h"
#include "compiler/lir/passes.h"

namespace beans::lir {
namespace {

bool is_arithmetic(const Instr& instr) {
  return instr.op == Op::Primitive && ir::primitive(instr.primitive).has(ir::kHasSmallForm);
}

bool is_widening(const Instr& instr) {
  using enum ir::Prim;
  return instr.op == Op::Primitive &&
         (instr.primitive == u8_widen || instr.primitive == u16_widen || instr.primitive == u32_widen);
}

// The second version costs time to compile, so arithmetic must be a fair part of the function.
bool gains_from_speculation(const Function& function) {
  constexpr size_t kLargestFunction = 2000;
  constexpr size_t kMostStepsPerOperation = 30;
  constexpr size_t kFewestOperationsRunOnce = 4;
  size_t size = 0;
  size_t operations = 0;
  for_each_instr(function, [&](const Instr& instr) {
    const bool is_check = instr.op == Op::AtSite || instr.op == Op::CheckLive ||
                          instr.op == Op::BeginBorrow || instr.op == Op::EndBorrow;
    size += is_check ? 0 : 1;
    operations += is_arithmetic(instr) ? 1 : 0;
  });
  const bool repeats = function.recurs || Flow(function).has_loop();
  return function.may_speculate && function.heat != Heat::Once && function.heat != Heat::Cold &&
         operations >= (repeats ? 1 : kFewestOperationsRunOnce) && size <= kLargestFunction &&
         size <= operations * kMostStepsPerOperation;
}

class Speculator {
 public:
  Speculator(Program& program, Function& function)
      : program_(program),
        fast_(function),
        general_(function),
        flow_(general_),
        liveness_(general_, flow_),
        out_(program, function),
        is_widened_(function.registers.size()),
        at_exit_(function.blocks.size()) {}

  void run() {
    choose_small_parameters();
    for (BlockId block : flow_.order) {
      if (enter(block)) write_block(block);
    }
    if (!resumptions_.empty()) write_general_version();
  }

 private:
  // In the original function: before the instruction at `position`, or before the exit.
  struct Checkpoint {
    BlockId block;
    size_t position = 0;
    auto operator<=>(const Checkpoint&) const = default;  // NOLINT(modernize-use-nullptr): misfires
  };

  struct Resumption {
    BlockId give_up;  // in the fast version
    RegisterSet live;
  };

  struct Facts {
    std::vector<bool> is_small;  // by register of the original function
    Checkpoint checkpoint;
    bool is_hot = false;  // the place runs often enough to speculate
  };

  // A parameter is assumed small if arithmetic uses it, or a parameter that is assumed small takes it.
  void choose_small_parameters() {
    ir::Graph passed_from(general_.registers.size());
    std::vector<uint32_t> operands;
    for (BlockId id : flow_.order) {
      const Block& block = general_[id];
      for (const Instr& instr : block.instrs) {
        for (Operand arg : is_arithmetic(instr) ? instr.args : Value()) {
          if (arg.is_register()) operands.push_back(arg.value);
        }
      }
      for (size_t i = 0; block.exit.kind == ExitKind::Jump && i < block.exit.args.size(); ++i) {
        if (block.exit.args[i].is_register())
          passed_from[general_[block.exit.targets[0]].params[i].index].push_back(block.exit.args[i].value);
      }
    }
    is_assumed_ = ir::reachable(passed_from, std::move(operands));
    for (size_t i = 0; i < is_assumed_.size(); ++i)
      is_assumed_[i] = is_assumed_[i] && general_.registers[i].slot == Slot::Number;
  }

  // Sets the facts to what holds on all ways into the block, and says whether there is any. What held before
  // a loop still does on each turn.
  bool enter(BlockId block) {
    std::optional<Facts> met;
    if (block == general_.entry)
      met = {std::vector<bool>(general_.registers.size()), {}, general_.recurs || !flow_.has_loop()};
    for (BlockId before : flow_.predecessors[block.index]) {
      const std::optional<Facts>& other = at_exit_[before.index];
      if (!other) continue;
      if (!met) met = other;
      met->is_hot = met->is_hot && other->is_hot;
      for (size_t i = 0; i < other->is_small.size(); ++i)
        met->is_small[i] = met->is_small[i] && other->is_small[i];
    }
    if (!met) return false;
    facts_ = std::move(*met);
    facts_.is_hot = facts_.is_hot || flow_.starts_loop[block.index];
    if (!flow_.is_arm(block)) facts_.checkpoint = {block, 0};
    return true;
  }

  void write_block(BlockId id) {
    const Block& block = general_[id];
    out_.continue_in(id);
    out_.block().instrs.clear();
    out_.span = block.instrs.empty() ? block.exit.span : block.instrs[0].span;
    Value params;
    for (Register param : block.params) {
      params.push_back(general_.operand(param));
      facts_.is_small[param.index] = is_assumed_[param.index] && id != general_.entry;
    }
    if (id == general_.entry) require_for(block.params, params);
    // So a loop whose only calls are panics saves no registers.
    if (block.panics && facts_.is_hot) return out_.jump(give_up());

    for (size_t position = 0; position < block.instrs.size(); ++position) {
      out_.span = block.instrs[position].span;
      if (write(block.instrs[position])) facts_.checkpoint = {id, position + 1};
    }
    if (block.exit.kind == ExitKind::Jump)
      require_for(general_[block.exit.targets[0]].params, block.exit.args);
    out_.block().exit = block.exit;
    at_exit_[id.index] = std::move(facts_);
  }

  // Says whether what it wrote must not be repeated.
  bool write(const Instr& instr) {
    if ((instr.op == Op::Inc || instr.op == Op::Dec) && is_small(instr.args[0])) return false;
    if (instr.op == Op::Poll && instr.number != 0 && facts_.is_hot) return false;
    if (is_arithmetic(instr) && facts_.is_hot) {
      write_arithmetic(instr);
      return false;
    }
    if (instr.op == Op::Primitive && ir::primitive(instr.primitive).has(ir::kSmallResult))
      facts_.is_small[instr.results[0].index] = true;
    if (is_widening(instr)) is_widened_[instr.results[0].index] = true;
    out_.add(instr);
    const Footprint footprint = footprint_of(instr);
    return footprint != Footprint::None && footprint != Footprint::Repeatable;
  }

  void write_arithmetic(Instr instr) {
    require_small(instr.args);
    instr.op = Op::SmallPrimitive;
    const Register result = instr.results[0];
    if (instr.primitive == ir::Prim::nat_of_u64 && instr.args[0].is_register() &&
        is_widened_[instr.args[0].value]) {
      out_.add({.op = Op::ToSmall, .results = {result}, .args = instr.args});
    } else if (ir::primitive(instr.primitive).has(ir::kMayOverflow)) {
      guard(out_.add(std::move(instr), {Slot::U8})[0]);
    } else {
      out_.add(std::move(instr));
    }
    facts_.is_small[result.index] = true;
  }

  bool is_small(Operand operand) const { return !operand.is_register() || facts_.is_small[operand.value]; }

  void require_small(const Value& operands) {
    Value unknown;
    for (Operand operand : operands) {
      if (!repr::is_reference(operand.slot) || is_small(operand)) continue;
      unknown.push_back(operand);
      facts_.is_small[operand.value] = true;
    }
    if (!unknown.empty()) guard(out_.compute(Op::AllSmall, Slot::U8, std::move(unknown)));
  }

  void require_for(const std::vector<Register>& params, const Value& args) {
    Value numbers;
    for (size_t i = 0; i < params.size(); ++i) {
      if (is_assumed_[params[i].index]) numbers.push_back(args[i]);
    }
    require_small(numbers);
  }

  void guard(Operand holds) {
    const BlockId fails = out_.branch(holds, true);
    fast_[fails].exit = {.kind = ExitKind::Jump, .targets = {give_up()}, .span = out_.span};
  }

  BlockId give_up() {
    const auto [entry, is_new] = resumptions_.try_emplace(facts_.checkpoint);
    if (is_new) {
      entry->second = {out_.new_block(),
                       liveness_.before(general_[facts_.checkpoint.block], facts_.checkpoint.position)};
      fast_[entry->second.give_up].exit.span = out_.span;
    }
    return entry->second.give_up;
  }

  // Its parameters are the number of the checkpoint, and the bits of the registers that are live there.
  void write_general_version() {
    const FunctionId id = program_.add(std::move(general_));
    Function& general = program_[id];
    general.name += " general";
    general.label += " general";
    general.heat = Heat::Rare;
    general.inlining = Inlining::Never;
    size_t most_live = 0;
    for (const auto& [checkpoint, resumption] : resumptions_)
      most_live = std::max(most_live, resumption.live.size());
    Builder resume(program_, general);
    general.entry = resume.new_block();
    Exit dispatch{.kind = ExitKind::Switch,
                  .args = resume.parameters(general.entry, {Slot::U32}, "checkpoint")};
    const Value saved = resume.parameters(general.entry, Slots(most_live, Slot::U64), "saved");
    // From the last, so that cutting a block leaves the earlier positions in it as they are.
    for (auto entry = resumptions_.rbegin(); entry != resumptions_.rend(); ++entry) {
      const auto& [checkpoint, resumption] = *entry;
      out_.continue_in(resumption.give_up);
      out_.span = out_.block().exit.span;
      Value args{Operand::bits(Slot::U32, dispatch.targets.size())};
      dispatch.labels.push_back({dispatch.targets.size()});
      resume.continue_in(dispatch.targets.emplace_back(resume.new_block()));
      for (Register live : resumption.live) {
        resume.assign({live}, {saved[args.size() - 1]});
        args.push_back(out_.compute(Op::Move, Slot::U64, {fast_.operand(live)}));
      }
      resume.jump(cut(resume, checkpoint));
      args.resize(most_live + 1, Operand::filler(Slot::U64));
      out_.ret(out_.add({.op = Op::Call, .args = std::move(args), .callee = id}, fast_.result));
    }
    dispatch.labels.pop_back();
    resume.continue_in(general.entry);
    resume.end(std::move(dispatch));
  }

  // Gives what follows the checkpoint a block of its own.
  static BlockId cut(Builder& out, Checkpoint checkpoint) {
    const BlockId id = out.new_block();
    Block& before = out.function()[checkpoint.block];
    Block& after = out.function()[id];
    const auto first = before.instrs.begin() + static_cast<ptrdiff_t>(checkpoint.position);
    after.instrs.assign(std::make_move_iterator(first), std::make_move_iterator(before.instrs.end()));
    before.instrs.erase(first, before.instrs.end());
    after.exit =
        std::exchange(before.exit, {.kind = ExitKind::Jump, .targets = {id}, .span = before.exit.span});
    return id;
  }

  Program& program_;
  Function& fast_;
  Function general_;  // the original, until the fast version is written
  const Flow flow_;
  const Liveness liveness_;
  Builder out_;
  std::vector<bool> is_assumed_;               // by register: a parameter that only small numbers reach
  std::vector<bool> is_widened_;               // by register: a word that was made from a narrower one
  std::vector<std::optional<Facts>> at_exit_;  // by block
  Facts facts_;
  std::map<Checkpoint, Resumption> resumptions_;
};

}  // namespace

void small_numbers(Program& program) {
  for (FunctionId id : Needed(program).functions) {
    if (gains_from_speculation(program[id])) Speculator(program, program[id]).run();
  }
}

}  // namespace beans::lir
