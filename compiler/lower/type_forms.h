// One run-time form for all the types under which a value may be seen.
//
// The evaluator types each variable as precisely as it can, so one list may be a `List Nat` here and a
// `List Box` there, with a cast in between. Types that meet like this form a class, and the class has one
// form: a part of it (a field, an element, a parameter or a result) is a box if it is one in any member.
#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/core/declaration.h"
#include "compiler/ir/ir.h"

namespace beans::lower {

struct Boxing {
  ir::TypeId box;                                                     // invalid until a box is needed
  std::unordered_map<ir::TypeId, const core::Declaration*> families;  // the source of each data type
};

// A cast gives its operand at the type of its result. It is written as an application to no arguments,
// and does not outlive lowering.
inline ir::Instr cast_of(ir::VarId value) { return {.op = ir::Op::Apply, .args = {value}}; }
inline bool is_cast(const ir::Instr& instr) { return instr.op == ir::Op::Apply && instr.args.size() == 1; }

// Whether one value can have both types: they differ only where one of them has a box.
bool may_be_same(const ir::TypeTable& types, const Boxing& boxing, ir::TypeId a, ir::TypeId b);

// An occurrence of a type variable in the signature of a primitive, at one use of it.
struct Occurrence {
  char variable = 0;
  ir::TypeId type;
  ir::TypeId holder;  // the array, task, reference or the like that it is the content of, if any
};
std::vector<Occurrence> occurrences_in(const ir::TypeTable& types, const ir::Primitive& primitive,
                                       const std::vector<ir::TypeId>& arguments, ir::TypeId result);

class TypeForms {
 public:
  // Reads the casts of `program`. Forms are made in `forms`, where the box is declared but not defined.
  TypeForms(const ir::Program& program, const Boxing& boxing, ir::TypeTable& forms);

  ir::TypeId form_of(ir::TypeId type);

 private:
  void read(const ir::Function& function, const ir::Instr& instr);
  bool box_linked_holders();
  bool enter_boxed_parts();
  void enter_box(ir::TypeId type);
  void merge(ir::TypeId a, ir::TypeId b);
  uint32_t class_of(ir::TypeId type);

  const ir::TypeTable& types_;
  const Boxing& boxing_;
  ir::TypeTable& forms_;

  std::vector<uint32_t> parents_;               // by type: a union-find forest
  std::vector<std::vector<bool>> boxed_parts_;  // by class
  std::vector<ir::TypeId> class_forms_;
  std::vector<bool> passes_through_box_;  // by type
  std::vector<ir::TypeId> in_boxes_;      // those types
  // A primitive takes the content of one for that of the other, as `promise_task` does.
  std::vector<std::pair<ir::TypeId, ir::TypeId>> linked_holders_;
};

}  // namespace beans::lower
