// Checks linear ownership in λRC, by following the references that each variable holds along every
// path. The rules stand at the top of ir.h. It shares no code with the passes, so that their faults show.
#include <map>
#include <optional>

#include "compiler/ir/check.h"
#include "compiler/ir/primitives.h"

namespace beans::ir {
namespace {

// How many references each variable holds. Those that hold none are absent.
using Holdings = std::map<VarId, uint32_t>;

class OwnershipChecker {
 public:
  OwnershipChecker(const Program& program, const Function& function)
      : program_(program), function_(function), origins_(function.vars.size()), joins_(function.join_count) {}

  void run() {
    if (function_.lender) check_lent_results(*function_.lender);
    Holdings held;
    receive(function_.params, held);
    block(function_.body, std::move(held));
  }

 private:
  struct Origin {
    bool free = false;     // uncounted or immortal
    bool lasting = false;  // a borrowed parameter, or read from one
    VarId source;          // what it was read from
    uint32_t age = 0;      // the order in which variables were bound
  };

  struct JoinPoint {
    const Exit* definition = nullptr;
    uint32_t age = 0;
    std::optional<Holdings> held;  // at the first jump
  };

  [[noreturn]] void fail(std::string message, VarId var) const {
    reject(function_, span_, std::move(message), var);
  }

  // A lent result must rest on the lender alone. This finds the variables that may rest on another parameter,
  // and the walk then rejects a Return of one of them.
  void check_lent_results(size_t lender) {
    span_ = function_.span;
    const VarId source = function_.params[lender].var;
    if (!function_.params[lender].borrowed) fail("{} lends the result, but is not borrowed", source);
    if (program_.entry.valid() && &program_[program_.entry] == &function_)
      fail("{} lends the result of the entry", source);
    Graph supports(function_.vars.size());
    const auto rest = [&](VarId var, VarId on) {
      if (program_.types.is_counted(function_.type_of(var)) &&
          program_.types.is_counted(function_.type_of(on)))
        supports[on.index].push_back(var.index);
    };
    std::vector<const Exit*> joins(function_.join_count);
    for_each_block(function_.body, [&](const Block& block) {
      for (const Instr& instr : block.instrs) {
        if (const VarId from = read_from(instr); from.valid()) rest(instr.result, from);
        for (VarId field : is_view(instr) ? instr.args : std::vector<VarId>()) rest(instr.result, field);
      }
      const Exit& exit = block.exit;
      if (exit.kind == ExitKind::Join) joins[exit.join.index] = &exit;
      for (size_t i = 0; i < exit.args.size(); ++i) rest(joins[exit.join.index]->params[i].var, exit.args[i]);
    });
    std::vector<uint32_t> others;
    for (const Param& param : function_.params) {
      if (param.var != source && program_.types.is_counted(function_.type_of(param.var)))
        others.push_back(param.var.index);
    }
    is_foreign_ = reachable(supports, std::move(others));
  }

  // A view is a constructor that borrows its fields.
  static bool is_view(const Instr& instr) { return instr.op == Op::Construct && instr.lent != 0; }

  // What the result is borrowed from, if anything.
  VarId read_from(const Instr& instr) const {
    if (instr.op == Op::Project || (instr.op == Op::Primitive && primitive(instr.primitive).result.borrowed))
      return instr.args[0];
    const std::optional<uint32_t> lender =
        instr.op == Op::Call ? program_[instr.callee].lender : std::nullopt;
    return lender ? instr.args[*lender] : VarId();
  }

  void bind_view(const Instr& instr) {
    for (size_t i = 0; i < instr.args.size(); ++i) {
      if (!instr.lends(i) || instr.token.valid())
        fail("{} borrows some of its fields, and so must borrow all and take no token", instr.result);
      if (!is_always_alive(instr.args[i]))
        fail("{} is lent to a constructor, but does not rest on a borrowed parameter", instr.args[i]);
    }
    bind(instr.result).lasting = true;
  }

  Origin& bind(VarId var) {
    return origins_[var.index] = {.free = !program_.types.is_counted(function_.type_of(var)), .age = age_++};
  }

  void bind_owned(VarId var, Holdings& held) {
    if (!bind(var).free) held[var] = 1;
  }

  void bind_read_from(VarId var, VarId source) {
    Origin& origin = bind(var);
    origin.source = source;
    origin.free |= origins_[source.index].free;
    origin.lasting = origins_[source.index].lasting;
  }

  void receive(const std::vector<Param>& params, Holdings& held) {
    for (const Param& param : params) {
      if (param.borrowed) {
        bind(param.var).lasting = true;
      } else {
        bind_owned(param.var, held);
      }
    }
  }

  bool is_always_alive(VarId var) const { return origins_[var.index].free || origins_[var.index].lasting; }

  bool is_alive(VarId var, const Holdings& held) const {
    if (is_always_alive(var)) return true;
    while (var.valid() && !held.contains(var)) var = origins_[var.index].source;
    return var.valid();
  }

  void read(VarId var, const Holdings& held) const {
    if (!is_alive(var, held)) fail("{} is used after its last reference is gone", var);
  }

  void increment(VarId var, Holdings& held) const {
    read(var, held);
    if (!origins_[var.index].free) ++held[var];
  }

  void take(VarId var, Holdings& held) const {
    const Origin& origin = origins_[var.index];
    if (origin.free) return;
    auto found = held.find(var);
    if (found == held.end()) {
      bool borrowed = origin.lasting || origin.source.valid();
      fail(borrowed ? "{} is consumed, but it is borrowed and holds no reference" : "{} is consumed twice",
           var);
    }
    if (--found->second == 0) held.erase(found);
  }

  // Owned arguments go first: a borrowed one cannot live on a reference that the callee may drop.
  template <class Parameter>
  void pass(const std::vector<VarId>& args, const std::vector<Parameter>& params, Holdings& held) const {
    for (size_t i = 0; i < args.size(); ++i) {
      if (!params[i].borrowed) take(args[i], held);
    }
    for (size_t i = 0; i < args.size(); ++i) {
      if (params[i].borrowed) read(args[i], held);
    }
  }

  void consume_operands(const Instr& instr, Holdings& held) const {
    switch (instr.op) {
      case Op::Project: return read(instr.args[0], held);
      case Op::Inc: return increment(instr.args[0], held);
      case Op::Await:
        for (VarId arg : instr.args) read(arg, held);
        return take(instr.args[0], held);
      case Op::Apply: {
        std::vector<Param> passing;
        for (size_t i = 0; i < instr.args.size(); ++i) passing.push_back({.borrowed = instr.lends(i)});
        return pass(instr.args, passing, held);
      }
      case Op::Fork:
      case Op::Call: return pass(instr.args, program_[instr.callee].params, held);
      case Op::Primitive: return pass(instr.args, primitive(instr.primitive).params, held);
      default:
        for (const KeptField& kept : instr.kept) increment(kept.var, held);
        for (VarId arg : instr.args) take(arg, held);
        if (instr.token.valid()) take(instr.token, held);
    }
  }

  static bool is_immortal(const Instr& instr) {
    bool closed = instr.op == Op::Construct || instr.op == Op::Pap || instr.op == Op::Call;
    return instr.op == Op::Literal || instr.op == Op::Hole || (closed && instr.args.empty());
  }

  void instruction(const Instr& instr, Holdings& held) {
    span_ = instr.span;
    if (is_view(instr)) return bind_view(instr);
    if ((instr.op == Op::Pap || instr.op == Op::Fork) && program_[instr.callee].lender)
      fail("{} would run a function that lends its result, which only a call may do", instr.result);
    consume_operands(instr, held);
    if (!instr.result.valid()) return;
    if (is_immortal(instr)) {
      bind(instr.result).free = true;
    } else if (const VarId source = read_from(instr); source.valid()) {
      bind_read_from(instr.result, source);
    } else {
      bind_owned(instr.result, held);
    }
  }

  void jump(const Exit& exit, Holdings held) {
    JoinPoint& target = joins_[exit.join.index];
    for (size_t i = 0; i < exit.args.size(); ++i) {
      if (!target.definition->params[i].borrowed) {
        take(exit.args[i], held);
      } else if (!is_always_alive(exit.args[i])) {
        fail("{} is lent to a join point, but does not rest on a borrowed parameter", exit.args[i]);
      }
    }
    for (const auto& [var, count] : held) {
      if (origins_[var.index].age >= target.age) fail("{} leaks: it holds a reference at this jump", var);
    }
    if (!target.held) {
      target.held = std::move(held);
      return;
    }
    require_among(held, *target.held);
    require_among(*target.held, held);
  }

  void require_among(const Holdings& some, const Holdings& all) const {
    for (const auto& [var, count] : some) {
      auto found = all.find(var);
      if (found == all.end() || found->second != count) {
        fail("jumps to this join point disagree on the references that {} holds", var);
      }
    }
  }

  void join(const Exit& exit, Holdings held) {
    JoinPoint& point = joins_[exit.join.index];
    point = {&exit, age_};
    block(exit.scope(), std::move(held));
    if (!point.held) return;  // nothing jumps to it
    Holdings at_entry = *point.held;
    receive(exit.params, at_entry);
    block(exit.body(), std::move(at_entry));
  }

  void block(const Block& checked, Holdings held) {
    for (const Instr& instr : checked.instrs) instruction(instr, held);
    const Exit& exit = checked.exit;
    span_ = exit.span;
    switch (exit.kind) {
      case ExitKind::Return:
        if (!function_.lender) {
          take(exit.value, held);
        } else if (!is_always_alive(exit.value) || is_foreign_[exit.value.index]) {
          fail("{} is lent to the caller, but does not rest on the lender alone", exit.value);
        }
        if (!held.empty()) fail("{} leaks: it holds a reference at this return", held.begin()->first);
        return;
      case ExitKind::Jump: return jump(exit, std::move(held));
      case ExitKind::Join: return join(exit, std::move(held));
      case ExitKind::Unreachable: return;
      case ExitKind::Case:
        read(exit.value, held);
        for (const Block& arm : exit.blocks) block(arm, held);
    }
  }

  const Program& program_;
  const Function& function_;
  Span span_;  // of what is being checked
  std::vector<Origin> origins_;
  std::vector<JoinPoint> joins_;
  std::vector<bool> is_foreign_;  // by variable: it may rest on another parameter than the lender
  uint32_t age_ = 0;
};

}  // namespace

void check_ownership(const Program& program, const Function& function) {
  OwnershipChecker(program, function).run();
}

}  // namespace beans::ir
