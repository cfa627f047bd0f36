// Building, reading, releasing and reusing the values of data types.
#include "compiler/lir/splitter.h"
#include "compiler/support/diagnostics.h"

namespace beans::lir {
namespace {

// Which of `count` slots belong to the fields that a release keeps.
std::vector<bool> kept_slots(const ir::Instr& release, const Record& record, size_t count) {
  std::vector<bool> kept(count);
  for (const ir::KeptField& field : release.kept) {
    for (uint32_t position : record.of_field[field.field]) kept[position] = true;
  }
  return kept;
}

// A value of a flat type, or a constructor that needs no cell.
Value construct_flat(const repr::Layout& layout, uint32_t constructor, const std::vector<Value>& fields) {
  if (layout.is_indirect) return {Operand::small(constructor)};
  Value value = fillers(layout.slots);
  if (layout.tagged) value.back().value = constructor;
  for (size_t field = 0; field < fields.size(); ++field) {
    const std::vector<uint32_t>& positions = layout.constructors[constructor].of_field[field];
    for (size_t i = 0; i < positions.size(); ++i) value[positions[i]] = fields[field][i];
  }
  return value;
}

}  // namespace

void Splitter::survey_tokens() {
  constexpr uint32_t kMixed = UINT32_MAX;  // the size of no cell, so such a token is never built in
  const std::vector<bool> loops = find_loops(source_);
  // A join point's jumps come before its body, unless it is a loop.
  for_each_block(source_.body, [&](const ir::Block& block) {
    for (const ir::Instr& instr : block.instrs) {
      if (instr.op == ir::Op::Reset)
        token_uses_[instr.result.index].words = layout_of(instr.args[0]).constructors[instr.ctor].words;
      if (instr.op == ir::Op::Dec) token_uses_[instr.args[0].index].is_freed = true;
      if (!instr.unchanged.empty()) token_uses_[instr.token.index].relies_on_fields = true;
    }
    for (size_t i = 0; i < block.exit.args.size(); ++i) {
      const ir::VarId arg = block.exit.args[i];
      if (definitions_.of(arg, ir::Op::Hole) != nullptr) continue;
      uint32_t& words = token_uses_[definitions_.params_of(block.exit.join)[i].var.index].words;
      const uint32_t given = token_uses_[arg.index].words;
      words = given == 0 || loops[block.exit.join.index] || (words != 0 && words != given) ? kMixed : given;
    }
  });
}

// A token that is sure to be built in, and whose fields matter, gets a copy of a shared cell at once.
// Its constructors then test nothing, and the fields that stay are never loaded on the unique path.
bool Splitter::always_has_memory(const ir::Instr& reset) const {
  const TokenUses& uses = token_uses_[reset.result.index];
  if (layout_of(reset.args[0]).constructors[reset.ctor].words == 0) return false;
  return reset.unique || (uses.relies_on_fields && !uses.is_freed);
}

ir::TypeId Splitter::reserved_type(const ir::Instr& reserve) const {
  return translation_.source.types[source_.type_of(reserve.result)].args[0];
}

Value Splitter::construct(const ir::Instr& instr) {
  const repr::Layout& layout = layout_of(instr.result);
  const Record& record = layout.constructors[instr.ctor];
  if (instr.lent != 0 && layout.is_indirect)
    throw CompileError(instr.span, "a cell owns its fields; only a flat value can borrow them");
  if (record.words == 0) {
    if (instr.token.valid()) out_.run(Op::FreeToken, value(instr.token));
    return construct_flat(layout, instr.ctor, values_of(instr.args));
  }
  Value contents = arrange(record, values_of(instr.args));
  return {instr.token.valid() ? construct_in_token(instr, record, contents)
                              : out_.new_cell(instr.ctor, record, std::move(contents))};
}

Operand Splitter::construct_in_token(const ir::Instr& instr, const Record& record, const Value& contents) {
  const ir::Instr* reserve = definitions_.of(instr.token, ir::Op::Reserve);
  const ir::Instr* reset = definitions_.of(instr.token, ir::Op::Reset);
  CellUse use{&record, std::vector<bool>(record.slots.size())};
  if (reserve != nullptr && reserve->ctor == instr.ctor &&
      reserved_type(*reserve) == source_.type_of(instr.result)) {
    use.has_memory = true;
  } else if (token_uses_[instr.token.index].words != record.words ||
             record.words > repr::kLargestReusedCell) {
    // λRC from elsewhere knows no layouts, and may offer a cell that does not fit.
    out_.run(Op::FreeToken, value(instr.token));
    return out_.new_cell(instr.ctor, record, contents);
  } else {
    for (uint32_t field : instr.unchanged) {
      for (uint32_t position : record.of_field[field]) use.marked[position] = true;
    }
    use.has_memory = reset != nullptr && always_has_memory(*reset);
    use.is_counted = !use.has_memory || reset->unique;
    use.needs_header = reset == nullptr || reset->ctor != instr.ctor ||
                       layout_of(reset->args[0]).constructors[reset->ctor].references != record.references;
  }
  return out_.add({.op = Op::ReuseCell,
                   .args = concatenate({value(instr.token), contents}),
                   .number = instr.ctor,
                   .cell = std::move(use)},
                  {Slot::Pointer})[0];
}

Value Splitter::project(const ir::Instr& instr) {
  const repr::Layout& layout = layout_of(instr.args[0]);
  const Record& record = layout.constructors[instr.ctor];
  const Value& whole = value(instr.args[0]);
  if (layout.is_indirect) {
    if (translation_.options.count_borrows) out_.run(Op::CheckLive, whole);
    return out_.load_field(whole[0], record, instr.field);
  }
  Value part;
  for (uint32_t position : record.of_field[instr.field]) part.push_back(whole[position]);
  return part;
}

void Splitter::open(const ir::Instr& instr) {
  constexpr uint32_t kMostInlineDrops = 3;
  const repr::Layout& layout = layout_of(instr.args[0]);
  const Record& record = layout.constructors[instr.ctor];
  const Value& whole = value(instr.args[0]);
  if (!layout.is_indirect) {
    const std::vector<bool> kept = kept_slots(instr, record, layout.slots.size());
    for (const std::vector<uint32_t>& positions : record.of_field) {
      for (uint32_t position : positions) {
        if (!kept[position]) out_.dec({whole[position]});
      }
    }
    return;
  }
  if (record.words == 0) return;
  if (!instr.unique && instr.kept.empty() && record.references > kMostInlineDrops)
    return out_.dec({whole[0].as(Slot::Pointer)});
  out_.add({.op = Op::OpenCell,
            .args = whole,
            .is_unique = instr.unique,
            .cell = {&record, kept_slots(instr, record, record.slots.size())}});
}

Operand Splitter::reset(const ir::Instr& instr) {
  const Record& record = layout_of(instr.args[0]).constructors[instr.ctor];
  if (record.words == 0) {
    open(instr);
    return Operand::filler(Slot::Token);
  }
  CellUse use{&record, kept_slots(instr, record, record.slots.size()), always_has_memory(instr)};
  for (const ir::KeptField& field : instr.kept) {
    for (size_t i = 0; use.has_memory && i < value(field.var).size(); ++i) {
      const Operand part = value(field.var)[i];
      if (part.is_register()) use.holds.emplace_back(part.as_register(), record.of_field[field.field][i]);
    }
  }
  return out_.add({.op = Op::ResetCell,
                   .args = value(instr.args[0]),
                   .number = instr.ctor,
                   .is_unique = instr.unique,
                   .cell = std::move(use)},
                  {Slot::Token}, "token")[0];
}

Operand Splitter::reserve(const ir::Instr& instr) {
  const Record& record = translation_.layouts[reserved_type(instr)].constructors[instr.ctor];
  return record.words == 0 ? Operand::filler(Slot::Token) : out_.allocate(instr.ctor, record);
}

}  // namespace beans::lir
