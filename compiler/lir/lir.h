// The low-level IR: what λRC becomes once its values are split into slots, each of which fits a register.
//
// A function is a graph of blocks. A jump passes arguments to its target's parameters, all at once. The
// targets of a branch or switch have no parameters, and no other way in. Up to `small-numbers` each register
// is set in one place. From there on it may be set in several, but always to the same value,
// until `version-loops` counts in some.
//
// Nothing here is promised to other front ends: `.lrc` is their format.
#pragma once

#include <beans/abi/catalogue.h>

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/analysis/closure_kinds.h"
#include "compiler/ir/ir.h"
#include "compiler/repr/layout.h"

namespace beans::lir {

using repr::Record;
using repr::Slot;
using Slots = std::vector<Slot>;

using Register = ir::Handle<struct RegisterTag>;  // local to a function
using BlockId = ir::Handle<struct BlockTag>;      // local to a function
using DatumId = ir::Handle<struct DatumTag>;
using ir::FunctionId;  // a function of λRC keeps its handle

// In bytes: what precedes the slots of a cell, and where the constructor's index is in that.
inline constexpr uint32_t kHeaderBytes = 8;
inline constexpr uint32_t kTagOffset = 4;
inline constexpr uint32_t kArraySizeOffset = 8;
inline constexpr uint32_t kArrayCapacityOffset = 16;

// Whether two slots are the same to the machine. References and tokens are all words.
bool are_alike(Slot a, Slot b);

struct Operand {
  enum class Kind : uint8_t { Register, Bits, Datum };

  Kind kind = Kind::Bits;
  Slot slot = Slot::U8;  // what it is known to be here, which decides how it is counted
  uint64_t value = 0;    // the index of a register or datum, or the bits

  static Operand of(Register source, Slot slot) { return {Kind::Register, slot, source.index}; }
  static Operand of(DatumId datum, Slot slot) { return {Kind::Datum, slot, datum.index}; }
  static Operand bits(Slot slot, uint64_t pattern) { return {Kind::Bits, slot, pattern}; }
  static Operand small(uint64_t number, Slot slot = Slot::Word) { return bits(slot, number * 2 + 1); }
  // What stands in a slot that holds nothing.
  static Operand filler(Slot slot) { return repr::is_reference(slot) ? small(0, slot) : bits(slot, 0); }

  bool is_register() const { return kind == Kind::Register; }
  Register as_register() const { return Register(value); }
  Operand as(Slot known) const { return {kind, known, value}; }
  auto operator<=>(const Operand&) const = default;  // NOLINT(modernize-use-nullptr): misfires
};

// A value of λRC: one operand for each slot of its type.
using Value = std::vector<Operand>;

// What lies in the executable, and is never counted.
struct Datum {
  enum class Kind : uint8_t {
    String,    // `text`
    Cell,      // constructor `number`, with `contents` in `slots`
    Array,     // `number` elements, each of `slots`, in `contents`
    Table,     // a closure's entries: `functions`, by way of applying it. It passes for a small value
    Code,      // functions[0], for the runtime to call
    Lazy,      // the state of a constant, which functions[0] computes as a word
    Site,      // the line `number` and column `column` of the file `text`, in the definition `name`
    ForkKind,  // functions[0] makes a fork's closure and functions[1] runs that; `contents` has its site, if
               // any
    Digits,    // `text`, in decimal
  };

  Kind kind = Kind::String;
  std::string text;
  std::string name;
  uint32_t number = 0;
  uint32_t column = 0;
  Slots slots;
  std::vector<Operand> contents;
  std::vector<FunctionId> functions;

  auto operator<=>(const Datum&) const = default;  // NOLINT(modernize-use-nullptr): misfires
};

enum class Op : uint8_t {
#define BEANS_OP(name, ...) name,
#include "compiler/lir/ops.def"
#undef BEANS_OP
};

// How freely an instruction may be treated. Each includes the limits of those before it.
enum class Footprint : uint8_t {
  None,        // it may be dropped if its results are unused
  Repeatable,  // to run it a second time changes nothing
  Adds,        // it allocates or counts up, and leaves what cells hold alone
  Any,
};

struct OpInfo {
  std::string_view name;
  Footprint footprint;
  std::string_view removed_by;  // the pass that replaces it; empty if the back ends know it
};
const OpInfo& info(Op op);

// What the compound operations on cells need.
struct CellUse {
  const Record* record = nullptr;
  std::vector<bool> marked;   // by slot: it is kept when the cell is given up, or unchanged when it is reused
  bool has_memory = false;    // the token is never empty: where the cell is shared, it is a copy
  bool is_counted = false;    // ReuseCell: --stats has yet to hear of it
  bool needs_header = false;  // ReuseCell: the token may have had another constructor
  std::vector<std::pair<Register, uint32_t>> holds;  // ResetCell: registers, and the slots that hold them too
};

// What the compound operations on closures need.
struct ClosureUse {
  ir::TypeId type;
  std::optional<ir::ClosureKind> kind;  // if that is known
  std::vector<bool> is_word;            // by argument: the runtime passes it as a word
  uint64_t lent = 0;                    // as ir::Instr::lent
};

// ops.def says what each operation makes of the members.
struct Instr {
  Op op = Op::Move;
  std::vector<Register> results;
  std::vector<Operand> args;
  uint32_t number = 0;
  FunctionId callee;
  ir::Prim primitive{};
  bool is_unique = false;        // the first argument is known to be
  bool is_tail = false;          // a call whose result is returned, and which may have to take no stack
  std::optional<Slots> element;  // of the array that it works on
  CellUse cell;
  ClosureUse closure;
  Span span;
};

Footprint footprint_of(const Instr& instr);

enum class ExitKind : uint8_t {
  Return,       // `args`
  Jump,         // to targets[0], with `args`
  Branch,       // to targets[0] unless args[0] is zero, and then to targets[1]
  Switch,       // to the target whose `labels` have the bits of args[0], or else to the last
  Unreachable,  // stops the program
};

struct Exit {
  ExitKind kind = ExitKind::Unreachable;
  std::vector<Operand> args;
  std::vector<BlockId> targets;
  std::vector<std::vector<uint64_t>> labels;  // for all targets but the last
  bool is_guard = false;                      // Branch: the second target is hardly ever taken
  Span span;
};

struct Block {
  std::vector<Register> params;
  std::vector<Instr> instrs;
  Exit exit;
  bool panics = false;
  bool has_fast_copy = false;  // of the loop that starts here
};

// Whether the block ends by returning just what its last instruction, a call, gives.
bool ends_in_call(const Block& block);

struct RegisterInfo {
  Slot slot;
  std::string name;  // from the source; may be empty or repeated
};

// Advice for a back end that makes machine code.
enum class Inlining : uint8_t { Default, Preferred, Always, Never };
enum class Heat : uint8_t {
  Normal,
  Cold,  // it formats or parses what a program shows, and so hardly ever takes much of the time
  Rare,  // the way to it is unlikely too
  Once,  // it runs straight through, a few times at most
};

struct Function {
  std::string name;   // unique in the program; any text
  std::string label;  // what a debugger calls it, and the other copies of its definition
  Span span;
  Slots result;
  std::vector<RegisterInfo> registers;
  std::deque<Block> blocks;  // those that the entry does not reach mean nothing
  BlockId entry{0};          // its parameters are the function's

  Inlining inlining = Inlining::Default;
  Heat heat = Heat::Normal;
  bool recurs = false;         // it may call itself, perhaps through others
  bool may_speculate = false;  // that its numbers are small

  Block& operator[](BlockId block) { return blocks[block.index]; }
  const Block& operator[](BlockId block) const { return blocks[block.index]; }
  Slot slot_of(Register which) const { return registers[which.index].slot; }
  Operand operand(Register which) const { return Operand::of(which, slot_of(which)); }
  Slots slots_of(const std::vector<Register>& which) const;
  Slots parameter_slots() const { return slots_of((*this)[entry].params); }
};

// A new function, as yet without a body, that does some `job` for `served`.
Function helper_of(const Function& served, const std::string& job, Slots result);
// A function's name without the numbers that tell copies apart, which any edit may change.
std::string without_counters(std::string_view name);

// How C sees a parameter or the result of an export.
struct Passage {
  enum class Kind : uint8_t { Nothing, Scalar, String, Array };

  Kind kind = Kind::Nothing;
  Slot slot = Slot::U8;  // of the scalar, or of an element
  bool is_bool = false;
  std::string name;
};

struct Export : ir::Export {
  std::vector<Passage> params;
  Passage result;
};

// What becomes an entry of <beans/abi/catalogue.h>.
struct Listing {
  Listed kind;
  uint32_t index;  // of a function for Listed::Code, and else of a datum
  Tie tie = Tie::None;
  std::vector<uint32_t> constants;
};

struct Program {
  std::deque<Function> functions;  // references stay valid while it grows
  std::vector<Datum> data;         // each refers to earlier ones only
  FunctionId entry;                // from the program's arguments to its exit status
  std::vector<Export> exports;
  bool keeps_tasks_apart = false;                 // a pure task may ask which task it is
  std::optional<std::vector<Listing>> catalogue;  // if it is to run on several ranks

  Function& operator[](FunctionId id) { return functions[id.index]; }
  const Function& operator[](FunctionId id) const { return functions[id.index]; }
  const Datum& operator[](Operand datum) const { return data[datum.value]; }

  FunctionId add(Function function);
  // Equal data are one.
  Operand intern(Datum datum, Slot slot);
  // Records that live as long as the program.
  const Record& record_of(const std::vector<Slots>& fields);
  const Record& keep(Record record) { return kept_.emplace_back(std::move(record)); }

 private:
  std::map<Datum, DatumId> interned_;
  std::map<std::vector<Slots>, Record> records_;
  std::deque<Record> kept_;
};

}  // namespace beans::lir
