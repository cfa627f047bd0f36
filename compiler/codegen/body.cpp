// Control flow. Join points are labels. Of the blocks below an exit the largest follows the others
// without braces of its own, so nesting in C++ grows with the logarithm of a function's size.
#include "compiler/codegen/body.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/analysis/calls.h"

namespace beans::codegen {

using namespace ir;
using repr::Slot;

namespace {

bool causes_events(const Instr& instr) {
  return instr.op != Op::Literal && instr.op != Op::Project && instr.op != Op::Hole;
}

}  // namespace

BodyWriter::BodyWriter(const Surroundings& around, Statements& out, FunctionId function, const Group& group)
    : out_(out),
      code_(out.code),
      module_(out.module),
      function_(module_.program[function]),
      group_(group),
      start_(group.at(function)),
      instructions_(out, around.closures, around.constants, function_),
      joins_(function_.join_count) {
  auto next = start_.variables.begin();
  for (const Param& param : function_.params) {
    const auto first = std::exchange(next, next + instructions_.slots_of(param.var).size());
    instructions_.values().define(param.var, {Expressions(first, next)});
  }
  measure(function_.body);
}

void BodyWriter::write() {
  instructions_.declare_roots();
  code_.line("{}:;", start_.label);
  write_block(function_.body, function_.span);
}

std::vector<ResumePoint> BodyWriter::write_fast(const std::string& general_name, bool is_recursive) {
  fast_.emplace(out_, instructions_, function_, general_name, is_recursive).enter_function();
  write();
  return fast_->resume_points();
}

size_t BodyWriter::write_general(const std::vector<ResumePoint>& points) {
  resume_points_ = points;
  write();
  return most_saved_;
}

size_t BodyWriter::measure(const Block& block) {
  size_t size = 1 + block.instrs.size();
  for (const Block& below : block.exit.blocks) size += measure(below);
  return sizes_[&block] = size;
}

void BodyWriter::write_resumption(const Block& block, size_t position) {
  for (size_t index = 0; index < resume_points_.size(); ++index) {
    const ResumePoint& point = resume_points_[index];
    if (point.block != &block || point.position != position) continue;
    instructions_.values().load_all();
    const auto variables = variables_of(instructions_, point.live);
    code_.open(fmt::format("if (false) resume{}:", index));
    for (size_t i = 0; i < variables.size(); ++i) {
      code_.line("{} = restore<{}>(saved{});", variables[i].second, cpp_type(variables[i].first), i);
    }
    code_.close();
    most_saved_ = std::max(most_saved_, variables.size());
  }
}

// Code inlined from the prelude counts for `user_span`, the last place in the user's own source.
void BodyWriter::write_block(const Block& block, Span user_span) {
  if (fast_ && fast_->leaves_to_general(block)) return;
  const Instr* tail = tail_call(block);
  if (tail != nullptr && !group_.contains(tail->callee)) tail = nullptr;
  std::string current_site;
  for (size_t position = 0; position < block.instrs.size(); ++position) {
    const Instr& instr = block.instrs[position];
    write_resumption(block, position);
    if (instr.span.is_users()) user_span = instr.span;
    code_.attribute_to(user_span.is_users() ? user_span : instr.span);
    if (module_.options.sites && user_span.is_users() && causes_events(instr)) {
      const std::string site = module_.site(user_span);
      if (std::exchange(current_site, site) != site) code_.line("at_site({});", site);
      if (!effects_of(instr).only_computes()) current_site.clear();
    }
    if (&instr == tail) return write_jump(group_.at(instr.callee), instr.args);
    if (fast_) {
      fast_->write(block, position);
    } else {
      instructions_.write(instr);
    }
  }
  write_resumption(block, block.instrs.size());

  const Exit& exit = block.exit;
  if (exit.span.is_users()) user_span = exit.span;
  code_.attribute_to(user_span.is_users() ? user_span : exit.span);
  switch (exit.kind) {
    case ExitKind::Return:
      return code_.line("return {};", module_.pack(instructions_.slots_of(exit.value),
                                                   instructions_.value(exit.value).slots));
    case ExitKind::Jump: return write_jump(joins_[exit.join.index], exit.args);
    case ExitKind::Case: return write_case(exit, user_span);
    case ExitKind::Join: return write_join(exit, user_span);
    case ExitKind::Unreachable: return code_.line("reached_unreachable();");
  }
}

// `join` is the exit that has `block` as its body, if any.
void BodyWriter::write_nested(std::string_view head, const Block& block, Span user_span, const Exit* join) {
  const FastPath::State before = fast_ ? fast_->save() : FastPath::State{};
  Values::State values_before = instructions_.values().save();
  if (fast_ && join != nullptr) fast_->enter_join(*join);
  code_.open(head);
  write_block(block, user_span);
  code_.close();
  if (fast_) fast_->restore(before);
  instructions_.values().restore(std::move(values_before));
}

// All variables change at once, so a value that is one of them is saved first.
void BodyWriter::write_jump(const Target& target, const std::vector<VarId>& args) {
  if (fast_) fast_->prepare_jump(*target.params, args);
  Expressions values = instructions_.flatten(args);
  const Expressions& variables = target.variables;
  for (size_t i = 0; i < values.size(); ++i) {
    if (is_place(values[i]) ||
        std::find(variables.begin(), variables.begin() + i, values[i]) != variables.begin() + i) {
      values[i] = out_.bind("decltype(" + variables[i] + ')', values[i]);
    }
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] != variables[i]) code_.line("{} = {};", variables[i], values[i]);
  }
  code_.line("goto {};", target.label);
}

void BodyWriter::write_join(const Exit& exit, Span user_span) {
  // The body cannot know what its scope does to cells.
  if (instructions_.values().load_all() && fast_) fast_->set_checkpoint(exit.scope(), 0);
  Target& target = joins_[exit.join.index] = {.label = out_.fresh("join"), .params = &exit.params};
  for (const Param& param : exit.params) {
    Expressions declarations;
    const Value value = out_.parameters(instructions_.slots_of(param.var), declarations,
                                        function_.vars[param.var.index].name);
    for (const std::string& declaration : declarations) code_.line("{};", declaration);
    target.variables.insert(target.variables.end(), value.slots.begin(), value.slots.end());
    instructions_.values().define(param.var, value);
  }
  if (sizes_[&exit.scope()] <= sizes_[&exit.body()]) {
    write_nested("", exit.scope(), user_span);
    code_.line("{}:;", target.label);
    if (fast_) fast_->enter_join(exit);
    write_block(exit.body(), user_span);
  } else {
    write_nested(fmt::format("if (false) {}:", target.label), exit.body(), user_span, &exit);
    write_block(exit.scope(), user_span);
  }
}

// The number that the labels of a Case on `var` are compared with.
std::string BodyWriter::selector(VarId var) {
  const TypeId type = function_.type_of(var);
  const repr::Layout& layout = module_.layouts[type];
  const Expressions& words = instructions_.value(var).slots;
  if (type == kNat) return fmt::format("bits_of({})", words[0]);
  if (!layout.boxed) return words.back();
  return fmt::format(fmt::runtime(layout.slots[0] == Slot::Pointer ? "({})->tag" : "constructor_of({})"),
                     words[0]);
}

// Whether `var` has this label, by the cheapest test.
std::string BodyWriter::test(VarId var, uint64_t label) {
  const TypeId type = function_.type_of(var);
  const repr::Layout& layout = module_.layouts[type];
  const std::string word = instructions_.value(var).slots.back();
  if (type == kBool) return label != 0 ? word : '!' + word;
  if (type == kNat) return fmt::format("{} == {}", word, small(label));
  if (layout.boxed) {
    const bool is_cell = layout.constructors[label].words > 0;
    const auto alike =
        std::count_if(layout.constructors.begin(), layout.constructors.end(),
                      [&](const repr::Record& record) { return (record.words > 0) == is_cell; });
    if (alike == 1) return fmt::format("{}is_small({})", is_cell ? "!" : "", word);
    if (!is_cell) return fmt::format("{} == {}", word, small(label));
  }
  return fmt::format("{} == {}U", selector(var), label);
}

void BodyWriter::write_case(const Exit& exit, Span user_span) {
  const std::vector<Block>& arms = exit.blocks;
  if (arms.empty()) return code_.line("reached_unreachable();");
  const TypeId type = function_.type_of(exit.value);
  if (arms.size() == 1 || module_.program.types[type].constructors.size() == 1) {
    return write_block(arms[0], user_span);
  }
  if (module_.options.count_borrows && module_.layouts[type].boxed) {
    code_.line("check_live({});", instructions_.value(exit.value).slots[0]);
  }
  const Block& largest = *std::max_element(
      arms.begin(), arms.end(), [&](const Block& a, const Block& b) { return sizes_[&a] < sizes_[&b]; });
  if (arms.size() == 2 && arms[0].labels.size() == 1) {
    const bool first_is_largest = &largest == arms.data();
    const std::string matches = test(exit.value, arms[0].labels[0]);
    write_nested(fmt::format(fmt::runtime(first_is_largest ? "if (!({}))" : "if ({})"), matches),
                 arms[first_is_largest ? 1 : 0], user_span);
  } else {
    write_switch(exit, largest, user_span);
  }
  write_block(largest, user_span);
}

void BodyWriter::write_switch(const Exit& exit, const Block& last_written, Span user_span) {
  const bool is_nat =
      function_.type_of(exit.value) == kNat;  // compared as a word, so a big one matches no label
  code_.open(fmt::format("switch (uint64_t({}))", selector(exit.value)));
  for (const Block& arm : exit.blocks) {
    std::string head = "default:";
    if (&arm != &exit.blocks.back()) {
      head.clear();
      for (uint64_t label : arm.labels)
        head += fmt::format("{}case {}U:", head.empty() ? "" : " ", is_nat ? 2 * label + 1 : label);
    }
    if (&arm == &last_written) {
      code_.line("{} break;", head);
    } else {
      write_nested(head, arm, user_span);
    }
  }
  code_.close();
}

}  // namespace beans::codegen
