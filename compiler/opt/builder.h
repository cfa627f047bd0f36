// Builds a function's body from the top down, and simplifies each instruction as it is added: it folds
// constants, reads fields out of known cells, and shares equal literals, projections and pure reads.
//
// Blocks are finished in any order. A join point is placed only once all jumps to it are known, at
// their nearest common ancestor, so its body knows all that they agree on.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/opt/analysis.h"

namespace beans::opt {

// A value in the new function.
struct Operand {
  VarId var;
  bool sole = false;  // nothing else will use it
};

// A block under construction. Its parent dominates it.
struct Node {
  struct Join {
    JoinId id;
    std::vector<Param> params;
    Node* body = nullptr;
    Span span;
  };

  Node* parent = nullptr;
  Node* shortcut = nullptr;  // a farther ancestor, by which any ancestor is found in logarithmic time
  uint32_t depth = 0;

  std::vector<Instr*> instrs;
  std::vector<Join> joins;  // in scope in the exit; the innermost is first
  Exit exit;                // without its blocks
  std::vector<Node*> arms;
  std::vector<uint64_t> labels;

  VarId scrutinee;  // of the nearest case above
  VarId last_work;  // the result of the last instruction here that does more than read
};

Node* common_ancestor(Node* a, Node* b);

struct Definition {
  const Instr* instr = nullptr;  // null for a parameter
  std::vector<Operand> operands;
  bool owns_callee = false;  // the instruction is no copy of another that names the same function
};

class Builder {
 public:
  // The new function has the name and the parameters of `original`.
  Builder(const TypeTable& types, const Function& original, bool keeps_units);

  const TypeTable& types() const { return types_; }
  // Whether any value of this type will do for any other.
  bool is_any_unit(TypeId type) const { return type == kUnit && !keeps_units_; }
  Function& function() { return function_; }
  TypeId type_of(VarId var) const { return function_.type_of(var); }
  Node* root() { return &nodes_.front(); }
  Node* new_child(Node* parent);
  VarId new_variable(Variable variable);

  // Adds `instr` with these operands as its arguments, unless a value equal to its result is at hand.
  // The variable is invalid if the instruction cannot be reached.
  Operand add(Node* node, Instr instr, std::vector<Operand> operands, const Variable& result,
              bool owns_callee = false);
  Operand project(Node* node, Operand cell, uint32_t ctor, uint32_t field, Span span);

  const Definition& definition(VarId var) const { return definitions_[var.index]; }
  // Null unless the variable is the result of this operation.
  const Instr* defined_by(VarId var, Op op) const;
  // The label that a case on the variable would select here.
  std::optional<uint64_t> known_label(Node* node, VarId var) const;
  void assume_label(Node* node, VarId var, uint64_t label);
  void assume_field(Node* node, VarId cell, uint32_t ctor, uint32_t field, VarId value);

  // Ends `node` with a case like `model`, and gives it an empty arm for each of the model's.
  void branch(Node* node, VarId value, const Exit& model, Span span);

  Function finish();

 private:
  // What holds in a node and below it.
  struct Fact {
    Node* node;
    uint64_t value;
  };

  static std::optional<uint64_t> recall(const std::vector<Fact>& facts, Node* node);
  std::string sharing_key(const Instr& instr, TypeId type) const;
  VarId first_of_equal_size(VarId array) const;
  void recognise_bound_check(Node* node, Instr& comparison, std::vector<Operand>& operands) const;
  VarId cell_with_these_fields(Node* node, const Instr& construct, TypeId type) const;
  void write_block(Node& node, Block& block);

  const TypeTable& types_;
  bool keeps_units_;
  Function function_;
  std::deque<Node> nodes_;
  std::deque<Instr> instrs_;
  std::deque<Definition> definitions_;                          // by variable
  std::unordered_map<VarId, std::vector<Fact>> labels_;         // of variables that a case has looked at
  std::unordered_map<std::string, std::vector<Fact>> results_;  // by sharing key: a variable's index
};

}  // namespace beans::opt
