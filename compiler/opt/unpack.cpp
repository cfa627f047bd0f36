// Passes a tuple or structure as its fields, where callers build it only for the function to take it
// apart: above all the tuple of a loop's mutable variables.
//
// The function builds the cell again at its top, and simplification and sinking then remove it or move it
// to the loop's exits. A parameter is left alone if that could build more cells than it saves.
#include <algorithm>
#include <utility>

#include "compiler/opt/passes.h"

namespace beans::opt {
namespace {

constexpr size_t kMaxFields = 16;
constexpr size_t kMaxUnpackedParameters = 32;

struct ParameterUse {
  bool built_by_itself = false;  // a recursive call passes a new cell
  bool built_by_all_others = true;
  bool changes = false;  // a recursive call passes anything but the parameter
  bool used_whole = false;
  bool used_whole_in_loop = false;
};

struct Candidate {
  bool only_called = true;
  bool is_loop = true;  // every recursive call is a tail call
  std::vector<ParameterUse> params;
};

class Scanner {
 public:
  Scanner(const Function& function, FunctionId id, std::vector<Candidate>& candidates)
      : function_(function),
        id_(id),
        candidates_(candidates),
        built_(function.vars.size()),
        own_(function.vars.size()),
        joins_(function.join_count) {
    for (size_t i = 0; i < function.params.size(); ++i)
      own_[function.params[i].var.index] = &candidates[id.index].params[i];
  }

  void run() {
    find_new_cells();
    scan(function_.body);
  }

 private:
  struct JoinPoint {
    const Exit* definition = nullptr;
    bool goes_round = true;  // assumed of a join point whose own body jumps to it
  };

  // A parameter of a join point counts as a new cell if one of its jumps passes one.
  void find_new_cells() {
    for_each_block(function_.body, [&](const Block& block) {
      for (const Instr& instr : block.instrs) built_[instr.result.index] = instr.op == Op::Construct;
      const Exit& exit = block.exit;
      if (exit.kind == ExitKind::Join) joins_[exit.join.index].definition = &exit;
      for (size_t i = 0; i < exit.args.size(); ++i) {
        if (built_[exit.args[i].index])
          built_[joins_[exit.join.index].definition->params[i].var.index] = true;
      }
    });
  }

  void use_whole(VarId var, bool in_loop) const {
    if (own_[var.index] == nullptr) return;
    own_[var.index]->used_whole = true;
    own_[var.index]->used_whole_in_loop |= in_loop;
  }

  void call(const Instr& instr, bool is_tail, bool goes_round) const {
    Candidate& callee = candidates_[instr.callee.index];
    bool recursive = instr.callee == id_;
    callee.only_called &= instr.op == Op::Call;
    callee.is_loop &= !recursive || is_tail;
    for (size_t i = 0; i < instr.args.size(); ++i) {
      ParameterUse& parameter = callee.params[i];
      if (recursive && instr.args[i] == function_.params[i].var) continue;
      use_whole(instr.args[i], goes_round);
      parameter.changes |= recursive;
      parameter.built_by_itself |= recursive && built_[instr.args[i].index];
      parameter.built_by_all_others &= recursive || built_[instr.args[i].index];
    }
  }

  // Whether a recursive call may follow the start of the block.
  bool scan(const Block& block) {
    const Exit& exit = block.exit;
    bool goes_round = exit.kind == ExitKind::Jump && joins_[exit.join.index].goes_round;
    if (exit.kind == ExitKind::Join) {
      joins_[exit.join.index].goes_round = scan(exit.body());
      goes_round = scan(exit.scope());
    } else {
      for (const Block& arm : exit.blocks) goes_round |= scan(arm);
    }
    if (exit.kind == ExitKind::Return) use_whole(exit.value, false);
    // What goes round through a join point is unpacked there in turn.
    for (VarId arg : exit.args) use_whole(arg, false);

    for (size_t i = block.instrs.size(); i-- > 0;) {
      const Instr& instr = block.instrs[i];
      if (names_function(instr)) {
        goes_round |= instr.callee == id_;
        call(instr, i + 1 == block.instrs.size() && returns_last(block), goes_round);
      } else if (instr.op != Op::Project) {
        for (VarId arg : instr.args) use_whole(arg, goes_round);
      }
    }
    return goes_round;
  }

  const Function& function_;
  FunctionId id_;
  std::vector<Candidate>& candidates_;
  std::vector<bool> built_;         // by variable
  std::vector<ParameterUse*> own_;  // by variable: null but for the function's parameters
  std::vector<JoinPoint> joins_;
};

bool pays(const Candidate& function, const ParameterUse& parameter) {
  if (parameter.built_by_itself)
    return function.is_loop ? !parameter.used_whole_in_loop : !parameter.used_whole;
  return parameter.built_by_all_others && !parameter.changes && !parameter.used_whole;
}

// Returns the positions of the unpacked parameters, last first.
std::vector<size_t> unpack_parameters(const TypeTable& types, Function& function,
                                      const Candidate& candidate) {
  std::vector<size_t> unpacked;
  for (size_t i = function.params.size(); i-- > 0;) {
    Param param = function.params[i];
    TypeId type = function.type_of(param.var);
    if (!pays(candidate, candidate.params[i]) || !is_record(types, type)) continue;
    const std::vector<TypeId>& fields = types[type].constructors[0].fields;
    if (fields.empty() || fields.size() > kMaxFields ||
        function.params.size() + fields.size() > kMaxUnpackedParameters)
      continue;

    Instr cell{.op = Op::Construct, .result = param.var, .span = function.span};
    auto position = function.params.erase(function.params.begin() + i);
    for (TypeId field : fields) {
      cell.args.push_back(function.new_var(field, function.vars[param.var.index].name));
      position = function.params.insert(position, {cell.args.back(), param.borrowed}) + 1;
    }
    function.body.instrs.insert(function.body.instrs.begin(), std::move(cell));
    unpacked.push_back(i);
  }
  return unpacked;
}

void pass_fields(const TypeTable& types, Function& function, Block& block,
                 const std::vector<std::vector<size_t>>& unpacked) {
  auto is_affected = [&](const Instr& instr) {
    return instr.op == Op::Call && !unpacked[instr.callee.index].empty();
  };
  if (std::none_of(block.instrs.begin(), block.instrs.end(), is_affected)) return;
  for (Instr& instr : std::exchange(block.instrs, {})) {
    for (size_t k = 0; is_affected(instr) && k < unpacked[instr.callee.index].size(); ++k) {
      auto position = instr.args.begin() + unpacked[instr.callee.index][k];
      VarId cell = *position;
      position = instr.args.erase(position);
      const std::vector<TypeId>& fields = types[function.type_of(cell)].constructors[0].fields;
      for (uint32_t field = 0; field < fields.size(); ++field) {
        VarId value = function.new_var(fields[field]);
        block.instrs.push_back(
            {.op = Op::Project, .result = value, .args = {cell}, .span = instr.span, .field = field});
        position = instr.args.insert(position, value) + 1;
      }
    }
    block.instrs.push_back(std::move(instr));
  }
}

}  // namespace

void unpack(Workspace& workspace) {
  Program& program = workspace.program;
  std::vector<Candidate> candidates;
  for (const Function& function : program.functions)
    candidates.push_back({.params = std::vector<ParameterUse>(function.params.size())});
  for (FunctionId root : roots(program)) candidates[root.index].only_called = false;
  for (size_t i = 0; i < candidates.size(); ++i)
    Scanner(program.functions[i], FunctionId(i), candidates).run();

  std::vector<std::vector<size_t>> unpacked(candidates.size());
  std::vector<bool> changed(candidates.size());
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (candidates[i].only_called)
      unpacked[i] = unpack_parameters(program.types, program.functions[i], candidates[i]);
    changed[i] = !unpacked[i].empty();
  }
  for (Function& function : program.functions) {
    for_each_block(function.body,
                   [&](Block& block) { pass_fields(program.types, function, block, unpacked); });
  }
  workspace.forget(changed);
}

}  // namespace beans::opt
