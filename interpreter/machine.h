// The interpreter's registers, and how a C++ function becomes an instruction.
// compiler/bytecode/format.h describes the code.
#pragma once

#include <beans/abi/generated.h>

#include <type_traits>
#include <utility>

#include "compiler/bytecode/format.h"

namespace beans::interpreter {

using bytecode::Code;

// Set once, before the program starts.
struct LoadedProgram {
  const Code* code;
  const uint64_t* data;
};
extern LoadedProgram loaded;

struct Frame {
  uint64_t* registers;
  const uint64_t* data;

  BEANS_INLINE const uint64_t& operator[](Code operand) const {
    return (operand < 0 ? data : registers)[operand];
  }
};

// Parameters that take an operand otherwise than by its value: the Code itself, and where the value lies.
struct Literally {
  Code code;
};
struct InPlace {
  const uint64_t* words;
};

template <class Parameter>
BEANS_INLINE Parameter argument_from(Frame frame, Code operand) {
  if constexpr (std::is_same_v<Parameter, Literally>) {
    return {operand};
  } else if constexpr (std::is_same_v<Parameter, InPlace>) {
    return {&frame[operand]};
  } else if constexpr (std::is_same_v<Parameter, Word&>) {
    return *reinterpret_cast<Word*>(frame.registers + operand);
  } else {
    return restore<Parameter>(frame[operand]);
  }
}

template <auto Function, class Result, class... Parameters, size_t... Positions>
BEANS_INLINE const Code* apply(const Code* operands, Frame frame, std::index_sequence<Positions...> /*all*/) {
  const Code* last = operands + sizeof...(Parameters);
  if constexpr (std::is_void_v<Result>) {
    Function(argument_from<Parameters>(frame, operands[Positions])...);
    return last;
  } else if constexpr (std::is_same_v<Result, bool>) {
    // A branch, and no conditional move, so that the processor need not wait for the answer.
    if (BEANS_LIKELY(Function(argument_from<Parameters>(frame, operands[Positions])...))) return last + 1;
    return last + *last;
  } else {
    frame.registers[*last] = save(Function(argument_from<Parameters>(frame, operands[Positions])...));
    return last + 1;
  }
}

template <auto Function, class Result, class... Parameters>
BEANS_INLINE const Code* apply_as(Result (* /*type*/)(Parameters...), const Code* operands, Frame frame) {
  return apply<Function, Result, Parameters...>(operands, frame, std::index_sequence_for<Parameters...>());
}

// Runs the function on the operands, and gives the next instruction.
template <auto Function>
BEANS_INLINE const Code* step(const Code* operands, Frame frame) {
  return apply_as<Function>(decltype(Function)(), operands, frame);
}

using Step = const Code* (*)(const Code* operands, Frame frame);
// In the order of their table.
extern const Step kPrimitives[];

// Runs a function. `lists` are those of a call, and name registers of `caller`.
void execute(const Code* function, const Code* lists, uint64_t* caller);

}  // namespace beans::interpreter
