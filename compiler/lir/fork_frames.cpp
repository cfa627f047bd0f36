// Gives each fork a frame on the stack, which holds the arguments of its call. Await makes that call itself,
// unless the runtime has made a real task of the fork, for which it needs two more functions.
#include "compiler/lir/builder.h"
#include "compiler/lir/passes.h"

namespace beans::lir {
namespace {

// Each slot of the arguments takes a word.
uint32_t offset_of_argument(size_t position) { return (repr::kForkWords + position) * 8; }

class ForkWriter {
 public:
  explicit ForkWriter(Translation& translation) : translation_(translation), program_(translation.program) {}

  bool expand(Builder& out, const Instr& instr) {
    if (instr.op == Op::Fork) out.assign(instr.results, {start(out, instr)});
    if (instr.op == Op::Await) out.assign(instr.results, await(out, instr));
    return instr.op == Op::Fork || instr.op == Op::Await;
  }

 private:
  // The last parameter is the unit.
  std::vector<Slots> captures_of(FunctionId callee) const {
    const ir::Function& function = translation_.source[callee];
    std::vector<Slots> captures;
    for (size_t i = 0; i + 1 < function.params.size(); ++i)
      captures.push_back(translation_.slots_of(function, i));
    return captures;
  }

  bool borrows(FunctionId callee, size_t position) const {
    return translation_.source[callee].params[position].borrowed;
  }

  std::vector<Value> saved_arguments(Builder& out, FunctionId callee, Operand frame) const {
    std::vector<Value> args;
    size_t position = 0;
    for (const Slots& slots : captures_of(callee)) {
      args.emplace_back();
      for (Slot slot : slots)
        args.back().push_back(out.compute(Op::Load, slot, {frame}, offset_of_argument(position++)));
    }
    return args;
  }

  Value call(Builder& out, FunctionId callee, const std::vector<Value>& args) const {
    return out.add({.op = Op::Call, .args = concatenate(args), .callee = callee}, program_[callee].result);
  }

  Operand start(Builder& out, const Instr& fork) {
    const Value args(fork.args.begin() + 1, fork.args.end());
    const Operand frame = out.compute(Op::Frame, Slot::Address, {}, repr::kForkWords + args.size());
    std::optional<Operand> walked;
    for (size_t i = 0; i < args.size(); ++i) {
      out.run(Op::Store, {frame, args[i]}, offset_of_argument(i));
      if (repr::may_hold_others(args[i].slot)) walked = args[i];
    }
    if (walked) out.run(Op::Prefetch, {*walked});
    std::vector<FunctionId>& functions = functions_[fork.callee];
    if (functions.empty()) functions = {write_capture(fork.callee), write_action(fork.callee)};
    const Operand kind = program_.intern(
        {.kind = Datum::Kind::ForkKind, .contents = {fork.args[0]}, .functions = functions}, Slot::Address);
    return out.compute(Op::StartFork, Slot::Word, {frame, kind});
  }

  Value await(Builder& out, const Instr& instr) const {
    const Operand frame = instr.args[0];
    const Slots& slots = program_[instr.callee].result;
    const BlockId both = out.new_block();
    const BlockId published = out.branch(out.compute(Op::TakeBack, Slot::U8, {frame}));
    out.jump(both, call(out, instr.callee, saved_arguments(out, instr.callee, frame)));
    out.continue_in(published);
    out.jump(both, out.from_word(slots, out.compute(Op::GetForked, Slot::Word, {frame})));
    out.continue_in(both);
    return out.parameters(both, slots);
  }

  // The closure of a published fork owns all its captures, since it may be the last to let go of them.
  FunctionId write_capture(FunctionId callee) {
    const FunctionId id = program_.add(helper_of(program_[callee], "capture", {Slot::Word}));
    Builder out(program_, program_[id]);
    const Record& record = program_.record_of(captures_of(callee));
    const std::vector<Value> args =
        saved_arguments(out, callee, out.parameters(out.function().entry, {Slot::Word}, "frame")[0]);
    for (size_t i = 0; i < args.size(); ++i) {
      if (borrows(callee, i)) out.inc(args[i]);
    }
    out.ret({record.slots.empty() ? Operand::small(0) : out.new_cell(0, record, arrange(record, args))});
    return id;
  }

  FunctionId write_action(FunctionId callee) {
    const FunctionId id = program_.add(helper_of(program_[callee], "run", {Slot::Word}));
    Builder out(program_, program_[id]);
    const Record& record = program_.record_of(captures_of(callee));
    const Operand closure = out.parameters(out.function().entry, {Slot::Word}, "closure")[0];
    std::vector<Value> args;
    for (uint32_t i = 0; i < record.of_field.size(); ++i) args.push_back(out.load_field(closure, record, i));
    if (!record.slots.empty()) out.open_cell(closure, record, std::vector<bool>(record.slots.size(), true));
    const Value returned = call(out, callee, args);
    for (size_t i = 0; i < args.size(); ++i) {
      if (borrows(callee, i)) out.dec(args[i]);
    }
    out.ret({out.to_word(returned)});
    return id;
  }

  Translation& translation_;
  Program& program_;
  std::map<FunctionId, std::vector<FunctionId>> functions_;  // by callee: those of its Datum::Kind::ForkKind
};

}  // namespace

void fork_frames(Translation& translation) {
  ForkWriter writer(translation);
  for (FunctionId id : translation.reached) {
    expand_instrs(translation.program, translation.program[id],
                  [&](Builder& out, const Instr& instr) { return writer.expand(out, instr); });
  }
}

}  // namespace beans::lir
