// The interpreter's loop. A call is a call in C++, with its registers on the fiber's stack, so that tasks,
// forks and the guard against overflow are those of compiled code.
#include <alloca.h>

#include "interpreter/steps.h"

namespace beans::interpreter {
namespace {

using bytecode::Opcode;

BEANS_INLINE const Code* entry_for(uint64_t closure, Code number) {
  return loaded.code + save(entry_of(restore<Word>(closure), number));
}

BEANS_INLINE const Code* after_lists(const Code* lists) { return lists + 2 + lists[0] + lists[1]; }

}  // namespace

LoadedProgram loaded;

// NOLINTNEXTLINE(readability-function-cognitive-complexity): one flat switch
void execute(const Code* function, const Code* lists, uint64_t* caller) {
  Frame frame{static_cast<uint64_t*>(alloca(*function * sizeof(uint64_t))), loaded.data};
  for (Code i = 0; i < lists[0]; ++i) frame.registers[i] = Frame{caller, frame.data}[lists[2 + i]];
  const Code* at = function + 1;
  while (true) {
    const auto opcode = static_cast<Opcode>(*at++);
    switch (opcode) {
      case Opcode::Jump: at += *at; break;
      case Opcode::Switch: {
        const uint64_t value = frame[at[0]];
        const uint64_t labels = at[1];
        at += 2 + (value < labels ? value : labels);
        at += *at;
        break;
      }
      case Opcode::Call:
        execute(at + *at, at + 1, frame.registers);
        at = after_lists(at + 1);
        break;
      case Opcode::CallEntry:
        execute(entry_for(frame[at[3]], at[0]), at + 1, frame.registers);
        at = after_lists(at + 1);
        break;
      case Opcode::Return:
        for (Code i = 0; i < lists[1]; ++i) caller[lists[2 + lists[0] + i]] = frame[at[i]];
        return;
#define BEANS_STEP(name)        \
  case Opcode::name:            \
    at = step<name>(at, frame); \
    break;
#include "compiler/bytecode/steps.def"
#undef BEANS_STEP
      default:
        at = kPrimitives[static_cast<Code>(opcode) - static_cast<Code>(Opcode::FirstPrimitive)](at, frame);
    }
  }
}

}  // namespace beans::interpreter
