// The walk that rewriter.h describes.
#include "compiler/opt/rewriter.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/opt/merge.h"
#include "compiler/opt/workspace.h"

namespace beans::opt {
namespace {

// Copies inside copies end here, so that closures which apply each other cannot unfold for ever.
constexpr uint32_t kMaxCopyDepth = 24;
constexpr size_t kMaxCopiedInstructions = 24;

// The paths that have reached a place whose code is not written yet.
using Waiting = std::vector<Arrival>;

struct JoinPoint {
  Waiting* jumps = nullptr;
  const std::vector<Param>* carried = nullptr;  // what each jump passes besides its arguments
};

// One body that is being copied: the function's own, or an inlined one.
struct Frame {
  const Summary& source;
  Waiting* target = nullptr;     // where its result goes; null for the function's return
  std::vector<Operand> pending;  // arguments to which the result is applied first
  bool copy = false;
  uint32_t copy_depth = 0;
  Span site;

  std::vector<Operand> values = std::vector<Operand>(source.function.vars.size());
  std::vector<JoinPoint> joins = std::vector<JoinPoint>(source.function.join_count);
  std::map<FunctionId, Waiting*> adopted;  // functions that have become join points

  Span place(Span span) const { return attribute(span, site); }
  void bind(VarId var, Operand value) {
    values[var.index] = {value.var, value.sole && source.uses[var.index] <= 1};
  }
  void bind(const std::vector<Param>& params, const std::vector<Operand>& arguments) {
    for (size_t i = 0; i < params.size(); ++i) bind(params[i].var, arguments[i]);
  }
  std::vector<Operand> read(const std::vector<VarId>& vars) const {
    std::vector<Operand> operands;
    operands.reserve(vars.size());
    for (VarId var : vars) operands.push_back(values[var.index]);
    return operands;
  }
};

struct Invocation {
  FunctionId callee;  // invalid if args[0] is a closure to apply
  std::vector<Operand> args;
  Span span;
  std::string result_name;
  bool sole = false;  // nothing else comes of the instruction that named the callee
  bool through_closure = false;
  bool may_wait = false;

  void append(const std::vector<Operand>& more, size_t from = 0) {
    args.insert(args.end(), more.begin() + from, more.end());
  }
};

size_t arm_for(const Exit& cases, uint64_t label) {
  auto selects = [&](const Block& arm) {
    return arm.labels.empty() || std::find(arm.labels.begin(), arm.labels.end(), label) != arm.labels.end();
  };
  return std::find_if(cases.blocks.begin(), cases.blocks.end(), selects) - cases.blocks.begin();
}

std::vector<Expectation> expectations(const Summary& source, const std::vector<Param>& params) {
  std::vector<Expectation> expected;
  expected.reserve(params.size());
  for (const Param& param : params) {
    expected.push_back({source.function.vars[param.var.index], source.inspected[param.var.index]});
  }
  return expected;
}

class Rewriter {
 public:
  Rewriter(Program& program, const Summary& original, const RewriteOptions& options)
      : program_(program),
        options_(options),
        builder_(program.types, original.function, options.keeps_units) {}

  Function run(const Summary& original) {
    Arrival start{builder_.root()};
    for (const Param& param : builder_.function().params) {
      bool is_unit = builder_.is_any_unit(builder_.type_of(param.var));
      start.values.push_back(is_unit ? builder_.add(start.node, {.span = original.function.span}, {}, {kUnit})
                                     : Operand{param.var});
    }
    enter({original}, start);
    return builder_.finish();
  }

 private:
  void enter(Frame frame, const Arrival& start) {
    size_so_far_ += frame.source.size;
    const Function& source = frame.source.function;
    // Its call was not to become a constant, so its parts must not either.
    if ((!source.extracts_closed || source.never_extract) && source.inline_hint != InlineHint::Always &&
        source.name != builder_.function().name)
      builder_.function().extracts_closed = false;
    if (frame.source.branches) {
      for (Operand& argument : frame.pending) argument.sole = false;
    }
    frame.bind(frame.source.function.params, start.values);
    adopting_local_callees(frame, {}, frame.source.function.body, start.node);
  }

  // Copies `scope`. A function that only this scope calls, always with the same continuation, becomes a
  // join point: that is how the local functions of a do-block end.
  void adopting_local_callees(Frame& frame, JoinId continuation, const Block& scope, Node* node) {
    std::deque<std::pair<const Summary*, Waiting>> adopted;
    for (const LocalCallee& local : frame.source.local_callees) {
      if (options_.policy == nullptr || frame.copy || local.continuation != continuation) continue;
      CallSite site{local.callee, frame.source.function, local.calls, false, {}, size_so_far_};
      if (const Summary* callee = options_.policy->adopt(site)) {
        frame.adopted[local.callee] = &adopted.emplace_back(callee, Waiting()).second;
      }
    }
    block(frame, scope, node);
    for (auto& [callee, calls] : adopted) {
      std::optional<Arrival> start =
          meet(std::move(calls), *callee, callee->function.params, frame.place(callee->function.span));
      if (!start) continue;
      if (continuation.valid()) {
        enter({*callee, frame.joins[continuation.index].jumps, {}, false, 0, frame.site}, *start);
      } else {
        enter({*callee, frame.target, frame.pending, false, 0, frame.site}, *start);
      }
    }
  }

  std::optional<Arrival> meet(Waiting paths, const Summary& source, const std::vector<Param>& params,
                              Span span) {
    return merge(builder_, std::move(paths), expectations(source, params), span, options_.split_join_points);
  }

  void block(Frame& frame, const Block& source, Node* node) {
    for (size_t i = 0; i < source.instrs.size(); ++i) {
      const Instr& instr = source.instrs[i];
      if (instr.op == Op::Call || instr.op == Op::Apply) {
        node = call(frame, source, i, node);
        if (node == nullptr) return;
        continue;
      }
      Instr copy = instr;
      copy.span = frame.place(instr.span);
      node->exit.span = copy.span;  // it is Unreachable for now, and stays so if this does not go on
      Operand result = builder_.add(node, std::move(copy), frame.read(instr.args),
                                    frame.source.function.vars[instr.result.index], !frame.copy);
      if (!result.var.valid() || effects_of(instr).has(kNoReturn)) return;
      frame.bind(instr.result, result);
    }
    exit(frame, source.exit, node);
  }

  void exit(Frame& frame, const Exit& source, Node* node) {
    Span span = frame.place(source.span);
    switch (source.kind) {
      case ExitKind::Unreachable: node->exit = Exit::unreachable(span); return;
      case ExitKind::Jump: return jump(frame, source, node);
      case ExitKind::Join: return join(frame, source, node);
      case ExitKind::Case: return cases(frame, source, node);
      case ExitKind::Return: {
        Invocation application{.args = {frame.values[source.value.index]}, .span = span};
        application.append(frame.pending);
        return invoke(frame, std::move(application), frame.target, node);
      }
    }
  }

  static void jump(const Frame& frame, const Exit& source, Node* node) {
    const JoinPoint& target = frame.joins[source.join.index];
    std::vector<Operand>& values = target.jumps->emplace_back(Arrival{node, frame.read(source.args)}).values;
    if (target.carried == nullptr) return;
    for (const Param& param : *target.carried) values.push_back(frame.values[param.var.index]);
  }

  void cases(Frame& frame, const Exit& source, Node* node) {
    VarId value = frame.values[source.value.index].var;
    if (std::optional<uint64_t> label = builder_.known_label(node, value)) {
      if (size_t arm = arm_for(source, *label); arm < source.blocks.size())
        block(frame, source.blocks[arm], node);
      return;
    }
    if (source.blocks.size() == 1) return block(frame, source.blocks[0], node);
    builder_.branch(node, value, source, frame.place(source.span));
    for (size_t i = 0; i < source.blocks.size(); ++i) block(frame, source.blocks[i], node->arms[i]);
  }

  void join(Frame& frame, const Exit& source, Node* node) {
    Waiting jumps;
    frame.joins[source.join.index] = {&jumps};
    adopting_local_callees(frame, source.join, source.scope(), node);
    if (jumps.empty()) return;
    if (frame.source.loops[source.join.index]) return loop(frame, source, jumps);
    if (worth_copying(frame, source.body(), jumps)) {
      for (const Arrival& jump : jumps) {
        frame.bind(source.params, jump.values);
        block(frame, source.body(), jump.node);
      }
    } else if (!options_.split_join_points || !split_by_constructor(frame, source, jumps)) {
      continue_with(frame, source.params, source.body(), std::move(jumps), source.span);
    }
  }

  void continue_with(Frame& frame, const std::vector<Param>& params, const Block& body, Waiting paths,
                     Span span) {
    if (std::optional<Arrival> start = meet(std::move(paths), frame.source, params, frame.place(span))) {
      frame.bind(params, start->values);
      block(frame, body, start->node);
    }
  }

  // A body that only passes values on is as short as the jump. A short one that builds a cell is copied
  // behind a call, where it may become a tail call modulo the constructor, and behind a pattern match,
  // where it may reuse the cell that was taken apart.
  bool worth_copying(const Frame& frame, const Block& body, const Waiting& jumps) const {
    if (!body.exit.blocks.empty()) return false;
    if (body.instrs.empty()) return true;
    if (!options_.split_join_points || body.exit.kind != ExitKind::Return ||
        body.instrs.size() * (jumps.size() - 1) > kMaxCopiedInstructions) {
      return false;
    }
    auto builds_cell = [&](const Instr& instr) {
      return instr.op == Op::Construct && !instr.args.empty() &&
             is_recursive(program_.types, frame.source.function.type_of(instr.result));
    };
    auto gains = [&](const Arrival& jump) {
      return std::any_of(jump.values.begin(), jump.values.end(), [&](Operand value) {
        Op source = value.var == jump.node->last_work ? Op::Call : Op::Project;
        return builder_.defined_by(value.var, source) != nullptr &&
               is_recursive(program_.types, builder_.type_of(value.var));
      });
    };
    return std::any_of(body.instrs.begin(), body.instrs.end(), builds_cell) &&
           std::any_of(jumps.begin(), jumps.end(), gains);
  }

  // Case of case. If the body starts with a case, each arm becomes a join point, and a jump that knows
  // the constructor goes straight to its arm. Join points that stand before the case move out with it, and
  // take this one's parameters along.
  bool split_by_constructor(Frame& frame, const Exit& join, Waiting& jumps) {
    std::vector<const Exit*> inner_joins;
    const Block* start = &join.body();
    while (start->instrs.empty() && start->exit.kind == ExitKind::Join &&
           !frame.source.loops[start->exit.join.index]) {
      inner_joins.push_back(&start->exit);
      start = &start->exit.scope();
    }
    const Exit& cases = start->exit;
    if (!start->instrs.empty() || cases.kind != ExitKind::Case) return false;
    auto is_scrutinee = [&](const Param& param) { return param.var == cases.value; };
    size_t position =
        std::find_if(join.params.begin(), join.params.end(), is_scrutinee) - join.params.begin();
    auto scrutinee = [&](const Arrival& jump) {
      return position < jump.values.size() ? jump.values[position].var : frame.values[cases.value.index].var;
    };
    auto label = [&](const Arrival& jump) { return builder_.known_label(jump.node, scrutinee(jump)); };
    if (std::none_of(jumps.begin(), jumps.end(), label)) return false;

    std::vector<Waiting> inner_jumps(inner_joins.size());
    for (size_t i = 0; i < inner_joins.size(); ++i)
      frame.joins[inner_joins[i]->join.index] = {&inner_jumps[i], &join.params};
    Waiting undecided;
    std::vector<Waiting> arms(cases.blocks.size() + 1);  // the last for labels that no arm lists
    for (Arrival& jump : jumps) {
      Waiting& destination = label(jump) ? arms[arm_for(cases, *label(jump))] : undecided;
      destination.push_back(std::move(jump));
    }
    if (auto test = meet(std::move(undecided), frame.source, join.params, frame.place(join.span))) {
      builder_.branch(test->node, scrutinee(*test), cases, frame.place(cases.span));
      for (size_t i = 0; i < cases.blocks.size(); ++i) arms[i].push_back({test->node->arms[i], test->values});
    }
    for (size_t i = 0; i < cases.blocks.size(); ++i) {
      continue_with(frame, join.params, cases.blocks[i], std::move(arms[i]), join.span);
    }
    for (size_t i = inner_joins.size(); i-- > 0;) {
      std::vector<Param> params = inner_joins[i]->params;
      params.insert(params.end(), join.params.begin(), join.params.end());
      continue_with(frame, params, inner_joins[i]->body(), std::move(inner_jumps[i]), inner_joins[i]->span);
    }
    return true;
  }

  // Later jumps are unknown while the body is copied, so a loop keeps all its parameters.
  void loop(Frame& frame, const Exit& source, Waiting& jumps) {
    Node* host = common_ancestor(jumps);
    Node::Join join{builder_.function().new_join(), {}, builder_.new_child(host), frame.place(source.span)};
    for (const Param& param : source.params) {
      join.params.push_back({builder_.new_variable(frame.source.function.vars[param.var.index])});
      frame.bind(param.var, {join.params.back().var});
    }
    host->joins.push_back(join);
    block(frame, source.body(), join.body);
    for (const Arrival& jump : jumps) {
      jump.node->exit = Exit::jump(join.id, {}, join.span);
      for (const Operand& value : jump.values) jump.node->exit.args.push_back(value.var);
    }
  }

  // Copies the call or application at `index`, with the applications of its result that follow at once,
  // and leaves `index` at the last of these. Returns where the block goes on; null if it has ended.
  Node* call(Frame& frame, const Block& source, size_t& index, Node* node) {
    const Instr& first = source.instrs[index];
    Invocation invocation{.callee = first.op == Op::Call ? first.callee : FunctionId(),
                          .args = frame.read(first.args),
                          .span = frame.place(first.span),
                          .sole = !frame.copy,
                          .may_wait = first.may_wait};
    if (auto local = frame.adopted.find(invocation.callee); local != frame.adopted.end()) {
      local->second->push_back({node, std::move(invocation.args)});
      return nullptr;
    }
    VarId result = first.result;
    while (index + 1 < source.instrs.size() && frame.source.uses[result.index] == 1) {
      const Instr& next = source.instrs[index + 1];
      if (next.op != Op::Apply || next.args[0] != result) break;
      invocation.append(frame.read(next.args), 1);
      invocation.may_wait |= next.may_wait;
      result = source.instrs[++index].result;
    }
    const Variable& variable = frame.source.function.vars[result.index];
    invocation.result_name = variable.name;

    bool returns = source.exit.kind == ExitKind::Return;
    if (index + 1 == source.instrs.size() && hands_on(source.exit, result) &&
        (returns || frame.joins[source.exit.join.index].carried == nullptr)) {
      if (returns) invocation.append(frame.pending);
      invoke(frame, std::move(invocation), returns ? frame.target : frame.joins[source.exit.join.index].jumps,
             node);
      return nullptr;
    }
    Waiting results;
    invoke(frame, std::move(invocation), &results, node);
    std::optional<Arrival> next =
        merge(builder_, std::move(results), {{variable}}, frame.place(first.span), false);
    if (!next) return nullptr;
    frame.bind(result, next->values[0]);
    return next->node;
  }

  // Looks through the closure of an application. If the closure is the result of the latest work and has
  // no other use, that work is taken up again with the new arguments, and its first copy dies.
  void resolve_closure(Invocation& invocation, const Node* node) {
    while (!invocation.callee.valid() && invocation.args.size() > 1) {
      Operand closure = invocation.args[0];
      const Definition& definition = builder_.definition(closure.var);
      if (definition.instr == nullptr) return;
      const Instr& instr = *definition.instr;
      bool resumable = (instr.op == Op::Call || instr.op == Op::Apply) && closure.sole &&
                       node->last_work == closure.var && !must_run(builder_.function(), instr);
      if (instr.op != Op::Pap && !resumable) return;
      std::vector<Operand> later = std::exchange(invocation.args, definition.operands);
      for (Operand& captured : invocation.args) captured.sole &= closure.sole;
      invocation.append(later, 1);
      invocation.callee = instr.op == Op::Apply ? FunctionId() : instr.callee;
      invocation.span =
          attribute(instr.span, invocation.span);  // an action is blamed on the line that wrote it
      invocation.sole = closure.sole && definition.owns_callee;
      invocation.through_closure = instr.op == Op::Pap;
    }
  }

  // Sends the invocation's result to `target`. A closure with no argument is its own result.
  void invoke(const Frame& frame, Invocation invocation, Waiting* target, Node* node) {
    resolve_closure(invocation, node);
    if (invocation.callee.valid() && try_to_inline(frame, invocation, target, node)) return;
    if (invocation.callee.valid()) emit_call(invocation, node);
    Operand result = invocation.args[0];
    if (invocation.args.size() > 1) {
      TypeId type = program_.types.result_after(builder_.type_of(result.var), invocation.args.size() - 1);
      result = builder_.add(node, {.op = Op::Apply, .span = invocation.span, .may_wait = invocation.may_wait},
                            std::move(invocation.args), {type, invocation.result_name});
    }
    if (target != nullptr) return target->push_back({node, {result}});
    // Returning the unit that an effect gave, rather than another, makes that a tail call.
    VarId last = node->last_work;
    bool gave_unit = last.valid() && builder_.type_of(last) == kUnit &&
                     builder_.is_any_unit(builder_.type_of(result.var)) &&
                     must_run(builder_.function(), *builder_.definition(last).instr);
    node->exit = Exit::ret(gave_unit ? last : result.var, invocation.span);
  }

  // Leaves in `invocation` the call's result and the arguments that are left over.
  void emit_call(Invocation& invocation, Node* node) {
    const Function& callee = program_[invocation.callee];
    size_t given = std::min(invocation.args.size(), callee.params.size());
    const TypeId type = closure_type(program_.types, callee, given);
    Instr instr{.op = given < callee.params.size() ? Op::Pap : Op::Call,
                .span = invocation.span,
                .callee = invocation.callee,
                .may_wait = invocation.may_wait && invocation.args.size() == callee.params.size()};
    std::vector<Operand> all = std::move(invocation.args);
    invocation.args = {builder_.add(node, std::move(instr), {all.begin(), all.begin() + given},
                                    {type, invocation.result_name}, invocation.sole)};
    invocation.append(all, given);
  }

  // May also redirect the invocation to a function that takes all of its arguments.
  bool try_to_inline(const Frame& frame, Invocation& invocation, Waiting* target, Node* node) {
    size_t arity = program_[invocation.callee].params.size();
    if (options_.policy == nullptr || invocation.args.size() < arity) return false;
    CallSite site{
        invocation.callee, frame.source.function, invocation.sole ? 1U : 0U, invocation.through_closure, {},
        size_so_far_};
    for (size_t i = 0; i < arity; ++i) {
      VarId arg = invocation.args[i].var;
      bool is_data = program_.types.kind(builder_.type_of(arg)) == TypeKind::Data;
      site.known.push_back(builder_.defined_by(arg, is_data ? Op::Construct : Op::Pap) != nullptr);
    }

    Inlining inlining{options_.policy->adopt(site)};
    if (inlining.callee == nullptr && invocation.args.size() > arity) {
      FunctionId longer =
          options_.policy->with_more_parameters(invocation.callee, invocation.args.size() - arity);
      if (longer.valid()) {
        invocation.callee = longer;
        invocation.sole = false;
        return try_to_inline(frame, invocation, target, node);
      }
    }
    if (inlining.callee == nullptr && frame.copy_depth < kMaxCopyDepth)
      inlining = options_.policy->choose(site);
    if (inlining.callee == nullptr) return false;

    enter({*inlining.callee,
           target,
           {invocation.args.begin() + arity, invocation.args.end()},
           inlining.copy,
           inlining.copy ? frame.copy_depth + 1 : 0,
           invocation.span},
          {node, invocation.args});
    return true;
  }

  Program& program_;
  const RewriteOptions& options_;
  Builder builder_;
  size_t size_so_far_ = 0;
};

}  // namespace

Function rewrite(Program& program, const Summary& original, const RewriteOptions& options) {
  return Rewriter(program, original, options).run(original);
}

void rewrite_all(Program& program, const RewriteOptions& options) {
  for (size_t i = 0; i < program.functions.size(); ++i) {
    Function& function = program.functions[i];
    function = rewrite(program, Summary(function, FunctionId(i)), options);
  }
}

}  // namespace beans::opt
