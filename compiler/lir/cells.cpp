// Spells out the compound operations on cells as tests, loads, stores and counts.
#include "compiler/lir/builder.h"
#include "compiler/lir/passes.h"

namespace beans::lir {
namespace {

// The halves of giving up a cell whose marked slots are to hold references of their own.
void drop_unkept(Builder& out, Operand cell, const CellUse& use) {
  for (uint32_t i = 0; i < use.record->references; ++i) {
    if (!use.marked[i]) out.dec({out.load(cell, *use.record, i)});
  }
}

void share_kept(Builder& out, Operand cell, const CellUse& use) {
  for (uint32_t i = 0; i < use.record->references; ++i) {
    if (use.marked[i] && repr::is_reference(use.record->slots[i])) out.inc({out.load(cell, *use.record, i)});
  }
  out.dec({cell.as(Slot::Pointer)});  // last: an MT cell may have become unique since the test
}

// Runs one of two pieces of code, and gives the value of the one that ran.
template <class IfTrue, class IfFalse>
Value choose(Builder& out, Operand condition, const Slots& result, IfTrue if_true, IfFalse if_false,
             bool is_guard = false) {
  const BlockId both = out.new_block();
  const BlockId otherwise = out.branch(condition, is_guard);
  out.jump(both, if_true());
  out.continue_in(otherwise);
  out.jump(both, if_false());
  out.continue_in(both);
  return out.parameters(both, result);
}

void open_cell(Builder& out, const Instr& instr) {
  const Operand cell = instr.args[0];
  const auto free_it = [&] {
    drop_unkept(out, cell, instr.cell);
    out.run(Op::Free, {cell}, instr.cell.record->words + 1);
    return Value();
  };
  const auto leave_it = [&] {
    share_kept(out, cell, instr.cell);
    return Value();
  };
  instr.is_unique ? free_it()
                  : choose(out, out.compute(Op::IsUnique, Slot::U8, {cell}), {}, free_it, leave_it);
}

Value reset_cell(Builder& out, const Instr& instr) {
  const Operand cell = instr.args[0];
  const Record& record = *instr.cell.record;
  const auto take_it = [&] {
    drop_unkept(out, cell, instr.cell);
    return Value{cell};
  };
  const auto leave_it = [&] {
    Operand token = Operand::filler(Slot::Token);
    if (instr.cell.has_memory)
      token = out.compute(Op::CopyCell, Slot::Token, {out.allocate(instr.number, record), cell},
                          record.words + 1);
    share_kept(out, cell, instr.cell);
    return Value{token};
  };
  if (instr.is_unique) return take_it();
  Value token = choose(out, out.compute(Op::IsUnique, Slot::U8, {cell}), {Slot::Token}, take_it, leave_it);
  if (instr.cell.has_memory) out.run(Op::CountReuse, {out.compute(Op::Equal, Slot::U8, {token[0], cell})});
  return token;
}

// Stores the contents, which end the arguments, that are marked or that are not.
void store_contents(Builder& out, Operand cell, const Instr& instr, bool those_marked) {
  const Record& record = *instr.cell.record;
  const size_t first = instr.args.size() - record.slots.size();
  for (size_t i = 0; i < record.slots.size(); ++i) {
    const bool is_marked = !instr.cell.marked.empty() && instr.cell.marked[i];
    if (is_marked == those_marked)
      out.run(Op::Store, {cell, instr.args[first + i]}, kHeaderBytes + record.offsets[i]);
  }
}

Operand is_empty(Builder& out, Operand token) {
  return out.compute(Op::Equal, Slot::U8, {token, Operand::filler(Slot::Token)});
}

Operand reuse_cell(Builder& out, const Instr& instr) {
  const CellUse& use = instr.cell;
  Operand cell = instr.args[0];
  const Operand is_hit =
      use.has_memory ? Operand::bits(Slot::U8, 1)
                     : out.compute(Op::Equal, Slot::U8, {is_empty(out, cell), Operand::bits(Slot::U8, 0)});
  if (use.is_counted) out.run(Op::CountReuse, {is_hit});
  const auto make_new = [&] {
    const Operand fresh = out.allocate(instr.number, *use.record);
    store_contents(out, fresh, instr, true);
    return Value{fresh};
  };
  if (!use.has_memory)
    cell = choose(
        out, is_hit, {Slot::Pointer}, [&] { return Value{cell}; }, make_new, true)[0];
  if (use.needs_header)
    out.run(Op::Retag,
            {cell, Operand::bits(Slot::U16, instr.number), Operand::bits(Slot::U32, use.record->references)});
  store_contents(out, cell, instr, false);
  return cell;
}

void free_token(Builder& out, Operand token) {
  const auto free_it = [&] {
    out.run(Op::Free, {token});
    return Value();
  };
  if (token.is_register())
    choose(
        out, is_empty(out, token), {}, [] { return Value(); }, free_it);
}

bool spell_out(Builder& out, const Instr& instr) {
  switch (instr.op) {
    case Op::NewCell: {
      const Operand cell = out.allocate(instr.number, *instr.cell.record);
      store_contents(out, cell, instr, false);
      out.assign(instr.results, {cell});
      break;
    }
    case Op::OpenCell: open_cell(out, instr); break;
    case Op::ResetCell: out.assign(instr.results, reset_cell(out, instr)); break;
    case Op::ReuseCell: out.assign(instr.results, {reuse_cell(out, instr)}); break;
    case Op::FreeToken: free_token(out, instr.args[0]); break;
    default: return false;
  }
  return true;
}

}  // namespace

void cells(Program& program) {
  for (FunctionId id : Needed(program).functions) expand_instrs(program, program[id], spell_out);
}

}  // namespace beans::lir
