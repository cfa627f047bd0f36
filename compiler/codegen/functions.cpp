// The heads of functions.
#include "compiler/codegen/functions.h"

#include <algorithm>

namespace beans::codegen {

using namespace ir;
using repr::Slot;

namespace {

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

size_t longest_path(const Block& block) {
  size_t below = 0;
  for (const Block& next : block.exit.blocks) {
    below =
        block.exit.kind == ExitKind::Join ? below + longest_path(next) : std::max(below, longest_path(next));
  }
  return block.instrs.size() + below;
}

// A group of one function, whose parameters are added to `declarations`.
Group alone(Statements& out, FunctionId id, Expressions& declarations) {
  const Function& function = out.module.program[id];
  Target target{.label = "start", .params = &function.params};
  for (const Param& param : function.params) {
    const Variable& variable = function.vars[param.var.index];
    const Value value = out.parameters(out.module.slots_of(variable.type), declarations, variable.name);
    target.variables.insert(target.variables.end(), value.slots.begin(), value.slots.end());
  }
  return {{id, std::move(target)}};
}

void write_general_version(const Surroundings& around, FunctionId id, const std::string& name,
                           const std::vector<ResumePoint>& points, Code& prototypes, Code& code) {
  Module& module = around.module;
  Code body(module.options.line_directives);
  Statements out(module, body);
  Expressions locals;
  const Group group = alone(out, id, locals);
  body.open();
  for (const std::string& local : locals) body.line("{};", local);
  body.open("switch (point)");
  for (size_t i = 0; i + 1 < points.size(); ++i) body.line("case {0}: goto resume{0};", i);
  body.line("default: goto resume{};", points.size() - 1);
  body.close();
  const size_t most_saved = BodyWriter(around, out, id, group).write_general(points);
  body.close();

  auto head = [&](std::string_view default_argument) {
    Expressions declarations{"unsigned point"};
    for (size_t i = 0; i < most_saved; ++i)
      declarations.push_back(fmt::format("uint64_t saved{}{}", i, default_argument));
    return fmt::format("{} {}({})", result_type(module, module.program[id]), name, join(declarations));
  };
  prototypes.line("BEANS_GENERAL_VERSION {};", head(" = 0"));
  code.line("{}", head(""));
  code.append(body);
}

void write_single(const Surroundings& around, FunctionId id, bool is_recursive, Code& prototypes,
                  Code& code) {
  Module& module = around.module;
  const Function& function = module.program[id];
  const std::string name = module.function_name(id);
  Statements out(module, code);
  out.outlines = is_long_script(function, is_recursive);
  Expressions declarations;
  const Group group = alone(out, id, declarations);
  code.attribute_to(function.span);
  code.open(fmt::format("{} {}({})", result_type(module, function), name, join(declarations)));
  BodyWriter body(around, out, id, group);
  std::vector<ResumePoint> points;
  if (module.options.small_numbers && gains_from_speculation(function, is_recursive)) {
    points = body.write_fast(name + "_general", is_recursive);
  } else {
    body.write();
  }
  code.close();
  if (!points.empty()) write_general_version(around, id, name + "_general", points, prototypes, code);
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

void write_merged(const Surroundings& around, const std::vector<FunctionId>& members, Code& code) {
  Module& module = around.module;
  Statements out(module, code);
  SharedParameters shared;
  Group group;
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
    code.open();
    BodyWriter(around, out, id, group).write();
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

bool is_long_script(const Function& function, bool is_recursive) {
  constexpr size_t kLongestOptimisedPath = 3000;
  const std::vector<bool> loops = find_loops(function);
  return !is_recursive && std::find(loops.begin(), loops.end(), true) == loops.end() &&
         longest_path(function.body) > kLongestOptimisedPath;
}

std::string prototype(Module& module, FunctionId function) {
  Expressions types;
  for (Slot slot : parameter_slots(module, module.program[function])) types.emplace_back(cpp_type(slot));
  return fmt::format("{} {}({})", result_type(module, module.program[function]),
                     module.function_name(function), join(types));
}

void write_group(const Surroundings& around, const std::vector<FunctionId>& group, bool is_recursive,
                 Code& prototypes, Code& code) {
  if (group.size() == 1) {
    write_single(around, group[0], is_recursive, prototypes, code);
  } else {
    write_merged(around, group, code);
  }
}

}  // namespace beans::codegen
