// Most instructions of the low-level IR are one step of the interpreter.
#include <beans/abi/array.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "compiler/bytecode/assembler.h"

namespace beans::bytecode {

using lir::Op;
using lir::Packing;

namespace {

Opcode after(Opcode first, size_t distance) {
  return static_cast<Opcode>(static_cast<size_t>(first) + distance);
}

Opcode small_step(ir::Prim called) {
  switch (called) {
#define BEANS_SMALL_STEP(name) \
  case ir::Prim::name:         \
    return Opcode::name##_small;
#include "compiler/bytecode/small_steps.def"
#undef BEANS_SMALL_STEP
    default:
      throw std::logic_error(fmt::format("{} has no step for small numbers", ir::primitive(called).name));
  }
}

// The step that takes an instruction's arguments as they are.
Opcode step_for(const lir::Instr& instr) {
  switch (instr.op) {
    case Op::Equal: return Opcode::are_equal;
    case Op::ToSmall: return Opcode::to_small;
    case Op::FromSmall: return Opcode::from_small;
    case Op::Constructor: return Opcode::constructor_of;
    case Op::Inc: return Opcode::inc;
    case Op::Dec: return Opcode::dec;
    case Op::IsUnique: return Opcode::is_unique;
    case Op::Free: return Opcode::free_memory;
    case Op::Retag: return Opcode::retag_cell;
    case Op::Force: return Opcode::force_constant;
    case Op::SmallPrimitive: return small_step(instr.primitive);
    case Op::ParseNat: return Opcode::nat_of_decimal;
    case Op::ParseInt: return Opcode::int_of_decimal;
    case Op::Poll: return Opcode::poll;
    case Op::StartFork: return Opcode::start_fork;
    case Op::TakeBack: return Opcode::take_back;
    case Op::GetForked: return Opcode::get_forked;
    case Op::StackIsShallow: return Opcode::stack_is_shallow;
    case Op::PutOffCall: return Opcode::put_off_call;
    case Op::PendingCall: return Opcode::pending_call;
    case Op::TakePendingCall: return Opcode::take_pending_call;
    case Op::AtSite: return Opcode::at_site;
    case Op::CountReuse: return Opcode::note_reuse;
    case Op::CheckLive: return Opcode::check_live;
    case Op::BeginBorrow: return Opcode::begin_borrow;
    case Op::EndBorrow: return Opcode::end_borrow;
    case Op::Primitive:
      if (instr.primitive == ir::Prim::array_size) return Opcode::size_of_array;
      if (instr.primitive == ir::Prim::array_has) return Opcode::has_element;
      return after(Opcode::FirstPrimitive, static_cast<size_t>(instr.primitive));
    default: throw std::logic_error(fmt::format("{} has no form in bytecode", lir::info(instr.op).name));
  }
}

}  // namespace

bool Assembler::is_test(const lir::Instr& instr) {
  if (instr.op == Op::Primitive || instr.op == Op::SmallPrimitive) {
    return ir::primitive(instr.primitive).result.name == "bool" ||
           (instr.op == Op::SmallPrimitive && instr.results.size() == 2);
  }
  return instr.op == Op::Equal || instr.op == Op::AllSmall || instr.op == Op::IsUnique ||
         instr.op == Op::TakeBack || instr.op == Op::StackIsShallow;
}

void Assembler::write_test(const lir::Instr& instr, Label if_false) {
  if (instr.op == Op::AllSmall) {
    for (const Code arg : operands(instr.args)) {
      emit(Opcode::is_small, {arg});
      refer_to_label(if_false);
    }
    return;
  }
  emit(step_for(instr), operands(instr.args));
  if (instr.results.size() == 2) image_.code.push_back(place(instr.results[0]));
  refer_to_label(if_false);
}

void Assembler::write_instr(const lir::Instr& instr) {
  const Codes results = places(instr.results);
  if (is_test(instr)) {
    const Label end = new_label();
    emit(Opcode::move, {image_.constant(0), results.back()});
    write_test(instr, end);
    emit(Opcode::move, {image_.constant(1), results.back()});
    return put_label(end);
  }
  Codes args = operands(instr.args);
  const auto number = [&](uint64_t times = 1) { return image_.constant(instr.number * times); };
  switch (instr.op) {
    case Op::Move: return write_move(instr);
    case Op::Load: return write_load(args[0], instr.number, instr.results[0]);
    case Op::Store: return write_store(args[0], instr.number, instr.args[1]);
    case Op::Address: return emit(Opcode::address_after, {args[0], number(), results[0]});
    case Op::ElementAddress: return emit(Opcode::unchecked_element, {args[0], args[1], number(), results[0]});
    case Op::Frame: return emit(Opcode::address_of_register, {frames_.at(instr.results[0]), results[0]});
    case Op::Allocate: return emit(Opcode::alloc_object, {args[0], number(8), args[1], results[0]});
    case Op::CopyCell: return emit(Opcode::copy_cell, {args[0], args[1], number(), results[0]});
    case Op::NewArray:
      return emit(Opcode::new_array,
                  {number(), image_.constant(Packing(*instr.element).layout()), results[0]});
    case Op::SetElement: {
      const Packing element(*instr.element);
      for (size_t i = 0; i < element.offsets.size(); ++i)
        write_store(args[0], sizeof(Array) + instr.number * element.bytes + element.offsets[i],
                    instr.args[i + 1]);
      return;
    }
    case Op::Primitive: return write_primitive(instr);
    case Op::Prefetch: return;  // it would save less than its step takes
    case Op::Call:
    case Op::CallEntry:
      emit(instr.op == Op::Call ? Opcode::Call : Opcode::CallEntry);
      write_callee(instr);
      args.insert(args.begin(), {static_cast<Code>(args.size()), static_cast<Code>(results.size())});
      break;
    default: emit(step_for(instr));
  }
  image_.code.insert(image_.code.end(), args.begin(), args.end());
  image_.code.insert(image_.code.end(), results.begin(), results.end());
}

// A register holds a narrow slot filled with zeros, so only cutting one takes work.
void Assembler::write_move(const lir::Instr& instr) {
  for (size_t i = 0; i < instr.results.size(); ++i) {
    const uint32_t bytes = repr::bytes_of(function_.slot_of(instr.results[i]));
    const Code from = operand(instr.args[i]);
    const Code to = place(instr.results[i]);
    if (bytes < repr::bytes_of(instr.args[i].slot)) {
      emit(Opcode::mask, {from, image_.constant((uint64_t{1} << (8 * bytes)) - 1), to});
    } else {
      emit(Opcode::move, {from, to});
    }
  }
}

void Assembler::write_callee(const lir::Instr& call) {
  if (call.op == Op::Call) return image_.refer_to_function(call.callee);
  image_.code.push_back(static_cast<Code>(call.number));
}

// A primitive on arrays of any element takes an element packed, and the layout last.
void Assembler::write_primitive(const lir::Instr& instr) {
  const ir::Primitive& called = ir::primitive(instr.primitive);
  if (instr.primitive == ir::Prim::array_get) return write_element_read(instr);
  const Opcode opcode = step_for(instr);
  Codes args = operands(instr.args);
  if (instr.element && opcode != Opcode::size_of_array) {
    if (called.params.back().is_variable()) {
      args.resize(called.params.size());
      args.back() = pack_element(instr, called.params.size() - 1);
    }
    args.push_back(image_.constant(Packing(*instr.element).layout()));
  }
  const auto is_site = [](lir::Operand last) { return last.slot == repr::Slot::Address; };
  if (called.has(ir::kSpawns) && !is_site(instr.args.back())) args.push_back(image_.constant(0));
  for (lir::Register result : instr.results) args.push_back(place(result));
  emit(opcode, args);
}

void Assembler::write_element_read(const lir::Instr& instr) {
  const Packing element(*instr.element);
  const Codes args = operands(instr.args);
  if (element.bytes == 8 && instr.results.size() == 1)
    return emit(Opcode::word_element, {args[0], args[1], place(instr.results[0])});
  emit(Opcode::element_address, {args[0], args[1], image_.constant(element.bytes), scratch()});
  for (size_t i = 0; i < instr.results.size(); ++i)
    write_load(scratch(), element.offsets[i], instr.results[i]);
}

Code Assembler::pack_element(const lir::Instr& instr, size_t first_argument) {
  if (instr.element->empty()) return image_.constant(0);
  if (instr.element->size() == 1) return operand(instr.args[first_argument]);
  const Packing element(*instr.element);
  const Code address = scratch(1 + (element.bytes + 7) / 8);
  emit(Opcode::address_of_register, {address + 1, address});
  for (size_t i = 0; i < element.offsets.size(); ++i)
    write_store(address, element.offsets[i], instr.args[first_argument + i]);
  return address + 1;
}

void Assembler::write_load(Code address, uint32_t offset, lir::Register result) {
  emit(after(Opcode::load_1, std::countr_zero(repr::bytes_of(function_.slot_of(result)))),
       {address, static_cast<Code>(offset), place(result)});
}

void Assembler::write_store(Code address, uint32_t offset, lir::Operand value) {
  emit(after(Opcode::store_1, std::countr_zero(repr::bytes_of(value.slot))),
       {address, static_cast<Code>(offset), operand(value)});
}

}  // namespace beans::bytecode
