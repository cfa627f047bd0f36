// Gives a loop over arrays a copy with none of the tests that can be made once, before it (preheader.h).
//
// - Arithmetic on the index and on invariants is bounded by its values at the two ends. So it cannot
//   overflow, and is done on plain words, in which a compiler recognises a stride.
// - An index within such bounds is tested once against the array's size.
// - An array that only this loop touches is unique in each turn if it is in the first.
// - One that the loop only pushes to is tested once for room, and its size stays in a register until the loop
//   ends.
//
// What is left of a loop over scalars has one exit and no call, and can be vectorised. The copy uses the
// original's registers, so it leaves by the same blocks.
#include <algorithm>

#include "compiler/lir/data_layout.h"
#include "compiler/lir/passes.h"
#include "compiler/lir/preheader.h"

namespace beans::lir {
namespace {

using ir::Prim;

constexpr size_t kLargestLoop = 250;

std::optional<Prim> on_plain_words(Prim operation) {
  switch (operation) {
    case Prim::nat_add: return Prim::u64_add;
    case Prim::nat_sub: return Prim::u64_sub;
    case Prim::nat_mul: return Prim::u64_mul;
    case Prim::nat_div: return Prim::u64_div;
    case Prim::nat_lt: return Prim::u64_lt;
    case Prim::nat_le: return Prim::u64_le;
    case Prim::nat_eq: return Prim::u64_eq;
    default: return std::nullopt;
  }
}

// A loop with a call gains little, since the call takes longer than the tests around it.
bool may_gain(const Function& function, const Loop& loop) {
  size_t size = 0;
  bool calls = false;
  for (BlockId block : loop.blocks) {
    for (const Instr& instr : function[block].instrs) {
      size += instr.op == Op::AtSite || instr.op == Op::CheckLive ? 0 : 1;
      calls = calls || instr.op == Op::Call || instr.op == Op::CallEntry || instr.op == Op::Poll;
    }
  }
  return loop.uses_array() && !calls && size <= kLargestLoop;
}

class LoopCopier {
 public:
  LoopCopier(Program& program, Function& function, const Loop& loop)
      : function_(function), loop_(loop), before_(program, function, loop), out_(program, function) {}

  // Gives the blocks that the original and the copy both leave to, if the copy is worth having.
  std::optional<std::set<BlockId>> run() {
    const std::optional<Induction> found = before_.find_induction();
    if (!found) return std::nullopt;
    induction_ = *found;
    for (const auto& [array, facts] : loop_.carried) prepare(array, facts);
    for (BlockId block : loop_.blocks) copies_[block] = out_.new_block();
    const Value args = write_header();
    reached_.insert(loop_.header());
    for (BlockId block : loop_.blocks) {
      if (reached_.contains(block)) copy_block(block);
    }
    if (!gains_) return std::nullopt;
    before_.finish(copies_[loop_.header()], args);
    return exits_;
  }

 private:
  struct Number {
    Bounds bounds;
    Operand plain;  // as a word, in this turn
    bool is_fixed = false;
    bool is_exact = true;  // it takes the value of its least bound, so a test of that is not too strict
  };

  void prepare(Register array, const Loop::Carried& facts) {
    if (facts.escapes || !facts.is_updated) return;
    const Operand first = function_.operand(array);
    if (facts.may_copy) before_.require(before_.compute({.op = Op::IsUnique, .args = {first}}, Slot::U8));
    unique_.insert(array);
    if (facts.pushes == 0) in_place_.insert(array);
    if (facts.pushes == 0 || facts.is_indexed || !induction_.rises) return;
    const auto load = [&](uint32_t offset) {
      return before_.compute({.op = Op::Load, .args = {first}, .number = offset}, Slot::U64);
    };
    const Operand size = load(kArraySizeOffset);
    const Operand room =
        before_.word(Prim::u64_div, before_.word(Prim::u64_sub, load(kArrayCapacityOffset), size),
                     Operand::bits(Slot::U64, facts.pushes));
    const Operand distance = before_.word(Prim::u64_sub, before_.plain(induction_.bounds.most),
                                          before_.plain(induction_.bounds.least));
    before_.require(before_.word(Prim::u64_lt, distance, room));
    in_place_.insert(array);
    sizes_.emplace(array, size);
  }

  // The copy's header has the parameters that still change, and then the index as a word.
  Value write_header() {
    const BlockId header = copies_[loop_.header()];
    const std::vector<Register>& params = function_[loop_.header()].params;
    Value args;
    for (size_t i = 0; i < params.size(); ++i) {
      if (params[i] == induction_.param) {
        index_position_ = i;
      } else if (!loop_.is_fixed(function_.operand(params[i])) && !in_place_.contains(params[i])) {
        passed_.push_back(i);
        function_[header].params.push_back(params[i]);
        args.push_back(function_.operand(params[i]));
      }
    }
    args.push_back(before_.plain(function_.operand(induction_.param)));
    index_ = out_.parameters(header, {Slot::U64}, "index")[0];
    out_.continue_in(header);
    out_.add({.op = Op::ToSmall, .results = {induction_.param}, .args = {index_}});
    if (!induction_.tested_in.valid()) bound_index();
    return args;
  }

  void bound_index() { numbers_[induction_.param] = {induction_.bounds, index_, false, induction_.rises}; }

  const Number* bounded(Operand value) const {
    value = loop_.original(value);
    const auto known = value.is_register() ? numbers_.find(value.as_register()) : numbers_.end();
    return known == numbers_.end() ? nullptr : &known->second;
  }

  std::optional<Number> number(Operand value) {
    if (const Number* known = bounded(value)) return *known;
    const std::optional<Operand> fixed = before_.small_invariant(value);
    if (!fixed) return std::nullopt;
    return Number{{*fixed, *fixed}, before_.plain(*fixed), true};
  }

  // Where it is known, also before the index is bounded.
  std::optional<Operand> plain(Operand value) {
    const Operand original = loop_.original(value);
    if (original.is_register() && original.as_register() == induction_.param) return index_;
    const std::optional<Number> known = number(value);
    return known ? std::optional(known->plain) : std::nullopt;
  }

  void set_true(Register condition) {
    out_.assign({condition}, {Operand::bits(Slot::U8, 1)});
    true_.insert(condition);
  }

  void copy_block(BlockId id) {
    out_.continue_in(copies_[id]);
    if (id != loop_.header()) out_.block().params = function_[id].params;
    for (const Instr& instr : function_[id].instrs) {
      out_.span = instr.span;
      if (!rewrite(instr, id)) out_.add(instr);
    }
    copy_exit(function_[id].exit);
    if (id == induction_.tested_in) bound_index();
  }

  bool rewrite(const Instr& instr, BlockId block) {
    if (instr.op == Op::AllSmall &&
        std::ranges::all_of(instr.args, [&](Operand arg) { return bounded(arg) != nullptr; })) {
      set_true(instr.results[0]);
      return true;
    }
    if (instr.op == Op::FromSmall && bounded(instr.args[0]) != nullptr) {
      out_.assign(instr.results, {bounded(instr.args[0])->plain});
      return gains_ = true;
    }
    if (instr.op != Op::Move && !instr.results.empty() &&
        before_.invariant(function_.operand(instr.results[0]))) {
      for (Register result : instr.results)
        out_.assign({result}, {before_.invariant(function_.operand(result)).value_or(Operand())});
      return true;
    }
    if (instr.op == Op::SmallPrimitive) return rewrite_arithmetic(instr, block);
    return instr.op == Op::Primitive && instr.element && !instr.args.empty() &&
           rewrite_access(instr, *instr.element);
  }

  bool rewrite_arithmetic(const Instr& instr, BlockId block) {
    if (instr.primitive == Prim::u64_of_nat && bounded(instr.args[0]) != nullptr) {
      out_.assign(instr.results, {bounded(instr.args[0])->plain});
      return true;
    }
    const std::optional<Prim> operation = on_plain_words(instr.primitive);
    if (!operation) return false;
    if (ir::primitive(*operation).result.name == "bool") {
      const std::optional<Operand> left = plain(instr.args[0]);
      const std::optional<Operand> right = left ? plain(instr.args[1]) : std::nullopt;
      if (left && right)
        out_.add({.op = Op::Primitive,
                  .results = instr.results,
                  .args = {*left, *right},
                  .primitive = *operation});
      return right.has_value();
    }
    if (bounded(instr.args[0]) == nullptr && bounded(instr.args[1]) == nullptr) return false;
    const std::optional<Number> left = number(instr.args[0]);
    const std::optional<Number> right = number(instr.args[1]);
    if (!left || !right || (instr.primitive == Prim::nat_div && !right->is_fixed)) return false;

    Number result{.bounds = before_.apply(instr.primitive, left->bounds, right->bounds),
                  .is_exact = left->is_exact && right->is_exact};
    const bool subtracts = instr.primitive == Prim::nat_sub;
    // A subtraction of Nats stops at zero, so a plain one needs a test before the loop that it never does.
    // That test would fail needlessly if the bounds are loose, or if only some turns subtract.
    if (subtracts &&
        !(result.is_exact && loop_.is_always_run(block) && (left->is_fixed || right->is_fixed))) {
      out_.add(instr);
      result.plain = out_.compute(Op::FromSmall, Slot::U64, {function_.operand(instr.results[0])});
    } else {
      if (subtracts) before_.require(before_.small(Prim::nat_le, right->bounds.most, left->bounds.least));
      result.plain =
          out_.add({.op = Op::Primitive, .args = {left->plain, right->plain}, .primitive = *operation},
                   {Slot::U64})[0];
      out_.add({.op = Op::ToSmall, .results = {instr.results[0]}, .args = {result.plain}});
      if (instr.results.size() == 2) set_true(instr.results[1]);
    }
    numbers_[instr.results[0]] = result;
    return true;
  }

  bool is_known_small(Operand value) const {
    const Instr* instr = loop_.definition(value);
    return !repr::is_reference(value.slot) || loop_.original(value).kind == Operand::Kind::Bits ||
           bounded(value) != nullptr || (instr != nullptr && instr->op == Op::SmallPrimitive);
  }

  bool rewrite_access(const Instr& instr, const Slots& element) {
    const std::optional<Register> carrier = loop_.carrier(instr.args[0]);
    const bool is_unique = carrier && unique_.contains(*carrier);
    const Operand array =
        is_unique && in_place_.contains(*carrier) ? function_.operand(*carrier) : instr.args[0];
    if (carrier && sizes_.contains(*carrier))
      return rewrite_growth(instr, element, array, sizes_.at(*carrier));
    if (instr.primitive == Prim::array_release && Packing(element).references == 0) {
      out_.assign(instr.results, {array});
      return true;
    }
    // A large array that has been marked keeps a log of the objects that are stored in it.
    const bool writes = is_unique && (instr.primitive == Prim::array_release ||
                                      (instr.primitive == Prim::array_set &&
                                       std::all_of(instr.args.begin() + 2, instr.args.end(),
                                                   [&](Operand arg) { return is_known_small(arg); })));
    if (writes || instr.primitive == Prim::array_has || instr.primitive == Prim::array_get) {
      const std::optional<Operand> sized = before_.array_of_same_size(instr.args[0]);
      if (const std::optional<Number> index = sized ? number(instr.args[1]) : std::nullopt; index && sized) {
        before_.require_element(*sized, index->bounds.most, element);
        access(instr, element, array, index->plain);
        return gains_ = true;
      }
    }
    if (!is_unique || !ir::primitive(instr.primitive).has(ir::kHasUniqueForm)) return false;
    Instr update = instr;
    update.is_unique = true;
    out_.add(std::move(update));
    return true;
  }

  void access(const Instr& instr, const Slots& element, Operand array, Operand index) {
    if (instr.primitive == Prim::array_has) return set_true(instr.results[0]);
    const Packing packing(element);
    const Operand address = out_.element_address(array, index, element);
    if (instr.primitive == Prim::array_get) {
      for (size_t i = 0; i < element.size(); ++i)
        out_.add(
            {.op = Op::Load, .results = {instr.results[i]}, .args = {address}, .number = packing.offsets[i]});
      return;
    }
    Value old;
    Value stored(instr.args.begin() + 2, instr.args.end());
    for (uint32_t i = 0; i < packing.references; ++i) {
      old.push_back(out_.compute(Op::Load, element[i], {address}, packing.offsets[i]));
      if (instr.primitive == Prim::array_release) stored.push_back(Operand::filler(element[i]));
    }
    out_.store_element(address, element, stored);
    out_.dec(old);
    out_.assign(instr.results, {array});
  }

  bool rewrite_growth(const Instr& instr, const Slots& element, Operand array, Operand size) {
    if (instr.primitive == Prim::array_size) {
      out_.add({.op = Op::ToSmall, .results = instr.results, .args = {size}});
      return true;
    }
    out_.store_element(out_.element_address(array, size, element), element,
                       {instr.args.begin() + 1, instr.args.end()});
    out_.add({.op = Op::Primitive,
              .results = {size.as_register()},
              .args = {size, Operand::bits(Slot::U64, 1)},
              .primitive = Prim::u64_add});
    out_.assign(instr.results, {array});
    return gains_ = true;
  }

  void copy_exit(Exit exit) {
    out_.span = exit.span;
    if (exit.kind == ExitKind::Jump) return go_to(exit.targets[0], exit.args);
    if (exit.kind == ExitKind::Branch) {
      const Operand condition = loop_.original(exit.args[0]);
      const std::optional<Operand> fixed = exit.is_guard ? before_.invariant(condition) : std::nullopt;
      if (fixed) before_.require(*fixed);
      if (fixed || (condition.is_register() && true_.contains(condition.as_register())))
        return go_to(exit.targets[0], {});
    }
    const BlockId test = out_.current();
    for (BlockId& target : exit.targets) {
      const BlockId arm = out_.new_block();
      out_.continue_in(arm);
      go_to(std::exchange(target, arm), {});
    }
    out_.continue_in(test);
    out_.end(std::move(exit));
  }

  void go_to(BlockId target, const Value& args) {
    if (!loop_.contains(target)) {
      for (const auto& [array, size] : sizes_)
        out_.run(Op::Store, {function_.operand(array), size}, kArraySizeOffset);
      exits_.insert(target);
      return out_.jump(target, args);
    }
    reached_.insert(target);
    if (target != loop_.header()) return out_.jump(copies_[target], args);
    Value passed;
    for (size_t position : passed_) passed.push_back(args[position]);
    const Number* next = bounded(args[index_position_]);
    passed.push_back(next != nullptr ? next->plain
                                     : out_.compute(Op::FromSmall, Slot::U64, {args[index_position_]}));
    out_.jump(copies_[target], std::move(passed));
  }

  Function& function_;
  const Loop& loop_;
  Preheader before_;
  Builder out_;
  Induction induction_;
  Operand index_;  // as a word
  size_t index_position_ = 0;
  std::vector<size_t> passed_;  // the other positions of the header that the copy keeps
  std::map<BlockId, BlockId> copies_;
  std::set<BlockId> reached_;
  std::set<BlockId> exits_;
  std::map<Register, Number> numbers_;
  RegisterSet true_;
  // Of the carried arrays.
  RegisterSet unique_;
  RegisterSet in_place_;  // they keep their address too
  std::map<Register, Operand> sizes_;
  bool gains_ = false;
};

// The target of a test must have no other way in.
void separate_arms(Function& function, const Loop& loop, const std::set<BlockId>& shared) {
  for (BlockId block : loop.blocks) {
    Exit& exit = function[block].exit;
    for (BlockId& target : exit.targets) {
      if (exit.kind == ExitKind::Jump || !shared.contains(target)) continue;
      function.blocks.push_back({.exit = {.kind = ExitKind::Jump, .targets = {target}, .span = exit.span}});
      target = BlockId(function.blocks.size() - 1);
    }
  }
}

}  // namespace

void version_loops(Program& program) {
  for (FunctionId id : Needed(program).functions) {
    Function& function = program[id];
    if (function.heat != Heat::Normal) continue;
    std::vector<BlockId> headers;
    for (const Loop& loop : Loop::innermost_of(function, Flow(function))) {
      if (may_gain(function, loop)) headers.push_back(loop.header());
    }
    // One loop's copy may be a new way into the next, so each is found afresh.
    for (BlockId header : headers) {
      const std::vector<Loop> loops = Loop::innermost_of(function, Flow(function));
      const auto loop = std::ranges::find(loops, header, &Loop::header);
      if (loop == loops.end()) continue;
      if (const std::optional<std::set<BlockId>> exits = LoopCopier(program, function, *loop).run())
        separate_arms(function, *loop, *exits);
    }
  }
}

}  // namespace beans::lir
