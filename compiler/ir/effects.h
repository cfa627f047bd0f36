// What running an instruction may do. Every pass that moves, repeats or drops one asks here.
#pragma once

#include <cstdint>

namespace beans::ir {

struct Function;
struct Instr;

enum Effect : uint16_t {
  kComputes = 1U << 0,   // takes time: anything but naming, building or taking apart a value
  kAllocates = 1U << 1,  // makes an array, string or task even from unique arguments; growth aside
  kUpdates = 1U << 2,    // updates its first argument in place if that is unique, and else copies it
  kSpawns = 1U << 3,     // may create a task
  kShares = 1U << 4,     // may mark values multi-threaded or persistent, or run a closure
  kBlocks = 1U << 5,     // may wait for another task or for the outside world
  kActs = 1U << 6,       // takes or makes a world: it reads or changes what lies outside the values
  kReports = 1U << 7,    // writes a panic or a trace
  kNoReturn = 1U << 8,
  kCalls = 1U << 9,    // runs compiled code, whose own effects are not among these
  kCounts = 1U << 10,  // changes counts, or hands a cell's memory on
};

constexpr Effect operator|(Effect a, Effect b) { return static_cast<Effect>(uint16_t{a} | uint16_t{b}); }

// A set of effects. is_free implies only_reads, which implies only_computes.
struct Effects {
  Effect bits{};

  bool has(Effect any_of) const { return (bits & any_of) != 0; }
  bool has_only(Effect allowed) const { return (bits & ~allowed) == 0; }
  Effects& operator|=(Effects more) { return *this = {bits | more.bits}; }

  // Running it earlier, later or twice repeats no work.
  bool is_free() const { return has_only({}); }
  // Any work may change places with it: it neither waits nor spawns, and it consumes nothing.
  bool only_reads() const { return has_only(kComputes); }
  // It runs no other code, changes nothing and waits for nobody.
  bool only_computes() const { return has_only(kComputes | kAllocates); }
};

Effects effects_of(const Instr& instr);

// Whether `instr` must run exactly where it stands, even if its result is unused: it acts, reports, does
// not return or may wait, or it passes a world to the code that it calls.
bool must_run(const Function& function, const Instr& instr);

}  // namespace beans::ir
