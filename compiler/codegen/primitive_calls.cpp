// Calls of the runtime's primitives.
//
// A primitive on arrays of any element is a template of the element's packed type. Any other sees
// the values of its type variables as boxed words, and gets a closure together with the code to run it.
#include <algorithm>

#include "compiler/codegen/instructions.h"
#include "compiler/ir/analysis/calls.h"

namespace beans::codegen {

using namespace ir;

namespace {

bool is_generic_array(const TypePattern& shape) {
  return shape.name == "array" && shape.args[0].is_variable();
}

}  // namespace

Value Instructions::call_primitive(const Instr& instr) {
  // Its work was done when the counts were placed, and a flat value would be boxed for nothing.
  if (instr.is(Prim::keep_alive)) return {};
  const Primitive& called = primitive(instr.primitive);
  TypeId array_type = is_generic_array(called.result) ? function_.type_of(instr.result) : TypeId();
  for (size_t i = 0; i < instr.args.size(); ++i) {
    if (is_generic_array(called.params[i])) array_type = function_.type_of(instr.args[i]);
  }
  const bool boxes = !array_type.valid();

  Expressions args;
  Expressions lent_boxes;
  for (size_t i = 0; i < instr.args.size(); ++i) {
    const TypePattern& shape = called.params[i];
    const VarId arg = instr.args[i];
    if (shape.name == "world") continue;
    if (shape.is_variable() && boxes) {
      const bool lends_box =
          shape.borrowed && !(slots_of(arg).size() == 1 && repr::is_reference(slots_of(arg)[0]));
      if (lends_box) out_.inc(slots_of(arg), value(arg));
      args.push_back(out_.box(slots_of(arg), value(arg)));
      if (lends_box) lent_boxes.push_back(args.back());
    } else {
      args.push_back(module_.pack(slots_of(arg), value(arg).slots));
    }
    if (shape.name == "fn")
      args.push_back(closures_.adapter(function_.type_of(arg), shape, definitions_.of(arg)));
  }

  // The trace names a task by the place of its spawn.
  if (called.has(kSpawns) && instr.span.is_users()) args.push_back(module_.site(instr.span));

  std::string name(called.name);
  if (instr.unique && called.has(kHasUniqueForm)) name += "_unique";
  if (!boxes)
    name += '<' + module_.packed_type(module_.slots_of(module_.program.types[array_type].args[0])) + '>';
  // Some of the others are overloaded, or have default arguments.
  if (effects_of(instr).only_computes() || called.has(kUpdates)) name = out_.callee(name);
  const std::string call = fmt::format("{}({})", name, join(args));

  const Slots& slots = slots_of(instr.result);
  Value result;
  if (called.has(kNoReturn)) {
    code_.line("{};", call);
    std::transform(slots.begin(), slots.end(), std::back_inserter(result.slots), filler);
  } else if (called.result.is_variable() && boxes) {
    const std::string word = out_.bind("Word", call, name_of(instr.result));
    result = called.result.borrowed ? out_.read_box(slots, word) : out_.unbox(slots, word);
  } else {
    result = out_.bind_packed(slots, call, name_of(instr.result));
  }
  if (called.has(kSmallResult)) out_.note_small(result.slots[0]);
  for (const std::string& word : lent_boxes) out_.dec(repr::Slot::Word, word);
  return result;
}

}  // namespace beans::codegen
