// Constructors of the IR's nodes, and questions that all stages ask about them.
#include "compiler/ir/ir.h"

#include <algorithm>
#include <utility>

namespace beans::ir {

Level level_of(Op op) {
  switch (op) {
    case Op::Literal:
    case Op::Construct:
    case Op::Project:
    case Op::Call:
    case Op::Primitive:
    case Op::Pap:
    case Op::Apply:
    case Op::MakeArray: return Level::Source;
    case Op::Hole:
    case Op::EmptyContext:
    case Op::Extend:
    case Op::Plug:
    case Op::Fork:
    case Op::Await: return Level::Optimised;
    case Op::Inc:
    case Op::Dec:
    case Op::Open:
    case Op::Reset:
    case Op::Reserve:
    case Op::Poll: break;
  }
  return Level::Counted;
}

bool has_result(Op op) { return op != Op::Inc && op != Op::Dec && op != Op::Open && op != Op::Poll; }

Exit Exit::ret(VarId value, Span span) { return {.kind = ExitKind::Return, .span = span, .value = value}; }

Exit Exit::jump(JoinId join, std::vector<VarId> args, Span span) {
  return {.kind = ExitKind::Jump, .span = span, .join = join, .args = std::move(args)};
}

Exit Exit::cases(VarId value, std::vector<Block> arms, Span span) {
  return {.kind = ExitKind::Case, .span = span, .value = value, .blocks = std::move(arms)};
}

Exit Exit::define_join(JoinId join, std::vector<Param> params, Block body, Block scope, Span span) {
  Exit exit{.kind = ExitKind::Join, .span = span, .join = join, .params = std::move(params)};
  exit.blocks.reserve(2);
  exit.blocks.push_back(std::move(scope));
  exit.blocks.push_back(std::move(body));
  return exit;
}

Exit Exit::unreachable(Span span) { return {.kind = ExitKind::Unreachable, .span = span}; }

VarId Function::new_var(TypeId type, std::string var_name) {
  vars.push_back({type, std::move(var_name)});
  return VarId(vars.size() - 1);
}

FunctionId Program::add(Function function) {
  functions.push_back(std::move(function));
  return FunctionId(functions.size() - 1);
}

std::vector<FunctionId> Program::ways_in() const {
  std::vector<FunctionId> all(entry.valid() ? 1 : 0, entry);
  for (const Export& exported : exports) all.push_back(exported.function);
  return all;
}

bool Program::is_way_in(FunctionId id) const {
  return id == entry || std::ranges::count(exports, id, &Export::function) != 0;
}

std::vector<uint32_t> count_uses(const Function& function) {
  std::vector<uint32_t> uses(function.vars.size());
  for_each_block(function.body, [&](const Block& block) {
    for (const Instr& instr : block.instrs) {
      for (VarId arg : instr.args) ++uses[arg.index];
    }
    if (block.exit.kind == ExitKind::Return || block.exit.kind == ExitKind::Case)
      ++uses[block.exit.value.index];
    for (VarId arg : block.exit.args) ++uses[arg.index];
  });
  return uses;
}

Graph reference_graph(const Program& program) {
  Graph graph(program.functions.size());
  for (size_t index = 0; index < graph.size(); ++index) {
    for_each_instr(program.functions[index].body, [&](const Instr& instr) {
      if (instr.op == Op::Call || instr.op == Op::Pap || instr.op == Op::Fork)
        graph[index].push_back(instr.callee.index);
    });
  }
  return graph;
}

std::vector<uint32_t> first_variables(const Program& program) {
  std::vector<uint32_t> first{0};
  for (const Function& function : program.functions) first.push_back(first.back() + function.vars.size());
  return first;
}

TypeId closure_type(TypeTable& types, const Function& function, size_t captured) {
  TypeId type = function.result;
  for (size_t i = function.params.size(); i-- > captured;)
    type = types.function(function.type_of(function.params[i].var), type);
  return type;
}

std::vector<VarId> lent_arguments(const Program& program, const Instr& call) {
  const Function& callee = program[call.callee];
  std::vector<VarId> lent;
  for (size_t i = 0; i < call.args.size(); ++i) {
    const Param& param = callee.params[i];
    if (param.borrowed && program.types.is_counted(callee.type_of(param.var))) lent.push_back(call.args[i]);
  }
  return lent;
}

}  // namespace beans::ir
