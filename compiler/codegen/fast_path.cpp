// The fast version of a function: see fast_path.h.
#include "compiler/codegen/fast_path.h"

#include <algorithm>
#include <set>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/definitions.h"

namespace beans::codegen {

using namespace ir;
using repr::Slot;

namespace {

bool is_number(TypeId type) { return type == kNat || type == kInt; }

bool mentions_big_literals(const Function& function) {
  bool found = false;
  for_each_instr(function.body, [&](const Instr& instr) {
    found |= instr.op == Op::Literal && is_number(function.type_of(instr.result)) &&
             instr.text.size() > repr::kDigitsAlwaysSmall;
  });
  return found;
}

}  // namespace

std::vector<std::pair<Slot, std::string>> variables_of(Instructions& instructions,
                                                       const std::vector<VarId>& live) {
  std::vector<std::pair<Slot, std::string>> variables;

  for (VarId var : live) {
    const Expressions& words = instructions.value(var).slots;
    for (size_t i = 0; i < words.size(); ++i) {
      if (!is_constant(words[i])) variables.emplace_back(instructions.slots_of(var)[i], words[i]);
    }
  }
  return variables;
}

// The second version costs time to compile, so arithmetic must be a fair part of the function.
bool gains_from_speculation(const Function& function, bool is_recursive) {
  constexpr size_t kLargestFunction = 2000;
  constexpr size_t kMostStepsPerOperation = 30;
  constexpr size_t kFewestOperationsRunOnce = 4;
  size_t size = 0;
  size_t operations = 0;
  for_each_instr(function.body, [&](const Instr& instr) {
    ++size;
    if (instr.has(kHasSmallForm)) ++operations;
  });
  const std::vector<bool> loops = find_loops(function);
  const bool repeats = is_recursive || std::find(loops.begin(), loops.end(), true) != loops.end();
  return !function.is_constant() && operations >= (repeats ? 1 : kFewestOperationsRunOnce) &&
         size <= kLargestFunction && size <= operations * kMostStepsPerOperation &&
         !mentions_big_literals(function);
}

FastPath::FastPath(Statements& out, Instructions& instructions, const Function& function,
                   std::string general_name, bool is_recursive)
    : out_(out),
      instructions_(instructions),
      function_(function),
      general_name_(std::move(general_name)),
      loops_(find_loops(function)),
      every_variable_(function.vars.size(), true),
      liveness_(function, every_variable_),
      small_parameters_(function.vars.size()),
      active_(is_recursive || std::find(loops_.begin(), loops_.end(), true) == loops_.end()) {
  choose_small_parameters();
}

// A parameter is assumed small if arithmetic uses it, or a parameter that is assumed small takes it.
void FastPath::choose_small_parameters() {
  const Definitions definitions(function_);
  Graph passed_from(function_.vars.size());
  std::vector<uint32_t> operands;
  for_each_block(function_.body, [&](const Block& block) {
    for (const Instr& instr : block.instrs) {
      if (!instr.has(kHasSmallForm)) continue;
      for (VarId arg : instr.args) {
        if (is_number(function_.type_of(arg))) operands.push_back(arg.index);
      }
    }
    for (size_t i = 0; i < block.exit.args.size(); ++i) {
      passed_from[definitions.params_of(block.exit.join)[i].var.index].push_back(block.exit.args[i].index);
    }
  });
  small_parameters_ = reachable(passed_from, std::move(operands));
}

FastPath::State FastPath::save() const { return {checkpoint_, out_.known_small_count(), active_}; }

void FastPath::restore(const State& state) {
  checkpoint_ = state.checkpoint;
  out_.forget_small(state.known_small);
  active_ = state.active;
}

void FastPath::set_checkpoint(const Block& block, size_t position) {
  checkpoint_ = checkpoints_.size();
  checkpoints_.push_back({&block, position});
}

void FastPath::give_up_if(const std::string& condition) {
  Checkpoint& checkpoint = checkpoints_[checkpoint_];
  if (!checkpoint.label.empty())
    return out_.code.line("if (BEANS_UNLIKELY({})) goto {};", condition, checkpoint.label);

  const VarSet& at_exit = liveness_.at_exit(*checkpoint.block);
  std::set<VarId> live(at_exit.begin(), at_exit.end());
  for (size_t i = checkpoint.block->instrs.size(); i-- > checkpoint.position;) {
    const Instr& instr = checkpoint.block->instrs[i];
    live.erase(instr.result);
    live.insert(instr.args.begin(), instr.args.end());
    if (instr.token.valid()) live.insert(instr.token);
  }
  Expressions args{std::to_string(resume_points_.size())};
  resume_points_.push_back({checkpoint.block, checkpoint.position, {live.begin(), live.end()}});
  for (const auto& [slot, name] : variables_of(instructions_, resume_points_.back().live)) {
    args.push_back(fmt::format("save<{}>({})", cpp_type(slot), name));
  }
  checkpoint.label = out_.fresh("give_up");
  out_.code.line("if (BEANS_UNLIKELY({})) {}: return {}({});", condition, checkpoint.label, general_name_,
                 join(args));
}

bool FastPath::leaves_to_general(const Block& block) {
  if (!active_ || !is_panic(block, out_.module.panics)) return false;
  give_up_if("true");
  out_.code.line("__builtin_unreachable();");
  return true;
}

void FastPath::require_small(const std::vector<VarId>& numbers) {
  std::string all_bits;
  for (VarId number : numbers) {
    const std::string& word = instructions_.value(number).slots[0];
    if (!is_number(function_.type_of(number)) || out_.is_known_small(word)) continue;
    all_bits += fmt::format("bits_of({}) & ", word);
    out_.note_small(word);
  }
  if (!all_bits.empty()) give_up_if(fmt::format("({}1) == 0", all_bits));
}

void FastPath::assume_small(const std::vector<Param>& params) {
  for (const Param& param : params) {
    if (small_parameters_[param.var.index]) out_.note_small(instructions_.value(param.var).slots[0]);
  }
}

void FastPath::enter_function() {
  set_checkpoint(function_.body, 0);
  std::vector<VarId> params;
  for (const Param& param : function_.params) params.push_back(param.var);
  prepare_jump(function_.params, params);
}

void FastPath::enter_join(const Exit& definition) {
  set_checkpoint(definition.body(), 0);
  active_ = active_ || loops_[definition.join.index];
  assume_small(definition.params);
}

void FastPath::prepare_jump(const std::vector<Param>& params, const std::vector<VarId>& args) {
  std::vector<VarId> numbers;
  for (size_t i = 0; i < args.size(); ++i) {
    if (small_parameters_[params[i].var.index]) numbers.push_back(args[i]);
  }
  require_small(numbers);
}

void FastPath::write_arithmetic(const Instr& instr, bool may_overflow) {
  require_small(instr.args);
  const std::string call =
      fmt::format("{}_small({}", primitive(instr.primitive).name, join(instructions_.flatten(instr.args)));
  const std::string_view hint = function_.vars[instr.result.index].name;
  Value result;
  if (may_overflow) {
    result = {{out_.fresh(hint)}};
    out_.code.line("Word {};", result.slots[0]);
    give_up_if(fmt::format("!{}, {})", call, result.slots[0]));
  } else {
    result = out_.bind_packed(instructions_.slots_of(instr.result), call + ')', hint);
  }
  if (is_number(function_.type_of(instr.result))) out_.note_small(result.slots[0]);
  instructions_.values().define(instr.result, std::move(result));
}

void FastPath::write(const Block& block, size_t position) {
  const Instr& instr = block.instrs[position];
  if (instr.op == Op::Poll && instr.if_big && active_) return;
  if (instr.has(kHasSmallForm) && active_) return write_arithmetic(instr, instr.has(kMayOverflow));
  const size_t written_before = out_.code.text().size();
  const size_t changes_before = instructions_.values().change_count();
  instructions_.write(instr);
  const Program& program = out_.module.program;
  const bool repeats_unseen =
      instr.op == Op::Poll || rc::is_immortal(instr) ||
      (effects_of(instr).only_computes() && !rc::takes_any(program, function_, instr) &&
       (instr.has(kSmallResult) || !rc::owns_result(program, function_, instr)));
  // The code that gives up reads the values as they were at its checkpoint.
  const bool has_effect = out_.code.text().size() != written_before && !repeats_unseen;
  if (has_effect || instructions_.values().change_count() != changes_before)
    set_checkpoint(block, position + 1);
}

}  // namespace beans::codegen
