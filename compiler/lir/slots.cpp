// Splits each value of λRC into the slots of its layout, and turns the tree of blocks into a graph. Building
// and taking apart a flat value then takes no instruction.
#include <algorithm>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/lir/advice.h"
#include "compiler/lir/splitter.h"
#include "compiler/scheduling/identity.h"

namespace beans::lir {
namespace {

std::vector<FunctionId> reachable_functions(const ir::Program& program) {
  const ir::Graph mentions = reference_graph(program);
  std::vector<uint32_t> starts;
  for (FunctionId id : program.ways_in()) starts.push_back(id.index);
  const std::vector<bool> reached = ir::reachable(mentions, starts);
  std::vector<FunctionId> functions;
  for (const std::vector<uint32_t>& component : ir::find_components(mentions).members) {
    for (uint32_t index : component) {
      if (reached[index]) functions.emplace_back(index);
    }
  }
  return functions;
}

// The versions that differ in ownership, and the guard before them, all stand for their definition.
std::string label_of(const ir::Function& function) {
  const size_t own = function.name.starts_with(function.lean_name) ? function.lean_name.size() : 0;
  const size_t end =
      function.version == ir::Version::Original ? std::string::npos : function.name.find(' ', own);
  const std::string name = function.name.substr(0, end);
  // A derived function's own name ends in a counter too.
  const size_t kept = std::min(own, name.find("✝"));
  return name.substr(0, kept) + without_counters(name.substr(kept));
}

bool causes_events(const ir::Instr& instr) {
  return instr.op != ir::Op::Literal && instr.op != ir::Op::Project && instr.op != ir::Op::Hole;
}

// See CallFacts::needs_place.
std::vector<bool> find_place_needers(const ir::Program& program) {
  ir::Graph calls = call_graph(program);
  std::vector<bool> names_place(calls.size());
  for (size_t id = 0; id < calls.size(); ++id) {
    const ir::Function& function = program.functions[id];
    if (function.span.is_users()) {
      calls[id].clear();
      continue;
    }
    ir::for_each_instr(function.body, [&](const ir::Instr& instr) {
      if (instr.has(ir::kNamesPlace)) names_place[id] = true;
    });
  }
  return ir::reaching(calls, std::move(names_place));
}

Export describe_export(const Translation& translation, const ir::Export& exported) {
  const auto passage = [&](ir::TypeId type, const std::string& name) -> Passage {
    using enum Passage::Kind;
    if (type == ir::kString) return {.kind = String, .name = name};
    const bool is_array = translation.source.types.kind(type) == ir::TypeKind::Array;
    if (is_array) type = translation.source.types[type].args[0];
    if (translation.slots_of(type).empty()) return {};
    return {is_array ? Array : Scalar, translation.slots_of(type)[0], type == ir::kBool, name};
  };
  const ir::Function& function = translation.source[exported.function];
  Export described{exported, {}, passage(function.result, "")};
  for (const ir::Param& param : function.params) {
    const Passage passed = passage(function.type_of(param.var), function.vars[param.var.index].name);
    if (passed.kind != Passage::Kind::Nothing) described.params.push_back(passed);
  }
  return described;
}

}  // namespace

bool Splitter::needs_place(const ir::Instr& instr) const {
  if (translation_.options.sites) return causes_events(instr);
  if (instr.op == ir::Op::Call) return calls_.needs_place[instr.callee.index] && !instr.args.empty();
  const bool is_access =
      instr.is(ir::Prim::array_get) || instr.is(ir::Prim::array_set) || instr.is(ir::Prim::array_swap);
  return instr.has(ir::kNamesPlace) ||
         (is_access && translation_.options.places_accesses && !is_tested_index_[instr.args[1].index]);
}

Splitter::Splitter(Translation& translation, const CallFacts& calls, FunctionId id)
    : translation_(translation),
      calls_(calls),
      id_(id),
      source_(translation.source[id]),
      definitions_(source_),
      out_(translation.program, translation.program[id]),
      values_(source_.vars.size()),
      joins_(source_.join_count),
      is_tested_index_(source_.vars.size()),
      token_uses_(source_.vars.size()) {}

void Splitter::run() {
  survey_tokens();
  ir::for_each_instr(source_.body, [&](const ir::Instr& instr) {
    if (instr.is(ir::Prim::array_has)) is_tested_index_[instr.args[1].index] = true;
  });
  define_parameters(out_.function().entry, source_.params);
  write_block(source_.body, source_.span);
}

std::vector<Value> Splitter::values_of(const std::vector<ir::VarId>& vars) const {
  std::vector<Value> values;
  values.reserve(vars.size());
  for (ir::VarId var : vars) values.push_back(value(var));
  return values;
}

void Splitter::define(ir::VarId var, Value value) {
  for (size_t i = 0; i < value.size(); ++i) {
    value[i].slot = slots_of(var)[i];
    if (!value[i].is_register()) continue;
    std::string& name = out_.function().registers[value[i].value].name;
    if (name.empty()) name = name_of(var);
  }
  values_[var.index] = std::move(value);
}

void Splitter::define_parameters(BlockId block, const std::vector<ir::Param>& params) {
  for (const ir::Param& param : params) define(param.var, out_.parameters(block, slots_of(param.var)));
}

// Code inlined from the prelude counts for `user_span`, the last place in the user's own source.
void Splitter::write_block(const ir::Block& block, Span user_span) {
  const auto attribute_to = [&](Span span) {
    if (span.is_users()) user_span = span;
    out_.span = user_span.is_users() ? user_span : span;
  };
  out_.block().panics |= is_panic(block, calls_.panics);
  std::optional<Operand> current_site;
  for (const ir::Instr& instr : block.instrs) {
    attribute_to(instr.span);
    if (user_span.is_users() && needs_place(instr)) {
      if (const Operand place = site(user_span); std::exchange(current_site, place) != place)
        out_.run(Op::AtSite, {place});
      if (!effects_of(instr).only_computes()) current_site.reset();
    }
    if (&instr == tail_call(block) && calls_.cycles.are_joined(instr.callee, id_)) {
      const Instr call{.op = Op::Call,
                       .args = concatenate(values_of(instr.args)),
                       .callee = instr.callee,
                       .is_tail = true};
      return out_.ret(out_.add(call, slots_of(instr.result)));
    }
    write(instr);
  }

  const ir::Exit& exit = block.exit;
  attribute_to(exit.span);
  switch (exit.kind) {
    case ir::ExitKind::Return: return out_.ret(value(exit.value));
    case ir::ExitKind::Jump: return out_.jump(joins_[exit.join.index], concatenate(values_of(exit.args)));
    case ir::ExitKind::Case: return write_case(exit, user_span);
    case ir::ExitKind::Unreachable: return out_.end({});
    case ir::ExitKind::Join: break;
  }
  const BlockId body = joins_[exit.join.index] = out_.new_block();
  define_parameters(body, exit.params);
  write_block(exit.scope(), user_span);
  out_.continue_in(body);
  write_block(exit.body(), user_span);
}

// What the labels of a Case on `var` are compared with. For a Nat it is the word, so a big one matches none.
Operand Splitter::selector(ir::VarId var) {
  const Operand last = value(var).back();
  if (!layout_of(var).is_indirect) return last;
  if (last.slot == Slot::Pointer) return out_.compute(Op::Load, Slot::U16, {last}, kTagOffset);
  return out_.compute(Op::Constructor, Slot::U64, {last});
}

std::pair<Operand, bool> Splitter::test(ir::VarId var, uint64_t label) {
  const repr::Layout& layout = layout_of(var);
  const Operand last = value(var).back();
  const auto equals = [&](Operand a, Operand b) {
    return std::pair(out_.compute(Op::Equal, Slot::U8, {a, b}), true);
  };
  if (source_.type_of(var) == ir::kBool) return {last, label != 0};
  if (source_.type_of(var) == ir::kNat) return equals(last, Operand::small(label));
  if (layout.is_indirect) {
    const bool is_cell = layout.constructors[label].words > 0;
    const auto is_alike = [&](const Record& record) { return (record.words > 0) == is_cell; };
    if (std::ranges::count_if(layout.constructors, is_alike) == 1)
      return {out_.compute(Op::AllSmall, Slot::U8, {last}), !is_cell};
    if (!is_cell) return equals(last, Operand::small(label));
  }
  const Operand selected = selector(var);
  return equals(selected, Operand::bits(selected.slot, label));
}

void Splitter::write_case(const ir::Exit& exit, Span user_span) {
  const std::vector<ir::Block>& arms = exit.blocks;
  const ir::TypeId type = source_.type_of(exit.value);
  if (arms.empty()) return out_.end({});
  if (arms.size() == 1 || translation_.source.types[type].constructors.size() == 1)
    return write_block(arms[0], user_span);
  if (translation_.options.count_borrows && layout_of(exit.value).is_indirect)
    out_.run(Op::CheckLive, value(exit.value));

  std::vector<BlockId> targets(arms.size());
  std::ranges::generate(targets, [&] { return out_.new_block(); });
  if (arms.size() == 2 && arms[0].labels.size() == 1) {
    const auto [condition, is_first] = test(exit.value, arms[0].labels[0]);
    out_.end({.kind = ExitKind::Branch,
              .args = {condition},
              .targets = {targets[is_first ? 0 : 1], targets[is_first ? 1 : 0]}});
  } else {
    Exit choice{.kind = ExitKind::Switch, .args = {selector(exit.value)}, .targets = targets};
    for (size_t i = 0; i + 1 < arms.size(); ++i) {
      for (uint64_t& label : choice.labels.emplace_back(arms[i].labels))
        label = type == ir::kNat ? Operand::small(label).value : label;
    }
    out_.end(std::move(choice));
  }
  for (size_t i = 0; i < arms.size(); ++i) {
    out_.continue_in(targets[i]);
    write_block(arms[i], user_span);
  }
}

void slots(Translation& translation) {
  const ir::Program& source = translation.source;
  Program& program = translation.program;
  const CallFacts calls{find_panics(source), ir::TailCycles(source), find_place_needers(source)};
  const std::vector<bool> recurs = ir::find_components(call_graph(source)).on_cycle;
  translation.reached = reachable_functions(source);
  program.functions.resize(source.functions.size());
  program.entry = source.entry;
  for (const ir::Export& exported : source.exports)
    program.exports.push_back(describe_export(translation, exported));
  program.keeps_tasks_apart = scheduling::pure_task_may_ask_identity(source);
  for (FunctionId id : translation.reached) {
    program[id] = {.name = source[id].name,
                   .label = label_of(source[id]),
                   .span = source[id].span,
                   .result = translation.slots_of(source[id].result),
                   .recurs = recurs[id.index],
                   .may_speculate = !source[id].is_constant()};
    advise(source, id, calls.panics, program[id]);
    Splitter(translation, calls, id).run();
  }
}

}  // namespace beans::lir
