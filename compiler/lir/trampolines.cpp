// Bounds the stack that tail calls take where they go round through closures, which `tail-calls` cannot make
// jumps. <beans/abi/trampoline.h> has the scheme.
//
// A function *bounces* if it lies on such a cycle: it may return with a call put off, and no result. Another
// that bounces passes this on by its tail call. After any other call of one, the pending calls are made.
#include <algorithm>

#include "compiler/lir/builder.h"
#include "compiler/lir/passes.h"

namespace beans::lir {
namespace {

Slots as_words(Slots slots) {
  std::ranges::replace_if(slots, repr::is_reference, Slot::Word);
  return slots;
}

class Trampolines {
 public:
  explicit Trampolines(Translation& translation) : translation_(translation), program_(translation.program) {}

  void run() {
    std::vector<FunctionId> functions = Needed(program_).functions;
    find_cycles(functions);
    if (std::ranges::count(cycles_.on_cycle, true) == 0) return;
    wrap_if_it_bounces(program_.entry, functions);
    for (Export& exported : program_.exports) wrap_if_it_bounces(exported.function, functions);
    for (FunctionId id : functions) {
      expand_instrs(program_, program_[id], [&](Builder& out, const Instr& instr) {
        return (instr.op == Op::Call || instr.op == Op::CallEntry) && rewrite_call(out, id, instr);
      });
    }
    for (const auto& [result, trampoline] : trampolines_) write_trampoline(trampoline);
  }

 private:
  // The number of the entry, and the slots of the closure and its arguments.
  using CallKind = std::pair<uint32_t, Slots>;

  // It makes the pending calls that have one kind of result.
  struct Trampoline {
    FunctionId function;
    std::vector<CallKind> kinds;  // numbered from one
  };

  // The nodes are the functions, and then each way to apply a closure.
  void find_cycles(const std::vector<FunctionId>& functions) {
    const size_t function_count = program_.functions.size();
    ir::Graph tail_calls(function_count);
    for (const auto& [application, entries] : translation_.entries) {
      applications_[application] = tail_calls.size();
      std::vector<uint32_t>& targets = tail_calls.emplace_back();
      for (FunctionId entry : entries) {
        targets.push_back(entry.index);
        number_of_entry_[entry] = application.second;
      }
    }
    for (FunctionId id : functions) {
      for (BlockId reached : Flow(program_[id]).order) {
        Block& block = program_[id][reached];
        if (!ends_in_call(block)) continue;
        block.instrs.back().is_tail = true;
        tail_calls[id.index].push_back(target_of(block.instrs.back()));
      }
    }
    cycles_ = ir::find_components(tail_calls);
    bounces_ = cycles_.on_cycle;
    for (size_t node = function_count; node < tail_calls.size(); ++node)
      bounces_[node] = std::ranges::any_of(tail_calls[node], [&](uint32_t entry) { return bounces_[entry]; });
  }

  uint32_t target_of(const Instr& call) const {
    return call.op == Op::Call ? call.callee.index : applications_.at({call.closure.type, call.number});
  }

  // The runtime knows nothing of pending calls.
  void wrap_if_it_bounces(FunctionId& way_in, std::vector<FunctionId>& functions) {
    if (!cycles_.on_cycle[way_in.index]) return;
    const FunctionId inner = way_in;
    functions.push_back(way_in = program_.add(helper_of(program_[inner], "start", program_[inner].result)));
    Builder out(program_, program_[way_in]);
    const Value args = out.parameters(out.function().entry, program_[inner].parameter_slots());
    out.ret(out.add({.op = Op::Call, .args = args, .callee = inner}, program_[inner].result));
  }

  bool rewrite_call(Builder& out, FunctionId caller, const Instr& call) {
    const uint32_t target = target_of(call);
    if (!bounces_[target]) return false;
    if (!call.is_tail || !bounces_[caller.index]) {
      call_and_finish(out, call);
      return true;
    }
    const bool is_closure = call.op == Op::CallEntry || number_of_entry_.contains(call.callee);
    if (is_closure && cycles_.of[target] == cycles_.of[caller.index]) put_off_if_deep(out, call);
    return false;
  }

  void put_off_if_deep(Builder& out, const Instr& call) {
    CallKind kind{call.op == Op::Call ? number_of_entry_.at(call.callee) : call.number, {}};
    for (Operand arg : call.args) kind.second.push_back(repr::is_reference(arg.slot) ? Slot::Word : arg.slot);
    std::vector<CallKind>& kinds = trampoline_for(out.function().result).kinds;
    const size_t index = std::ranges::find(kinds, kind) - kinds.begin();
    if (index == kinds.size()) kinds.push_back(kind);

    const BlockId deep = out.branch(out.compute(Op::StackIsShallow, Slot::U8, {}), true);
    const BlockId shallow = out.current();
    out.continue_in(deep);
    const Operand place =
        out.compute(Op::PutOffCall, Slot::Address,
                    {Operand::bits(Slot::U32, index + 1), Operand::bits(Slot::U64, call.args.size())});
    for (uint32_t i = 0; i < call.args.size(); ++i) out.run(Op::Store, {place, call.args[i]}, i * 8);
    out.ret(fillers(out.function().result));
    out.continue_in(shallow);
  }

  void call_and_finish(Builder& out, Instr call) {
    const BlockId done = out.new_block();
    const Slots result = out.function().slots_of(call.results);
    out.function()[done].params = std::exchange(call.results, {});
    call.is_tail = false;
    const Value returned = out.add(std::move(call), result);
    const BlockId pending = branch_unless_pending(out);
    out.jump(done, returned);
    out.continue_in(pending);
    out.jump(done, out.add({.op = Op::Call, .callee = trampoline_for(result).function}, result));
    out.continue_in(done);
  }

  static BlockId branch_unless_pending(Builder& out) {
    const Operand kind = out.compute(Op::PendingCall, Slot::U32, {});
    return out.branch(out.compute(Op::Equal, Slot::U8, {kind, Operand::bits(Slot::U32, 0)}), true);
  }

  Trampoline& trampoline_for(const Slots& result) {
    const auto [entry, is_new] = trampolines_.try_emplace(as_words(result));
    if (is_new) {
      entry->second.function = program_.add({.name = "trampoline'" + std::to_string(trampolines_.size()),
                                             .label = "trampoline",
                                             .result = entry->first,
                                             .inlining = Inlining::Never});
    }
    return entry->second;
  }

  void write_trampoline(const Trampoline& trampoline) {
    Builder out(program_, program_[trampoline.function]);
    const BlockId loop = out.new_block();
    const BlockId returned = out.new_block();
    out.jump(loop);
    out.continue_in(loop);
    Exit choice{.kind = ExitKind::Switch, .args = {out.compute(Op::PendingCall, Slot::U32, {})}};
    const Operand place = out.compute(Op::TakePendingCall, Slot::Address, {});
    for (const auto& [number, slots] : trampoline.kinds) {
      out.continue_in(choice.targets.emplace_back(out.new_block()));
      choice.labels.push_back({choice.targets.size()});
      Value args;
      for (Slot slot : slots) args.push_back(out.compute(Op::Load, slot, {place}, args.size() * 8));
      out.jump(returned, out.add({.op = Op::CallEntry, .args = std::move(args), .number = number},
                                 out.function().result));
    }
    choice.targets.push_back(out.new_block());
    out.continue_in(loop);
    out.end(std::move(choice));

    out.continue_in(returned);
    const Value result = out.parameters(returned, out.function().result);
    const BlockId again = branch_unless_pending(out);
    out.ret(result);
    out.continue_in(again);
    out.jump(loop);
  }

  Translation& translation_;
  Program& program_;
  std::map<Application, uint32_t> applications_;  // their nodes
  std::map<FunctionId, uint32_t> number_of_entry_;
  ir::Components cycles_;
  std::vector<bool> bounces_;  // by node
  std::map<Slots, Trampoline> trampolines_;
};

}  // namespace

void trampolines(Translation& translation) { Trampolines(translation).run(); }

}  // namespace beans::lir
