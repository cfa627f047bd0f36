// The intermediate language: typed, monomorphic, first order, in A-normal form with join points.
// λpure is the part without counting instructions; λRC is all of it.
//
// A function's body is a tree of blocks. A variable or join point is bound once in its function, and
// is visible in the rest of its block and in the blocks below.
//
// Ownership in λRC concerns variables of counted types (TypeTable::is_counted) only.
// - A variable holds some number of references: one if it is an owned parameter or a result, none if
//   it is a borrowed parameter, a projection, or the `&` result of a primitive. Inc adds one.
// - Each owned use takes one: Return, Dec, the operands of Construct, MakeArray, Pap, Apply (the
//   closure too) that are not lent, Extend and Plug, and arguments for owned parameters of calls, primitives
//   and jumps. Other uses only need the variable to be alive: Project, Case, Inc, and borrowed arguments,
//   which must stay alive throughout the call, so not by a reference that the same call takes.
// - A variable is alive while it holds a reference, or is a borrowed parameter, or the variable that
//   it was read from is alive. A borrowed parameter of a join point is alive throughout its body, so
//   its arguments must be immortal or rest on borrowed parameters alone.
// - Immortal variables need no counting and may be used freely: literals, constructors without
//   fields, Pap without arguments, holes, constants, and whatever is read from these.
// - No reference is left at Return. All jumps to a join point agree on the references that outer
//   variables hold. Unreachable demands nothing.
// - A function with a lender returns no reference, but what rests on that parameter alone, and its call is
//   a read of that argument. A Construct that borrows its fields rests on what they do.
// - Fork passes its arguments as a call does, and the borrowed ones must stay alive until its Await.
// - Tokens, contexts and forks are used exactly once on each path, and never incremented.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/graph.h"
#include "compiler/ir/handle.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/source_map.h"
#include "compiler/ir/types.h"
#include "compiler/support/source.h"

namespace beans::ir {

enum class Op : uint8_t {
  Literal,    // result = the value in `bits` or `text`, read by the result's type
  Construct,  // result = constructor `ctor` of the result's type (args); λRC: in `token`, if valid
  Project,    // result = field `field` of args[0], which is known to be constructor `ctor`
  Call,       // result = callee(args), with exactly its parameters; none for a constant
  Primitive,  // result = primitive(args)
  Pap,        // result = a closure of callee, with fewer args than it has parameters
  Apply,      // result = args[0](args[1], ...), with one argument or more
  MakeArray,  // result = an array of args

  // Tail recursion modulo constructors. These appear only after the λpure optimiser.
  Hole,          // result = a placeholder for a field of the cell that Extend takes, or an empty token
  EmptyContext,  // result = the context that is only a hole
  Extend,        // result = context args[0] filled with the new cell args[1], whose hole is `ctor`.`field`
  Plug,          // result = context args[0] filled with args[1]

  // A task that does not outlive its function. These too appear only after the λpure optimiser.
  Fork,   // result = a task of callee(args, ()), whose one use on each path is an Await
  Await,  // result = the result of the Fork args[0]; λRC: the other args are what the Fork has borrowed

  // λRC only.
  Inc,      // adds a reference to args[0]
  Dec,      // gives up a reference to args[0], or frees a token
  Open,     // Inc of each of `kept`, then Dec of args[0], known to be `ctor`; no counting if it is unique
  Reset,    // as Open, and result = a token: the cell if it was unique, else nothing
  Reserve,  // result = a token with new memory, for constructor `ctor` of its type
  Poll,     // publishes private tasks if a worker has asked for work, and may give way to another fiber
};

// The earliest form of a program in which an operation may stand.
enum class Level : uint8_t { Source, Optimised, Counted };
Level level_of(Op op);
bool has_result(Op op);

// A variable that was projected from the operand of Open or Reset. A field is listed at most once.
struct KeptField {
  uint32_t field = 0;
  VarId var;
};

struct Instr {
  Op op = Op::Literal;
  VarId result;  // invalid for Inc, Dec, Open and Poll
  std::vector<VarId> args;
  Span span;

  uint32_t ctor = 0;
  uint32_t field = 0;
  FunctionId callee;
  Prim primitive{};
  bool may_wait = false;  // λpure: it may wait for a task, so it runs even if its result is unused

  // Literal. Unit and world: nothing. Bool, u8..u64: `bits`. Floats: their IEEE pattern in `bits`
  // (32 bits for f32). Nat and int: decimal `text` of any size, with '-' if negative. String: UTF-8 `text`.
  uint64_t bits = 0;
  std::string text;

  // λRC.
  VarId token;                      // Construct: takes this token, and its memory if it has any
  std::vector<uint32_t> unchanged;  // Construct with a token: fields that the memory holds already
  std::vector<KeptField> kept;      // Open, Reset
  uint64_t lent = 0;    // Apply, and Construct of a flat value: bit i says that args[i] is borrowed
  bool unique = false;  // Open, Reset, Primitive: args[0] is proved unique and single-threaded
  bool if_big = false;  // Poll: may be left out of code that computes with small numbers only

  bool lends(size_t position) const { return position < 64 && (lent >> position & 1U) != 0; }
  bool is(Prim which) const { return op == Op::Primitive && primitive == which; }
  bool is_import() const { return op == Op::Primitive && ir::primitive(primitive).is_import; }
  bool has(Trait any_of) const { return op == Op::Primitive && ir::primitive(primitive).has(any_of); }
};

struct Param {
  VarId var;
  bool borrowed = false;  // λpure: written `@&`; λRC: the calling convention
};

enum class ExitKind : uint8_t {
  Return,       // returns `value`. A tail call is a Call or Apply that is last in its block and is returned
  Jump,         // to `join`, with `args`
  Case,         // on `value`: blocks[i] runs if its constructor or number is among blocks[i].labels
  Join,         // defines `join`(params) as body(), then runs scope(). Both may jump to it: body() to loop
  Unreachable,  // stops the program if it is reached
};

struct Block;

// How a block ends.
struct Exit {
  ExitKind kind = ExitKind::Unreachable;
  Span span;
  VarId value;
  JoinId join;
  std::vector<VarId> args;
  std::vector<Param> params;
  std::vector<Block> blocks;
  bool is_strip = false;  // Join, in λRC: a constant bounds the work of its loop, which needs no poll

  Block& scope();
  Block& body();
  const Block& scope() const;
  const Block& body() const;

  static Exit ret(VarId value, Span span);
  static Exit jump(JoinId join, std::vector<VarId> args, Span span);
  // `value` is of a data type, bool, u8..u64, or nat (with labels below 2^62).
  static Exit cases(VarId value, std::vector<Block> arms, Span span);
  static Exit define_join(JoinId join, std::vector<Param> params, Block body, Block scope, Span span);
  static Exit unreachable(Span span);
};

struct Block {
  std::vector<Instr> instrs;
  Exit exit;
  // In an arm of a Case: constructor indices or numbers. None in the default arm, which comes last.
  // Without a default arm, values that no arm lists cannot occur.
  std::vector<uint64_t> labels;
};

inline Block& Exit::scope() { return blocks[0]; }
inline Block& Exit::body() { return blocks[1]; }
inline const Block& Exit::scope() const { return blocks[0]; }
inline const Block& Exit::body() const { return blocks[1]; }

struct Variable {
  TypeId type;
  std::string name;  // from the source, for reports; may be empty or repeated
};

enum class InlineHint : uint8_t { Default, Always, Never };

// Why a pass to λRC has made a function from another one. Reports speak of the original.
enum class Version : uint8_t { Original, Owning, Borrowing, Guard };

// A function without parameters is a constant: evaluated once, at first use, and persistent.
struct Function {
  std::string name;       // unique in the program; any text
  std::string lean_name;  // the definition that it came from, shared by instances and lambdas
  Span span;
  std::vector<Param> params;
  TypeId result;
  Block body;

  InlineHint inline_hint = InlineHint::Default;
  bool specialize = false;  // `@[specialize]`
  bool in_place = false;    // `-- beans: in-place`
  bool is_lambda = false;   // it was written inside another function, and its first parameters are captures
  bool is_closed_term = false;  // the optimiser has made it from a part of another function
  bool never_extract = false;   // `@[never_extract]`: its calls are neither shared nor made constants
  bool extracts_closed = true;  // `compiler.extract_closed`: its closed terms may become constants
  bool is_cold = false;         // as lowering leaves it; after that the source map knows
  Version version = Version::Original;
  std::optional<uint32_t> lender;  // λRC: the position of the parameter from which its result is borrowed

  std::vector<Variable> vars;
  uint32_t join_count = 0;

  VarId new_var(TypeId type, std::string var_name = {});
  JoinId new_join() { return JoinId(join_count++); }
  TypeId type_of(VarId var) const { return vars[var.index].type; }
  bool is_constant() const { return params.empty(); }
};

enum class Stage : uint8_t { Pure, Rc };

// A function that C may call, from any thread and with any arguments, which it owns. border.h has their
// types.
struct Export {
  std::string symbol;
  FunctionId function;
  bool can_fail = false;  // it may raise an error, and its result then means nothing
};

struct Program {
  Stage stage = Stage::Pure;
  TypeTable types;
  std::deque<Function> functions;  // references stay valid while it grows
  FunctionId entry;                // (array<string>, world) -> u32, the exit code
  std::vector<Export> exports;
  std::vector<std::shared_ptr<const SourceFile>> named_files;  // that the positions in a .lrc file lie in
  SourceMap source_map;  // for reports; empty unless the driver fills it

  FunctionId add(Function function);
  // What is called from outside: the entry, if there is one, and the exports.
  std::vector<FunctionId> ways_in() const;
  bool is_way_in(FunctionId id) const;
  Function& operator[](FunctionId id) { return functions[id.index]; }
  const Function& operator[](FunctionId id) const { return functions[id.index]; }
};

// By variable: how often it is an operand.
std::vector<uint32_t> count_uses(const Function& function);

// For each function, those that it calls, forks or makes a closure of.
Graph reference_graph(const Program& program);

// Numbers the variables of the whole program: where each function's start, and last how many there are.
std::vector<uint32_t> first_variables(const Program& program);

// The type of a closure of `function` that has its first `captured` arguments.
TypeId closure_type(TypeTable& types, const Function& function, size_t captured);

// The arguments of a Call or Fork that are of counted types and borrowed.
std::vector<VarId> lent_arguments(const Program& program, const Instr& call);

// Calls `visit` on `block` and every block below it, parents first. `B` is Block or const Block.
template <class B, class Visit>
void for_each_block(B& block, Visit&& visit) {
  std::vector<B*> pending{&block};
  while (!pending.empty()) {
    B& next = *pending.back();
    pending.pop_back();
    visit(next);
    for (size_t i = next.exit.blocks.size(); i-- > 0;) pending.push_back(&next.exit.blocks[i]);
  }
}

template <class B, class Visit>
void for_each_instr(B& block, Visit&& visit) {
  for_each_block(block, [&](B& next) {
    for (auto& instr : next.instrs) visit(instr);
  });
}

}  // namespace beans::ir
