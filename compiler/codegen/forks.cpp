// Fork and Await. The task's variable points to a frame on the stack, which holds the call's arguments.
#include "compiler/codegen/instructions.h"
#include "compiler/ir/analysis/calls.h"

namespace beans::codegen {

using namespace ir;
using repr::Slot;

namespace {

std::vector<Slots> slots_of_captures(const Module& module, const Function& callee) {
  std::vector<Slots> captures;
  for (size_t i = 0; i + 1 < callee.params.size(); ++i)
    captures.push_back(module.slots_of(callee.type_of(callee.params[i].var)));
  return captures;
}

std::vector<Value> saved_arguments(const std::vector<Slots>& captures, const std::string& frame) {
  std::vector<Value> args;
  size_t position = 0;
  for (const Slots& slots : captures) {
    Value& arg = args.emplace_back();
    for (Slot slot : slots)
      arg.slots.push_back(
          fmt::format("restore<{}>(fork_arguments({})[{}])", cpp_type(slot), frame, position++));
  }
  return args;
}

std::string call_with(Module& module, FunctionId callee, const std::vector<Value>& args) {
  Expressions words;
  for (const Value& arg : args) words.insert(words.end(), arg.slots.begin(), arg.slots.end());
  return fmt::format("{}({})", module.function_name(callee), join(words));
}

// The closure of a published fork owns all its captures, since it may be the last to let go of them.
void write_capture(Statements& out, const Function& callee, const std::string& name) {
  const std::vector<Slots> captures = slots_of_captures(out.module, callee);
  const repr::Record record = repr::make_record(captures);
  out.code.open(fmt::format("Word {}_capture(Word frame)", name));
  const std::vector<Value> args = saved_arguments(captures, "frame");
  for (size_t i = 0; i < args.size(); ++i) {
    if (callee.params[i].borrowed) out.inc(captures[i], args[i]);
  }
  out.code.line("return {};",
                record.slots.empty() ? "hole()" : out.new_cell(0, record, arrange(record, args)));
  out.code.close();
}

void write_action(Statements& out, FunctionId id, const std::string& name) {
  const Function& callee = out.module.program[id];
  const std::vector<Slots> captures = slots_of_captures(out.module, callee);
  const repr::Record record = repr::make_record(captures);
  out.code.open(fmt::format("Word {}_run(Word closure)", name));
  std::vector<Value> args;
  for (uint32_t i = 0; i < captures.size(); ++i) args.push_back(out.load_field("closure", record, i));
  if (!record.slots.empty()) out.open_cell("closure", record, std::vector<bool>(record.slots.size(), true));
  const Slots& result = out.module.slots_of(callee.result);
  const Value returned = out.bind_packed(result, call_with(out.module, id, args));
  for (size_t i = 0; i < args.size(); ++i) {
    if (callee.params[i].borrowed) out.dec(captures[i], args[i]);
  }
  out.code.line("return {};", out.box(result, returned));
  out.code.close();
}

}  // namespace

std::string Closures::fork_kind(FunctionId callee, const std::string& site) {
  const auto [entry, is_new] =
      fork_kinds_.try_emplace({callee, site}, fmt::format("fork{}", fork_kinds_.size()));
  const std::string& name = entry->second;
  if (is_new) {
    Statements out(module_, definitions_);
    write_capture(out, module_.program[callee], name);
    write_action(out, callee, name);
    definitions_.line("const ForkKind {0} = {{{0}_capture, {0}_run, {1}}};", name, site);
  }
  return name;
}

Value Instructions::fork(const Instr& instr) {
  const std::string site = instr.span.is_users() ? module_.site(instr.span) : "nullptr";
  const std::string frame = out_.fresh("frame");
  const size_t count = flatten(instr.args).size();
  code_.line("ForkFrame<{}> {};", std::max<size_t>(count, 1), frame);
  size_t position = 0;
  std::string walked;
  for (VarId arg : instr.args) {
    const Slots& slots = slots_of(arg);
    for (size_t i = 0; i < slots.size(); ++i) {
      code_.line("{}.arguments[{}] = save<{}>({});", frame, position++, cpp_type(slots[i]),
                 value(arg).slots[i]);
      if (repr::may_hold_others(slots[i])) walked = value(arg).slots[i];
    }
  }
  if (!walked.empty()) code_.line("prefetch_around({});", walked);
  mark_borrows("begin_borrow", lent_arguments(module_.program, instr));
  return {{out_.bind("Word", fmt::format("fork_task({}, {})", frame, closures_.fork_kind(instr.callee, site)),
                     name_of(instr.result))}};
}

Value Instructions::await(const Instr& instr) {
  const FunctionId callee = definitions_.of(instr.args[0])->callee;
  const std::string& frame = value(instr.args[0]).slots[0];
  const Slots& slots = slots_of(instr.result);
  Expressions declarations;
  Value result = out_.parameters(slots, declarations, name_of(instr.result));
  for (const std::string& declaration : declarations) code_.line("{};", declaration);
  auto assign = [&](const Value& computed) {
    for (size_t i = 0; i < slots.size(); ++i) code_.line("{} = {};", result.slots[i], computed.slots[i]);
  };

  code_.open(fmt::format("if (take_back({}))", frame));
  const std::vector<Value> args = saved_arguments(slots_of_captures(module_, module_.program[callee]), frame);
  assign(out_.bind_packed(slots, call_with(module_, callee, args)));
  code_.otherwise();
  assign(out_.unbox(slots, out_.bind("Word", fmt::format("get_forked({})", frame))));
  code_.close();
  mark_borrows("end_borrow", {instr.args.begin() + 1, instr.args.end()});
  return result;
}

}  // namespace beans::codegen
