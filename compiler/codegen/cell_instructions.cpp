// Building, reading, releasing and reusing the values of data types.
#include <algorithm>

#include "compiler/codegen/instructions.h"
#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/definitions.h"

namespace beans::codegen {

using namespace ir;
using repr::Layout;
using repr::Record;

namespace {

// Which of `count` slots belong to the fields that a release keeps.
std::vector<bool> kept_slots(const Instr& release, const Record& record, size_t count) {
  std::vector<bool> kept(count);
  for (const KeptField& field : release.kept) {
    for (uint32_t position : record.of_field[field.field]) kept[position] = true;
  }
  return kept;
}

Value places_of(const std::string& cell, const Record& record, uint32_t field) {
  Value places;
  for (uint32_t position : record.of_field[field])
    places.slots.push_back(Statements::place(cell, record, position));
  return places;
}

}  // namespace

void Instructions::survey_tokens() {
  constexpr uint32_t kMixed = UINT32_MAX;
  const std::vector<bool> loops = find_loops(function_);
  // A join point's jumps come before its body, unless it is a loop.
  for_each_block(function_.body, [&](const Block& block) {
    for (const Instr& instr : block.instrs) {
      if (instr.op == Op::Reset)
        token_uses_[instr.result.index].words = layout_of(instr.args[0]).constructors[instr.ctor].words;
      if (instr.op == Op::Dec) token_uses_[instr.args[0].index].freed = true;
      if (!instr.unchanged.empty()) token_uses_[instr.token.index].relies_on_fields = true;
    }
    for (size_t i = 0; i < block.exit.args.size(); ++i) {
      const VarId arg = block.exit.args[i];
      const Instr* source = definitions_.of(arg);
      if (source != nullptr && source->op == Op::Hole) continue;
      uint32_t& words = token_uses_[definitions_.params_of(block.exit.join)[i].var.index].words;
      const uint32_t given = token_uses_[arg.index].words;
      words = given == 0 || loops[block.exit.join.index] || (words != 0 && words != given) ? kMixed : given;
    }
  });
}

Value Instructions::construct(const Instr& instr) {
  const Layout& layout = layout_of(instr.result);
  const Record& record = layout.constructors[instr.ctor];
  if (record.words == 0) {
    if (instr.token.valid()) free_token(instr.token);
    return construct_flat(layout, instr.ctor, values_of(instr.args));
  }
  const Expressions contents = arrange(record, values_of(instr.args));
  const Instr* source = instr.token.valid() ? definitions_.of(instr.token) : nullptr;
  if (source != nullptr && source->op == Op::Reserve && source->ctor == instr.ctor &&
      reserved_type(*source) == function_.type_of(instr.result)) {
    const std::string cell = out_.bind("Word", value(instr.token).slots[0]);
    for (uint32_t i = 0; i < contents.size(); ++i)
      code_.line("{} = {};", Statements::place(cell, record, i), contents[i]);
    return {{cell}};
  }
  if (instr.token.valid()) return construct_in_token(instr, record, contents);
  return {{out_.new_cell(instr.ctor, record, contents)}};
}

Value Instructions::project(const Instr& instr) {
  const Layout& layout = layout_of(instr.args[0]);
  const Record& record = layout.constructors[instr.ctor];
  const Value& whole = value(instr.args[0]);
  if (layout.boxed) {
    if (module_.options.count_borrows) code_.line("check_live({});", whole.slots[0]);
    return places_of(whole.slots[0], record, instr.field);
  }
  Value part{.is_static = whole.is_static};
  for (uint32_t position : record.of_field[instr.field]) part.slots.push_back(whole.slots[position]);
  return part;
}

void Instructions::open(const Instr& instr) {
  constexpr uint32_t kMostInlineDrops = 3;
  const Layout& layout = layout_of(instr.args[0]);
  const Record& record = layout.constructors[instr.ctor];
  const Expressions& words = value(instr.args[0]).slots;
  if (!layout.boxed) {
    const std::vector<bool> kept = kept_slots(instr, record, layout.slots.size());
    for (const std::vector<uint32_t>& positions : record.of_field) {
      for (uint32_t position : positions) {
        if (!kept[position]) out_.dec(layout.slots[position], words[position]);
      }
    }
    return;
  }

  if (record.words == 0) return;
  const std::vector<bool> kept = kept_slots(instr, record, record.slots.size());
  if (instr.unique) {
    out_.drop_unkept(words[0], record, kept);
    code_.line("free_cell<{}>({});", record.words + 1, words[0]);
  } else if (instr.kept.empty() && record.references > kMostInlineDrops) {
    out_.dec(repr::Slot::Pointer, words[0]);
  } else {
    out_.open_cell(words[0], record, kept);
  }
}

// A token that is sure to be built in, and whose fields matter, gets a copy of a shared cell at once.
// Its constructors then test nothing, and the fields that stay are never loaded on the unique path.
bool Instructions::always_has_memory(const Instr& reset) const {
  const TokenUses& uses = token_uses_[reset.result.index];
  if (layout_of(reset.args[0]).constructors[reset.ctor].words == 0) return false;
  return reset.unique || (uses.relies_on_fields && !uses.freed);
}

Value Instructions::reset(const Instr& instr) {
  const Record& record = layout_of(instr.args[0]).constructors[instr.ctor];
  if (record.words == 0) {
    open(instr);
    return {{"Word()"}};
  }
  const std::string cell = out_.bind("Word", value(instr.args[0]).slots[0]);
  const std::vector<bool> kept = kept_slots(instr, record, record.slots.size());
  const std::string token = out_.bind("Word", cell, "token");
  if (always_has_memory(instr)) {
    for (const KeptField& field : instr.kept)
      values_.move_into(instr.result, field.var, places_of(token, record, field.field));
  }
  if (!instr.unique) code_.open(fmt::format("if (is_unique({}))", cell));
  out_.drop_unkept(cell, record, kept);
  if (instr.unique) return {{token}};

  code_.otherwise();
  if (always_has_memory(instr)) {
    code_.line("{} = copy_for_reuse<{}>({}, {});", token, record.words + 1,
               out_.allocation(instr.ctor, record), cell);
  } else {
    code_.line("{} = nullptr;", token);
  }
  out_.share_kept(cell, record, kept);
  code_.close();
  if (always_has_memory(instr)) code_.line("count_reuse({} == {});", token, cell);
  return {{token}};
}

TypeId Instructions::reserved_type(const Instr& reserve) const {
  return module_.program.types[function_.type_of(reserve.result)].args[0];
}

Value Instructions::reserve(const Instr& instr) {
  const Record& record = module_.layouts[reserved_type(instr)].constructors[instr.ctor];
  if (record.words == 0) return {{"Word()"}};
  return {{out_.bind("Word", out_.allocation(instr.ctor, record), "token")}};
}

void Instructions::free_token(VarId token) {
  code_.line("if ({0} != nullptr) free_memory({0});", value(token).slots[0]);
}

Value Instructions::construct_in_token(const Instr& instr, const Record& record,
                                       const Expressions& contents) {
  const Instr* reset = definitions_.of(instr.token);
  if (reset != nullptr && reset->op != Op::Reset) reset = nullptr;
  // λRC from elsewhere knows no layouts, and may offer a cell that does not fit.
  if (token_uses_[instr.token.index].words != record.words || record.words > repr::kLargestReusedCell) {
    free_token(instr.token);
    return {{out_.new_cell(instr.ctor, record, contents)}};
  }

  std::vector<bool> unchanged(record.slots.size());
  for (uint32_t field : instr.unchanged) {
    for (uint32_t position : record.of_field[field]) unchanged[position] = true;
  }
  std::string cell = out_.bind("Word", value(instr.token).slots[0]);
  auto store = [&](bool those_unchanged) {
    for (uint32_t i = 0; i < contents.size(); ++i) {
      if (unchanged[i] == those_unchanged)
        code_.line("{} = {};", Statements::place(cell, record, i), contents[i]);
    }
  };

  if (reset != nullptr && reset->unique) code_.line("count_reuse(true);");
  if (reset == nullptr || !always_has_memory(*reset)) {
    code_.line("count_reuse({} != nullptr);", cell);
    code_.open(fmt::format("if (BEANS_UNLIKELY({} == nullptr))", cell));
    code_.line("{} = {};", cell, out_.allocation(instr.ctor, record));
    store(true);
    code_.close();
  }
  if (reset == nullptr || reset->ctor != instr.ctor ||
      layout_of(reset->args[0]).constructors[reset->ctor].references != record.references) {
    code_.line("retag_cell({}, {}, {});", cell, instr.ctor, record.references);
  }
  store(false);
  return {{std::move(cell)}};
}

}  // namespace beans::codegen
