// What the compiler hands to the interpreter. It is private to one build of beans, and never stored for
// users.
//
// An instruction is its opcode, then one Code for each operand. An operand that is not negative is a register
// of the running function; any other is a word before the data. A place in the code is given as its distance
// from the operand that holds it.
//
// A step or primitive has the operands of its C++ function. Then comes the register of its result, unless
// that is void or a bool. One that gives a bool is a test: it ends with the place to go on at if that is
// false.
//
// A function is the number of its registers, then its instructions. Its parameters are its first registers.
#pragma once

#include <array>
#include <cstdint>

namespace beans::bytecode {

using Code = int32_t;

enum class Opcode : Code {  // NOLINT(performance-enum-size): it stands among the operands
  Jump,                     // place
  Switch,                   // operand, n, n places by its value, and one for any other value
  Call,       // function, then a call's lists: how many arguments and results, the arguments, the results
  CallEntry,  // n, then a call's lists. The function is entry n of the first argument's table
  Return,     // operands
#define BEANS_STEP(name) name,
#include "compiler/bytecode/steps.def"
#undef BEANS_STEP
  FirstPrimitive,  // the others follow, in the order of their table
};

// A word that the interpreter finishes when it loads the program.
struct Relocation {
  enum class Kind : uint8_t {
    Data,      // a distance in bytes from the start of the data becomes an address
    Callback,  // the position of a function becomes a C function of `parameters` words
  };

  int32_t word;  // counted from the start of the data
  Kind kind;
  uint8_t parameters;
  uint16_t unused = 0;
};

// An image is this, then words of constants, words of data, relocations, code, and names.
// A name is the position of a function, a space, and what a report calls it, up to a zero byte.
struct Header {
  uint32_t constants;
  uint32_t data;
  uint32_t relocations;
  uint32_t entry;  // the position of the function that takes the program's arguments
  uint32_t code;
  uint32_t names;  // in bytes
  bool stats;
  bool check_heap;
  bool all_atomic;
  bool all_shared;
  bool keeps_tasks_apart;
  std::array<bool, 3> unused;
};

static_assert(sizeof(Header) % 8 == 0 && sizeof(Relocation) == 8, "each part starts at a whole word");

}  // namespace beans::bytecode
