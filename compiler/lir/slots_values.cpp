// The instructions of λRC other than those on data types.
#include "compiler/lir/data_layout.h"
#include "compiler/lir/splitter.h"

namespace beans::lir {
namespace {

bool is_generic_array(const ir::TypePattern& shape) {
  return shape.name == "array" && shape.args[0].is_variable();
}

}  // namespace

Operand Splitter::site(Span span) {
  const LineColumn place = span.file->locate(span.begin);
  return out_.program().intern({.kind = Datum::Kind::Site,
                                .text = span.file->path(),
                                .name = std::string(translation_.source.source_map.name_at(span)),
                                .number = place.line,
                                .column = place.column},
                               Slot::Address);
}

void Splitter::write(const ir::Instr& instr) {
  switch (instr.op) {
    case ir::Op::Inc: return out_.inc(value(instr.args[0]));
    case ir::Op::Dec:
      if (slots_of(instr.args[0]) == Slots{Slot::Token}) return out_.run(Op::FreeToken, value(instr.args[0]));
      return out_.dec(value(instr.args[0]));
    case ir::Op::Open: return open(instr);
    case ir::Op::Poll: return out_.run(Op::Poll, {}, instr.if_big ? 1 : 0);
    default: define(instr.result, compute(instr));
  }
}

Value Splitter::compute(const ir::Instr& instr) {
  const Slots& slots = slots_of(instr.result);
  const auto all_operands = [&] { return concatenate(values_of(instr.args)); };
  const auto count = static_cast<uint32_t>(instr.args.size());
  switch (instr.op) {
    case ir::Op::Literal: return literal(instr);
    case ir::Op::Construct: return construct(instr);
    case ir::Op::Project: return project(instr);
    case ir::Op::Call: return call(instr);
    case ir::Op::Primitive:
      if (instr.is(ir::Prim::address_of) || instr.is(ir::Prim::same_object)) return identify(instr);
      return instr.is(ir::Prim::range_read) || instr.is(ir::Prim::range_write) ? access_range(instr)
                                                                               : call_primitive(instr);
    case ir::Op::Pap:
      return out_.add({.op = Op::MakeClosure,
                       .args = all_operands(),
                       .callee = instr.callee,
                       .closure = closure_use(instr.result)},
                      slots);
    case ir::Op::Apply: return apply(instr);
    case ir::Op::Fork: return fork(instr);
    case ir::Op::Await: return await(instr);
    case ir::Op::MakeArray: {
      const ir::TypeId element = translation_.source.types[source_.type_of(instr.result)].args[0];
      return out_.add({.op = Op::MakeArray,
                       .args = all_operands(),
                       .number = count,
                       .element = translation_.slots_of(element)},
                      slots);
    }
    case ir::Op::Hole: return {Operand::filler(slots[0])};
    // A context is two addresses: of the word that will hold its finished value, and of its hole.
    case ir::Op::EmptyContext: return Value(2, out_.compute(Op::Frame, Slot::Address, {}, 1));
    case ir::Op::Extend: {
      const Value& context = value(instr.args[0]);
      const Operand cell = value(instr.args[1])[0];
      const Record& record = layout_of(instr.args[1]).constructors[instr.ctor];
      out_.run(Op::Store, {context[1], cell});
      return {context[0], out_.compute(Op::Address, Slot::Address, {cell},
                                       kHeaderBytes + record.offsets[record.of_field[instr.field][0]])};
    }
    case ir::Op::Plug: {
      const Value& context = value(instr.args[0]);
      out_.run(Op::Store, {context[1], value(instr.args[1])[0]});
      return {out_.compute(Op::Load, slots[0], {context[0]})};
    }
    case ir::Op::Reserve: return {reserve(instr)};
    default: return {reset(instr)};
  }
}

Value Splitter::literal(const ir::Instr& instr) {
  const ir::TypeId type = source_.type_of(instr.result);
  const Slots& slots = slots_of(instr.result);
  if (slots.empty()) return {};
  if (type == ir::kString) return {out_.program().intern({.text = instr.text}, Slot::Pointer)};
  if (slots[0] != Slot::Number) return {Operand::bits(slots[0], instr.bits)};
  // Arithmetic on a number of many digits would soon leave the small ones.
  if (instr.text.size() > repr::kDigitsAlwaysSmall) out_.function().may_speculate = false;
  const std::optional<int64_t> number = repr::small_value(type, instr.text);
  return {number ? Operand::small(static_cast<uint64_t>(*number)) : big_number(instr)};
}

// It is parsed at its first use.
Operand Splitter::big_number(const ir::Instr& literal) {
  Program& program = out_.program();
  const FunctionId parser =
      program.add({.name = "number " + std::to_string(program.functions.size()), .result = {Slot::Word}});
  Builder parse(program, program[parser]);
  const Operand digits = program.intern({.kind = Datum::Kind::Digits, .text = literal.text}, Slot::Address);
  parse.ret({parse.compute(source_.type_of(literal.result) == ir::kNat ? Op::ParseNat : Op::ParseInt,
                           Slot::Word, {digits})});
  return out_.compute(Op::Force, Slot::Number,
                      {program.intern({.kind = Datum::Kind::Lazy, .functions = {parser}}, Slot::Address)});
}

void Splitter::mark_borrows(Op op, const std::vector<ir::VarId>& lent) {
  if (!translation_.options.count_borrows) return;
  for (Operand operand : concatenate(values_of(lent))) {
    if (repr::is_reference(operand.slot)) out_.run(op, {operand});
  }
}

Value Splitter::call(const ir::Instr& instr) {
  const Slots& result = slots_of(instr.result);
  if (instr.args.empty()) return out_.add({.op = Op::Constant, .callee = instr.callee}, result);
  const std::vector<ir::VarId> lent = lent_arguments(translation_.source, instr);
  mark_borrows(Op::BeginBorrow, lent);
  Value returned =
      out_.add({.op = Op::Call, .args = concatenate(values_of(instr.args)), .callee = instr.callee}, result);
  mark_borrows(Op::EndBorrow, lent);
  return returned;
}

// Nothing is marked as borrowed, since nothing may follow a tail call.
Value Splitter::apply(const ir::Instr& instr) {
  Instr call{.op = Op::Apply,
             .args = concatenate(values_of(instr.args)),
             .number = static_cast<uint32_t>(instr.args.size() - 1),
             .closure = closure_use(instr.args[0])};
  call.closure.lent = instr.lent;
  return out_.add(std::move(call), slots_of(instr.result));
}

ClosureUse Splitter::closure_use(ir::VarId closure) const {
  ClosureUse use{source_.type_of(closure)};
  if (const ir::Instr* pap = definitions_.of(closure, ir::Op::Pap))
    use.kind = {pap->callee, pap->args.size()};
  return use;
}

// A primitive on arrays of any element takes and gives elements as their slots. Any other sees the values of
// its type variables as words, and gets a closure together with the code to run it.
Value Splitter::call_primitive(const ir::Instr& instr) {
  const ir::Primitive& called = primitive(instr.primitive);
  Instr call{.op = Op::Primitive,
             .primitive = instr.primitive,
             .is_unique = instr.unique && called.has(ir::kHasUniqueForm)};
  const auto note_array = [&](const ir::TypePattern& shape, ir::VarId var) {
    if (is_generic_array(shape))
      call.element = translation_.slots_of(translation_.source.types[source_.type_of(var)].args[0]);
  };
  note_array(called.result, instr.result);
  for (size_t i = 0; i < instr.args.size(); ++i) note_array(called.params[i], instr.args[i]);
  const bool takes_words = !call.element;

  Value lent_words;
  for (size_t i = 0; i < instr.args.size(); ++i) {
    const ir::TypePattern& shape = called.params[i];
    const Value& arg = value(instr.args[i]);
    if (shape.is_variable() && takes_words) {
      const bool lends_new_word = shape.borrowed && !(arg.size() == 1 && repr::is_reference(arg[0].slot));
      if (lends_new_word) out_.inc(arg);
      call.args.push_back(out_.to_word(arg));
      if (lends_new_word) lent_words.push_back(call.args.back());
    } else {
      call.args.insert(call.args.end(), arg.begin(), arg.end());
    }
    if (shape.name != "fn") continue;
    Instr adapter{.op = Op::Adapter, .closure = closure_use(instr.args[i])};
    for (size_t k = 0; k + 1 < shape.args.size(); ++k)
      adapter.closure.is_word.push_back(shape.args[k].is_variable());
    call.args.push_back(out_.add(std::move(adapter), {Slot::Address})[0]);
  }
  // The trace names a task by the place of its spawn.
  if (called.has(ir::kSpawns) && instr.span.is_users()) call.args.push_back(site(instr.span));

  const Slots& slots = slots_of(instr.result);
  Value result;
  if (called.has(ir::kNoReturn)) {
    out_.add(std::move(call));
    result = fillers(slots);
  } else if (called.result.is_variable() && takes_words) {
    const Operand word = out_.add(std::move(call), {Slot::Word})[0];
    result = called.result.borrowed ? out_.read_word(slots, word) : out_.from_word(slots, word);
  } else {
    result = out_.add(std::move(call), slots);
  }
  out_.dec(lent_words);
  return result;
}

Value Splitter::access_range(const ir::Instr& instr) {
  const Operand array = value(instr.args[0])[0];
  const Operand index = value(instr.args[1])[0];
  const bool writes = instr.is(ir::Prim::range_write);
  const Slots& element = slots_of(writes ? instr.args[2] : instr.result);
  if (writes && translation_.options.count_borrows)
    out_.add({.op = Op::Primitive, .args = {array, index}, .primitive = ir::Prim::range_check});
  const Operand address = out_.element_address(out_.compute(Op::Move, Slot::Address, {array}),
                                               out_.compute(Op::FromSmall, Slot::U64, {index}), element);
  if (writes) {
    out_.store_element(address, element, value(instr.args[2]));
    return {array};
  }
  Value read;
  for (const uint32_t offset : Packing(element).offsets)
    read.push_back(out_.compute(Op::Load, element[read.size()], {address}, offset));
  out_.inc(read);
  return read;
}

// A flat value has no address, so the bits of its slots stand for one.
Value Splitter::identify(const ir::Instr& instr) {
  const auto compute = [&](ir::Prim primitive, Slot result, Operand a, Operand b) {
    return out_.add({.op = Op::Primitive, .args = {a, b}, .primitive = primitive}, {result})[0];
  };
  const auto bits = [&](size_t argument, size_t slot) {
    return out_.compute(Op::Move, Slot::U64, {value(instr.args[argument])[slot]});
  };
  const Operand zero = Operand::bits(Slot::U64, 0);
  Operand all = zero;
  for (size_t slot = 0; slot < value(instr.args[0]).size(); ++slot) {
    if (instr.is(ir::Prim::same_object)) {
      const Operand first = bits(0, slot);
      all = compute(ir::Prim::u64_or, Slot::U64, all,
                    compute(ir::Prim::u64_xor, Slot::U64, first, bits(1, slot)));
    } else {
      all = slot == 0 ? bits(0, slot) : compute(ir::Prim::hash_mix, Slot::U64, all, bits(0, slot));
    }
  }
  return {instr.is(ir::Prim::same_object) ? compute(ir::Prim::u64_eq, Slot::U8, all, zero) : all};
}

Value Splitter::fork(const ir::Instr& instr) {
  mark_borrows(Op::BeginBorrow, lent_arguments(translation_.source, instr));
  const Operand place = instr.span.is_users() ? site(instr.span) : Operand::filler(Slot::Address);
  return out_.add({.op = Op::Fork,
                   .args = concatenate({{place}, concatenate(values_of(instr.args))}),
                   .callee = instr.callee},
                  {Slot::Word});
}

Value Splitter::await(const ir::Instr& instr) {
  const FunctionId callee = definitions_.of(instr.args[0])->callee;
  Value result =
      out_.add({.op = Op::Await, .args = value(instr.args[0]), .callee = callee}, slots_of(instr.result));
  mark_borrows(Op::EndBorrow, {instr.args.begin() + 1, instr.args.end()});
  return result;
}

}  // namespace beans::lir
