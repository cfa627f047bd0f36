// Turns cells and arrays that are built from literals alone into constants, which become static data.
//
// Nothing is evaluated by this, so a literal in a branch that is never taken still costs nothing. An
// array that may be updated stays where it is: a static one would have to be copied first.
#include <algorithm>
#include <unordered_map>

#include "compiler/ir/analysis/updates.h"
#include "compiler/repr/layout.h"
#include "compiler/reshape/passes.h"

namespace beans::reshape {

using namespace ir;

namespace {

class LiteralHoister {
 public:
  LiteralHoister(Program& program, const repr::Layouts& layouts, const Updates& updates, Function& function)
      : program_(program),
        layouts_(layouts),
        updates_(updates),
        function_(function),
        definitions_(function),
        facts_(function.vars.size()) {}

  void run() {
    find_literals();
    if (function_.is_constant() && is_all_literal()) return;
    find_roots();
    for_each_instr(function_.body, [&](const Instr& instr) {
      if (instr.result.valid() && facts(instr.result).is_root()) extract(instr);
    });
    for_each_block(function_.body, [&](Block& block) { replace(block); });
  }

 private:
  struct Facts {
    bool literal = false;
    bool allocates = false;     // it is or holds a cell or an array
    bool used_outside = false;  // by something that is not hoisted with it
    FunctionId constant;

    bool is_root() const { return literal && allocates && used_outside; }
  };

  Facts& facts(VarId var) { return facts_[var.index]; }

  bool may_be_updated(VarId var) {
    if (updated_later_.empty()) updated_later_ = updates_.later_in(function_);
    return (updated_later_[var.index] & Updates::kSequences) != 0;
  }

  void find_literals() {
    for_each_instr(function_.body, [&](const Instr& instr) {
      Facts& result = facts(instr.result);
      const bool is_array =
          instr.op == Op::MakeArray && (function_.is_constant() || !may_be_updated(instr.result));
      result.literal =
          (instr.op == Op::Literal || instr.op == Op::Construct || is_array) &&
          std::all_of(instr.args.begin(), instr.args.end(), [&](VarId arg) { return facts(arg).literal; });
      if (!result.literal || instr.op == Op::Literal) return;
      result.allocates =
          is_array || layouts_.cell_words(function_.type_of(instr.result), instr.ctor) > 0 ||
          std::any_of(instr.args.begin(), instr.args.end(), [&](VarId arg) { return facts(arg).allocates; });
    });
  }

  bool is_all_literal() {
    const Block& body = function_.body;
    return body.exit.kind == ExitKind::Return &&
           std::all_of(body.instrs.begin(), body.instrs.end(),
                       [&](const Instr& instr) { return facts(instr.result).literal; });
  }

  // A part with two users is a constant of its own, so that nothing is copied twice.
  void find_roots() {
    std::vector<bool> seen(facts_.size());
    for_each_block(function_.body, [&](const Block& block) {
      for (const Instr& instr : block.instrs) {
        for (VarId arg : instr.args) {
          facts(arg).used_outside |= !facts(instr.result).literal || seen[arg.index];
          seen[arg.index] = true;
        }
      }
      if (block.exit.value.valid()) facts(block.exit.value).used_outside = true;
      for (VarId arg : block.exit.args) facts(arg).used_outside = true;
    });
  }

  Instr call_of(VarId root, Span span) {
    return {.op = Op::Call, .result = root, .span = span, .callee = facts(root).constant};
  }

  VarId copy_into(Function& constant, VarId var, std::unordered_map<VarId, VarId>& copies) {
    if (auto known = copies.find(var); known != copies.end()) return known->second;
    const Instr& original = *definitions_.of(var);
    Instr copy = facts(var).constant.valid() ? call_of(var, original.span) : original;
    for (VarId& arg : copy.args) arg = copy_into(constant, arg, copies);
    copy.result = constant.new_var(function_.type_of(var));
    return copies[var] = constant.body.instrs.emplace_back(std::move(copy)).result;
  }

  void extract(const Instr& root) {
    Function constant{.name = function_.name + " literal " + std::to_string(root.result.index),
                      .lean_name = function_.lean_name,
                      .span = root.span,
                      .result = function_.type_of(root.result)};
    std::unordered_map<VarId, VarId> copies;
    constant.body.exit = Exit::ret(copy_into(constant, root.result, copies), root.span);
    facts(root.result).constant = program_.add(std::move(constant));
  }

  void replace(Block& block) {
    std::erase_if(block.instrs, [&](const Instr& instr) {
      const Facts& result = facts(instr.result);
      return result.literal && result.allocates && !result.used_outside;
    });
    for (Instr& instr : block.instrs) {
      if (facts(instr.result).is_root()) instr = call_of(instr.result, instr.span);
    }
  }

  Program& program_;
  const repr::Layouts& layouts_;
  const Updates& updates_;
  std::vector<Updates::Kinds> updated_later_;  // by variable, once it is asked for
  Function& function_;
  Definitions definitions_;
  std::vector<Facts> facts_;
};

}  // namespace

void static_literals(Program& program) {
  const repr::Layouts layouts(program.types);
  const Updates updates(program);  // the constants that are added take no argument, so its answers hold
  const size_t count = program.functions.size();
  for (size_t index = 0; index < count; ++index)
    LiteralHoister(program, layouts, updates, program.functions[index]).run();
}

}  // namespace beans::reshape
