// Makes one function of the copies of a definition that have come out alike, as those of `List.reverse` for
// two types of the same slots do. Different definitions stay apart, so that a debugger can tell them.
//
// Copies start in one class if they have the same shape. A class is split while its members call different
// classes, so recursive groups merge too.
#include <tuple>
#include <utility>

#include "compiler/lir/flow.h"
#include "compiler/lir/passes.h"
#include "compiler/lir/shape.h"

namespace beans::lir {
namespace {

// A copy of a library function has its user's name in front.
std::string_view definition_of(const Function& function) {
  return std::string_view(function.label).substr(function.label.rfind('/') + 1);
}

// Maps each function to the first that has its key, and says how many keys there are.
template <class KeyOf>
size_t classify(const std::vector<FunctionId>& functions, std::vector<FunctionId>& first, KeyOf key_of) {
  std::map<decltype(key_of(0)), FunctionId> classes;
  std::vector<FunctionId> found = first;
  for (size_t i = 0; i < functions.size(); ++i)
    found[functions[i].index] = classes.try_emplace(key_of(i), functions[i]).first->second;
  first = std::move(found);
  return classes.size();
}

}  // namespace

void merge_copies(Program& program) {
  const std::vector<FunctionId> functions = Needed(program).functions;
  std::vector<Shape> shapes;
  shapes.reserve(functions.size());
  for (FunctionId id : functions) shapes.emplace_back(program[id]);

  std::vector<FunctionId> first(program.functions.size());
  const auto by_shape = [&](size_t i) {
    const Function& function = program[functions[i]];
    return std::tuple(definition_of(function), std::string_view(shapes[i].code), shapes[i].data,
                      function.heat, function.inlining);
  };
  const auto by_callees = [&](size_t i) {
    std::vector<FunctionId> key{first[functions[i].index]};
    for (FunctionId callee : shapes[i].callees) key.push_back(first[callee.index]);
    return key;
  };
  for (size_t count = classify(functions, first, by_shape), before = 0;
       count != before && count < functions.size();)
    before = std::exchange(count, classify(functions, first, by_callees));

  const auto redirect = [&](FunctionId& id) {
    id = id.valid() && first[id.index].valid() ? first[id.index] : id;
  };
  for (FunctionId id : functions) for_each_instr(program[id], [&](Instr& instr) { redirect(instr.callee); });
  for (Datum& datum : program.data) {
    for (FunctionId& function : datum.functions) redirect(function);
  }
}

}  // namespace beans::lir
