// Control flow. Join points are labels. Of the blocks below an exit the largest follows the others
// without braces of its own, so nesting in C++ grows with the logarithm of a function's size.
#include "compiler/codegen/functions.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "compiler/rc/calls.h"

namespace beans::codegen {

using namespace ir;
using rc::Slot;

namespace {

// Somewhere to jump to: a label, and the C++ variables that take the arguments' slots.
struct Target {
  std::string label;
  Expressions variables;
};

Slots parameter_slots(const Module& module, const Function& function) {
  Slots slots;
  for (const Param& param : function.params) {
    const Slots& own = module.slots_of(function.type_of(param.var));
    slots.insert(slots.end(), own.begin(), own.end());
  }
  return slots;
}

std::string result_type(Module& module, const Function& function) {
  return module.packed_type(module.slots_of(function.result));
}

class BodyWriter {
 public:
  BodyWriter(Statements& out, Closures& closures, const StaticConstants& constants, const Function& function,
             const std::map<FunctionId, Target>& group)
      : out_(out),
        code_(out.code),
        module_(out.module),
        function_(function),
        group_(group),
        instructions_(out, closures, constants, function),
        joins_(function.join_count) {}

  void write(const Expressions& parameters) {
    auto next = parameters.begin();
    for (const Param& param : function_.params) {
      const auto first = std::exchange(next, next + instructions_.slots_of(param.var).size());
      instructions_.value(param.var) = {{first, next}};
    }
    measure(function_.body);
    write_block(function_.body, function_.span);
  }

 private:
  size_t measure(const Block& block) {
    size_t size = 1 + block.instrs.size();
    for (const Block& below : block.exit.blocks) size += measure(below);
    return sizes_[&block] = size;
  }

  static bool is_users(Span span) { return span.file != nullptr && !span.file->in_prelude(); }

  static bool causes_events(const Instr& instr) {
    return instr.op != Op::Literal && instr.op != Op::Project && instr.op != Op::Hole;
  }

  // Code inlined from the prelude counts for `user_span`, the last place in the user's own source.
  void write_block(const Block& block, Span user_span) {
    const Instr* tail = rc::tail_call(block);
    if (tail != nullptr && !group_.contains(tail->callee)) tail = nullptr;
    std::string current_site;
    for (const Instr& instr : block.instrs) {
      if (is_users(instr.span)) user_span = instr.span;
      code_.attribute_to(is_users(user_span) ? user_span : instr.span);
      if (module_.options.sites && is_users(user_span) && causes_events(instr)) {
        const std::string site = module_.site(user_span, function_);
        if (std::exchange(current_site, site) != site) code_.line("at_site({});", site);
        if (!rc::is_plain(instr)) current_site.clear();
      }
      if (&instr == tail) return jump(group_.at(instr.callee), instr.args);
      instructions_.write(instr);
    }

    const Exit& exit = block.exit;
    if (is_users(exit.span)) user_span = exit.span;
    code_.attribute_to(is_users(user_span) ? user_span : exit.span);
    switch (exit.kind) {
      case ExitKind::Return:
        return code_.line("return {};", module_.pack(instructions_.slots_of(exit.value),
                                                     instructions_.value(exit.value).slots));
      case ExitKind::Jump: return jump(joins_[exit.join.index], exit.args);
      case ExitKind::Case: return write_case(exit, user_span);
      case ExitKind::Join: return write_join(exit, user_span);
      case ExitKind::Unreachable: return code_.line("reached_unreachable();");
    }
  }

  void write_nested(std::string_view head, const Block& block, Span user_span) {
    code_.open(head);
    write_block(block, user_span);
    code_.close();
  }

  // All variables change at once, so a value that is one of them is saved first.
  void jump(const Target& target, const std::vector<VarId>& args) {
    Expressions values = instructions_.flatten(args);
    const Expressions& variables = target.variables;
    for (size_t i = 0; i < values.size(); ++i) {
      if (std::find(variables.begin(), variables.begin() + i, values[i]) != variables.begin() + i) {
        values[i] = out_.bind("auto", values[i]);
      }
    }
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i] != variables[i]) code_.line("{} = {};", variables[i], values[i]);
    }
    code_.line("goto {};", target.label);
  }

  void write_join(const Exit& exit, Span user_span) {
    Target& target = joins_[exit.join.index];
    target.label = out_.fresh("join");
    for (const Param& param : exit.params) {
      Expressions declarations;
      const Value value = out_.parameters(instructions_.slots_of(param.var), declarations,
                                          function_.vars[param.var.index].name);
      for (const std::string& declaration : declarations) code_.line("{};", declaration);
      target.variables.insert(target.variables.end(), value.slots.begin(), value.slots.end());
      instructions_.value(param.var) = value;
    }
    if (sizes_[&exit.scope()] <= sizes_[&exit.body()]) {
      write_nested("", exit.scope(), user_span);
      code_.line("{}:;", target.label);
      write_block(exit.body(), user_span);
    } else {
      write_nested(fmt::format("if (false) {}:", target.label), exit.body(), user_span);
      write_block(exit.scope(), user_span);
    }
  }

  // The number that the labels of a Case on `var` are compared with.
  std::string selector(VarId var) {
    const TypeId type = function_.type_of(var);
    const rc::Layout& layout = module_.layouts[type];
    const Expressions& words = instructions_.value(var).slots;
    if (type == kNat) return fmt::format("nat_label({})", words[0]);
    if (!layout.boxed) return words.back();
    return fmt::format(fmt::runtime(layout.slots[0] == Slot::Pointer ? "({})->tag" : "constructor_of({})"),
                       words[0]);
  }

  // Whether `var` has this label, by the cheapest test.
  std::string test(VarId var, uint64_t label) {
    const TypeId type = function_.type_of(var);
    const rc::Layout& layout = module_.layouts[type];
    const std::string& word = instructions_.value(var).slots.back();
    if (type == kBool) return label != 0 ? word : '!' + word;
    if (type == kNat) return fmt::format("{} == {}", word, small(label));
    if (layout.boxed) {
      const bool is_cell = layout.constructors[label].words > 0;
      const auto alike =
          std::count_if(layout.constructors.begin(), layout.constructors.end(),
                        [&](const rc::Record& record) { return (record.words > 0) == is_cell; });
      if (alike == 1) return fmt::format("{}is_small({})", is_cell ? "!" : "", word);
      if (!is_cell) return fmt::format("{} == {}", word, small(label));
    }
    return fmt::format("{} == {}U", selector(var), label);
  }

  void write_case(const Exit& exit, Span user_span) {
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

  void write_switch(const Exit& exit, const Block& last_written, Span user_span) {
    code_.open(fmt::format("switch (uint64_t({}))", selector(exit.value)));
    for (const Block& arm : exit.blocks) {
      std::string head = "default:";
      if (&arm != &exit.blocks.back()) {
        head.clear();
        for (uint64_t label : arm.labels) head += fmt::format("{}case {}U:", head.empty() ? "" : " ", label);
      }
      if (&arm == &last_written) {
        code_.line("{} break;", head);
      } else {
        write_nested(head, arm, user_span);
      }
    }
    code_.close();
  }

  Statements& out_;
  Code& code_;
  Module& module_;
  const Function& function_;
  const std::map<FunctionId, Target>& group_;
  Instructions instructions_;
  std::vector<Target> joins_;
  std::unordered_map<const Block*, size_t> sizes_;
};

void write_single(Statements& out, Closures& closures, const StaticConstants& constants, FunctionId id) {
  Module& module = out.module;
  const Function& function = module.program[id];
  Expressions declarations;
  Target target{"start"};
  for (const Param& param : function.params) {
    const Variable& variable = function.vars[param.var.index];
    const Value value = out.parameters(module.slots_of(variable.type), declarations, variable.name);
    target.variables.insert(target.variables.end(), value.slots.begin(), value.slots.end());
  }
  out.code.attribute_to(function.span);
  out.code.open(
      fmt::format("{} {}({})", result_type(module, function), module.function_name(id), join(declarations)));
  out.code.line("start:;");
  const std::map<FunctionId, Target> group{{id, target}};
  BodyWriter(out, closures, constants, function, group).write(target.variables);
  out.code.close();
}

// The members of a group share its parameters, as far as their C++ types agree.
struct SharedParameters {
  Slots slots;
  Value names;
  Expressions declarations{"unsigned member"};

  Expressions assign(Statements& out, const Slots& wanted) {
    std::vector<bool> used(slots.size());
    Expressions variables;
    for (Slot slot : wanted) {
      size_t i = 0;
      while (i < slots.size() && (used[i] || cpp_type(slots[i]) != cpp_type(slot))) ++i;
      if (i == slots.size()) {
        slots.push_back(slot);
        used.push_back(false);
        names.slots.push_back(out.parameters({slot}, declarations).slots[0]);
      }
      used[i] = true;
      variables.push_back(names.slots[i]);
    }
    return variables;
  }
};

void write_merged(Statements& out, Closures& closures, const StaticConstants& constants,
                  const std::vector<FunctionId>& members) {
  Module& module = out.module;
  Code& code = out.code;
  SharedParameters shared;
  std::map<FunctionId, Target> group;
  for (FunctionId id : members) {
    group[id] = {"start_" + module.function_name(id),
                 shared.assign(out, parameter_slots(module, module.program[id]))};
  }

  const std::string result = result_type(module, module.program[members[0]]);
  const std::string merged = module.function_name(members[0]) + "_group";
  code.attribute_to(module.program[members[0]].span);
  code.open(fmt::format("{} {}({})", result, merged, join(shared.declarations)));
  code.open("switch (member)");
  for (FunctionId id : members) code.line("case {}: goto {};", id.index, group[id].label);
  code.close();
  for (FunctionId id : members) {
    code.open(group[id].label + ':');
    BodyWriter(out, closures, constants, module.program[id], group).write(group[id].variables);
    code.close();
  }
  code.close();

  for (FunctionId id : members) {
    const Expressions& own = group[id].variables;
    Expressions declarations;
    Expressions args{std::to_string(id.index)};
    const Slots slots = parameter_slots(module, module.program[id]);
    for (size_t i = 0; i < own.size(); ++i)
      declarations.push_back(fmt::format("{} {}", cpp_type(slots[i]), own[i]));
    for (const std::string& name : shared.names.slots) {
      args.push_back(std::find(own.begin(), own.end(), name) != own.end() ? name : "{}");
    }
    code.attribute_to(module.program[id].span);
    code.line("{} {}({}) {{ return {}({}); }}", result, module.function_name(id), join(declarations), merged,
              join(args));
  }
}

}  // namespace

std::string prototype(Module& module, FunctionId function) {
  Expressions types;
  for (Slot slot : parameter_slots(module, module.program[function])) types.emplace_back(cpp_type(slot));
  return fmt::format("{} {}({})", result_type(module, module.program[function]),
                     module.function_name(function), join(types));
}

void write_group(Module& module, Closures& closures, const StaticConstants& constants,
                 const std::vector<FunctionId>& group, Code& code) {
  Statements out(module, code);
  if (group.size() == 1) {
    write_single(out, closures, constants, group[0]);
  } else {
    write_merged(out, closures, constants, group);
  }
}

}  // namespace beans::codegen
