// Takes the memory of a tree's node before the recursive calls that build its children.
//
// Any walk reads a node before its children, and the allocator hands cells out in the order of their
// addresses. So a tree that is built parent first is walked straight through memory, where the
// processor fetches ahead. Built children first, a tree beyond the cache misses at most nodes.
#include <algorithm>
#include <map>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/repr/layout.h"
#include "compiler/reshape/passes.h"

namespace beans::reshape {

using namespace ir;

namespace {

class ParentReserver {
 public:
  explicit ParentReserver(Program& program)
      : program_(program), layouts_(program.types), recursion_(find_components(call_graph(program))) {}

  void run() {
    for (uint32_t index = 0; index < program_.functions.size(); ++index) {
      if (!recursion_.on_cycle[index]) continue;
      for_each_block(program_.functions[index].body, [&](Block& block) { reserve_in(index, block.instrs); });
    }
  }

 private:
  bool is_new_node(const Function& function, const Instr& instr) const {
    if (instr.op != Op::Construct || instr.token.valid()) return false;
    const uint32_t words = layouts_.cell_words(function.type_of(instr.result), instr.ctor);
    auto is_child = [&](VarId arg) { return layouts_[function.type_of(arg)].is_indirect; };
    return words > 0 && words <= repr::kLargestReusedCell &&
           std::count_if(instr.args.begin(), instr.args.end(), is_child) >= 2;
  }

  void reserve_in(uint32_t index, std::vector<Instr>& instrs) {
    Function& function = program_.functions[index];
    std::map<VarId, size_t> recursive_calls;
    std::multimap<size_t, Instr> reservations;  // by the position that they go before
    for (size_t i = 0; i < instrs.size(); ++i) {
      Instr& instr = instrs[i];
      if (instr.op == Op::Call && recursion_.of[instr.callee.index] == recursion_.of[index])
        recursive_calls[instr.result] = i;
      if (!is_new_node(function, instr)) continue;
      size_t first = i;
      for (VarId arg : instr.args) {
        if (recursive_calls.contains(arg)) first = std::min(first, recursive_calls[arg]);
      }
      if (first == i) continue;
      while (first > 0 && instrs[first - 1].op == Op::Inc) --first;  // these belong to the call
      instr.token = function.new_var(program_.types.applied(TypeKind::Token, function.type_of(instr.result)));
      reservations.emplace(
          first, Instr{.op = Op::Reserve, .result = instr.token, .span = instr.span, .ctor = instr.ctor});
    }
    for (auto entry = reservations.rbegin(); entry != reservations.rend(); ++entry)
      instrs.insert(instrs.begin() + entry->first, std::move(entry->second));
  }

  Program& program_;
  repr::Layouts layouts_;
  Components recursion_;
};

}  // namespace

void parents_first(Program& program) { ParentReserver(program).run(); }

}  // namespace beans::reshape
