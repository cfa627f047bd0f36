// What the partial evaluator knows of a term: a static tree whose leaves are run-time variables.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/core/declaration.h"
#include "compiler/ir/types.h"

namespace beans::lower {

enum class ValueKind : uint8_t {
  Erased,  // a proof, a proposition or predicate, or a value that only indexes a type

  // Types.
  Sort,          // the type of types, or of type constructors
  Polymorphic,   // an Arrow from or to a static type; a type that it takes is Boxed in parts[1]
  Boxed,         // a type that only the running program knows
  Placeholder,   // unknown type number `index`
  Named,         // the inductive or built-in `declaration`, applied to `parts`
  Arrow,         // from parts[0] to parts[1]
  TypeFunction,  // gives parts[0] for `index` placeholders

  Dynamic,  // variable number `index` of the function being built, of `type`
  Literal,  // `bits` or `text`, of `type`
  Record,   // constructor `declaration` of a class or static structure; `parts`: its fields, then its type

  Constant,  // `declaration`
  Applied,   // parts[0] with the arguments that follow: too few, or those of an instance

  // These hold `term`, its free variables' values in `parts`, and the `declaration` that it stands in.
  Closure,    // a lambda
  Recursive,  // definition number `index` of a LetRec
  Field,      // a field of an instance, computed where it is used
  ByName,     // an argument of a @[macro_inline] definition
};

struct Value;
using Values = std::vector<const Value*>;

struct Value {
  ValueKind kind = ValueKind::Erased;
  const core::Term* term = nullptr;
  const core::Declaration* declaration = nullptr;
  uint32_t index = 0;
  ir::TypeId type;
  uint64_t bits = 0;
  std::string text;
  Values parts;

  // Set by ValueTable.
  bool open = false;  // has a Dynamic leaf
  uint32_t depth = 0;

  bool is(ValueKind other) const { return kind == other; }
  bool operator==(const Value&) const = default;
};

// Hash-consing: equal values have one address.
class ValueTable {
 public:
  const Value* intern(Value value);

  const Value* erased() const { return erased_; }
  const Value* dynamic(ir::VarId var, ir::TypeId type);
  const Value* scalar(ir::TypeId type, uint64_t bits);
  const Value* spelt(ir::TypeId type, std::string text);  // a nat, int or string
  const Value* constant(const core::Declaration* declaration);
  const Value* applied(const Value* head, const Values& arguments);  // `head` itself if there are none

  // `value` with each Dynamic leaf replaced. `done` holds the parts that have been, so a leaf is asked for
  // once.
  using Replacements = std::unordered_map<const Value*, const Value*>;
  const Value* replace_leaves(const Value* value, Replacements& done,
                              const std::function<const Value*(const Value*)>& replacement);

 private:
  struct Hash {
    size_t operator()(const Value& value) const;
  };
  std::unordered_set<Value, Hash> values_;
  const Value* erased_ = intern({});
};

// The function and the arguments of an Applied. Any other value has no arguments.
std::pair<const Value*, Values> split_call(const Value* value);

// The declaration or term whose code a function value runs.
const void* code_of(const Value* function);

// A type roughly in Lean's notation, cut short if it is long.
std::string describe_type(const Value* type);

}  // namespace beans::lower
