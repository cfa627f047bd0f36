// What all parts of one generated file share: layouts, names, structure types and static data.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/codegen/codegen.h"
#include "compiler/codegen/text.h"
#include "compiler/ir/analysis/calls.h"
#include "compiler/repr/layout.h"

namespace beans::codegen {

using Slots = std::vector<repr::Slot>;
using Expressions = std::vector<std::string>;

// A value of the IR: one C++ expression for each slot of its type. The expressions are variables,
// constants or places in cells, so building and taking apart a flat value takes no code.
struct Value {
  Expressions slots;
  bool is_static = false;  // every slot is a constant or the address of static data
};

// Whether a slot's expression is a place in a cell, which is read anew each time.
bool is_place(const std::string& expression);
bool is_constant(const std::string& expression);
// The word that holds the small value `number`.
std::string small(uint64_t number);
// A constant for a slot that holds nothing.
std::string filler(repr::Slot slot);

class Module {
 public:
  Module(const ir::Program& program, const Options& options)
      : program(program), options(options), layouts(program.types), panics(ir::find_panics(program)) {}

  const Slots& slots_of(ir::TypeId type) const { return layouts[type].slots; }
  std::string function_name(ir::FunctionId function) const;
  // The C++ type that holds these slots as a result or an array's element: Unit, the only slot's
  // type, or a structure with the members s0, s1 and so on.
  std::string packed_type(const Slots& slots);
  std::string pack(const Slots& slots, const Expressions& values);
  // The slots of the variable `name`, which is of a packed type.
  static Expressions unpack(const Slots& slots, const std::string& name);

  // Static data. Each function returns an expression for the new object.
  std::string static_string(const std::string& text);
  std::string static_cell(uint32_t tag, const repr::Record& record, const Expressions& contents);
  std::string static_array(const Slots& element, const std::vector<Value>& elements);
  // A number too large for a word, which is parsed at first use.
  std::string big_number(ir::TypeId type, const std::string& digits);
  std::string site(Span span);

  const std::string& types() const { return types_.text(); }
  const std::string& data() const { return data_.text(); }

  const ir::Program& program;
  const Options& options;
  const repr::Layouts layouts;
  const std::vector<bool> panics;  // by function

 private:
  // Names the datum with this description, and says whether it has yet to be written.
  std::pair<std::string, bool> intern(std::string description);

  Code types_;
  Code data_;
  std::map<std::string, std::string> names_;
};

}  // namespace beans::codegen
