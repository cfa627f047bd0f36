// Each instruction is one statement, most of them a call of an inline function of <beans/abi>.
#include <stdexcept>

#include "compiler/codegen/border.h"
#include "compiler/codegen/function_writer.h"

namespace beans::codegen {

using namespace lir;

namespace {

std::string count_suffix(Slot slot) {
  if (slot == Slot::Pointer) return "_object";
  return slot == Slot::Number ? "_number" : "";
}

// The function that does an operation on its arguments as they are.
std::string function_for(const Instr& instr) {
  switch (instr.op) {
    case Op::ToSmall: return "to_small";
    case Op::FromSmall: return "from_small";
    case Op::Constructor: return "constructor_of";
    case Op::IsUnique: return "is_unique";
    case Op::Free: return instr.number == 0 ? "free_memory" : fmt::format("free_cell<{}>", instr.number);
    case Op::CopyCell: return fmt::format("copy_for_reuse<{}>", instr.number);
    case Op::Retag: return "retag_cell";
    case Op::Force: return "force_constant";
    case Op::ParseNat: return "nat_of_decimal";
    case Op::ParseInt: return "int_of_decimal";
    case Op::Poll: return "poll";
    case Op::TakeBack: return "take_back";
    case Op::GetForked: return "get_forked";
    case Op::Prefetch: return "prefetch_around";
    case Op::StackIsShallow: return "stack_is_shallow";
    case Op::PutOffCall: return "put_off_call";
    case Op::PendingCall: return "pending_call";
    case Op::TakePendingCall: return "take_pending_call";
    case Op::AtSite: return "at_site";
    case Op::CountReuse: return "count_reuse";
    case Op::CheckLive: return "check_live";
    case Op::BeginBorrow: return "begin_borrow";
    case Op::EndBorrow: return "end_borrow";
    default: throw std::logic_error(fmt::format("{} has no form in C++", info(instr.op).name));
  }
}

}  // namespace

// Code that seldom runs calls it out of line, to stay small. A general version with a loop is the exception:
// it may go on for long after one number has become big.
std::string FunctionWriter::callee(const std::string& name) const {
  return function_.heat != Heat::Normal && !(function_.heat == Heat::Rare && loops_)
             ? "outlined<" + name + '>'
             : name;
}

// A primitive on arrays of any element is a template of the element's packed type.
std::string FunctionWriter::call_of_primitive(const Instr& instr) {
  const ir::Primitive& called = ir::primitive(instr.primitive);
  const Expressions slots = expressions(instr.args);
  if (called.is_import) return call_of_import(instr.primitive, slots);
  auto next = slots.begin();
  Expressions args;
  for (const ir::TypePattern& shape : called.params) {
    if (shape.name == "world") continue;
    if (shape.name == "unit") {
      args.push_back(structures_.pack({}, {}));
    } else if (shape.is_variable() && instr.element) {
      args.push_back(structures_.pack(*instr.element, {next, next + std::ssize(*instr.element)}));
      next += std::ssize(*instr.element);
    } else {
      args.push_back(*next++);
      if (shape.name == "fn") args.push_back(*next++);
    }
  }
  args.insert(args.end(), next, slots.end());

  std::string name = std::string(called.name) + (instr.is_unique ? "_unique" : "");
  if (instr.element) name += '<' + structures_.packed_type(*instr.element) + '>';
  // `outlined` cannot take the others: some are overloaded, or have default arguments.
  if (!called.is_on_scalars() && (ir::Effects{called.effects}.only_computes() || called.has(ir::kUpdates)))
    name = callee(name);
  return fmt::format("{}({})", name, join(args));
}

std::string FunctionWriter::call_of(const Instr& instr) {
  const Expressions args = expressions(instr.args);
  const auto call = [&](const std::string& name) { return fmt::format("{}({})", name, join(args)); };
  const auto result_type = [&] { return structures_.packed_type(function_.slots_of(instr.results)); };
  switch (instr.op) {
    case Op::Load: return fmt::format("BEANS_AT({}, {}, {})", result_type(), args[0], instr.number);
    case Op::Store:
      return fmt::format("BEANS_AT({}, {}, {}) = {}", cpp_type(instr.args[1].slot), args[0], instr.number,
                         args[1]);
    case Op::Address: return fmt::format("&BEANS_AT(Word, {}, {})", args[0], instr.number);
    case Op::ElementAddress: return fmt::format("BEANS_ELEMENT({}, {}, {})", args[0], args[1], instr.number);
    case Op::Frame: return fmt::format("frame{}", instr.results[0].index);
    case Op::Equal: return fmt::format("{} == {}", args[0], args[1]);
    case Op::AllSmall: {
      std::string bits;
      for (const std::string& arg : args) bits += fmt::format("bits_of({}) & ", arg);
      return fmt::format("({}1) != 0", bits);
    }
    case Op::Inc: return call(callee("inc" + count_suffix(instr.args[0].slot)));
    case Op::Dec: return call(callee("dec" + count_suffix(instr.args[0].slot)));
    case Op::Allocate: return call(callee(fmt::format("alloc_cell<{}>", instr.number)));
    case Op::NewArray:
      return fmt::format("array_to_fill<{}>({})", structures_.packed_type(*instr.element), instr.number);
    case Op::SetElement:
      return fmt::format("array_data<{}>({})[{}] = {}", structures_.packed_type(*instr.element), args[0],
                         instr.number, structures_.pack(*instr.element, {args.begin() + 1, args.end()}));
    case Op::Call: return call(names_.function(instr.callee));
    case Op::CallEntry: {
      Expressions types;
      for (Operand arg : instr.args) types.emplace_back(cpp_type(arg.slot));
      return call(
          fmt::format("(({} (*)({}))entry_of({}, {}))", result_type(), join(types), args[0], instr.number));
    }
    case Op::Primitive: return call_of_primitive(instr);
    case Op::SmallPrimitive: return call(fmt::format("{}_small", ir::primitive(instr.primitive).name));
    case Op::StartFork: return fmt::format("start_fork((Fork*){}, {})", args[0], args[1]);
    default: return call(function_for(instr));
  }
}

void FunctionWriter::write_instr(const Instr& instr) {
  const std::vector<Register>& results = instr.results;
  if (instr.op == Op::Move) {
    for (size_t i = 0; i < results.size(); ++i) {
      const Slot to = function_.slot_of(results[i]);
      const Slot from = instr.args[i].slot;
      const std::string value = expression(instr.args[i]);
      code_.line("{} = {};", variable(results[i]),
                 are_alike(from, to)
                     ? value
                     : fmt::format("restore<{}>(save<{}>({}))", cpp_type(to), cpp_type(from), value));
    }
  } else if (instr.op == Op::SmallPrimitive && results.size() == 2) {
    code_.line("{} = {}_small({}, {});", variable(results[1]), ir::primitive(instr.primitive).name,
               join(expressions(instr.args)), variable(results[0]));
  } else if (results.size() <= 1) {
    code_.line("{}{};", results.empty() ? "" : variable(results[0]) + " = ", call_of(instr));
  } else {
    std::string moves;
    for (size_t i = 0; i < results.size(); ++i)
      moves += fmt::format(" {} = slots.s{};", variable(results[i]), i);
    code_.line("{{ auto slots = {};{} }}", call_of(instr), moves);
  }
}

}  // namespace beans::codegen
