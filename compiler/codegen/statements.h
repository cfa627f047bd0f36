// The statements that compiled functions and closure entries are made of: counts, cells and boxes.
#pragma once

#include <unordered_set>

#include "compiler/codegen/module.h"

namespace beans::codegen {

// The contents of a record, in its own order, from the values of its fields.
Expressions arrange(const repr::Record& record, const std::vector<Value>& fields);

class Statements {
 public:
  Statements(Module& module, Code& code) : module(module), code(code) {}

  std::string fresh(std::string_view hint = {});
  // Declares a variable with this value.
  std::string bind(std::string_view type, const std::string& expression, std::string_view hint = {});
  // Evaluates an expression of a packed type.
  Value bind_packed(const Slots& slots, const std::string& expression, std::string_view hint = {});
  // Names for new parameters with these slots; their declarations are added to `declarations`.
  Value parameters(const Slots& slots, Expressions& declarations, std::string_view hint = {});

  // Words that are known to hold small values here, and so are not counted.
  bool is_known_small(const std::string& word) const;
  void note_small(const std::string& word);
  size_t known_small_count() const { return small_in_order_.size(); }
  // Keeps only the first `kept` that were noted.
  void forget_small(size_t kept);

  void inc(repr::Slot slot, const std::string& word);
  void dec(repr::Slot slot, const std::string& word);
  void inc(const Slots& slots, const Value& value);
  void dec(const Slots& slots, const Value& value);

  // The place of one slot in a cell.
  static std::string place(const std::string& cell, const repr::Record& record, uint32_t position);
  std::string allocation(uint32_t tag, const repr::Record& record) const;
  std::string new_cell(uint32_t tag, const repr::Record& record, const Expressions& contents);
  Value load_field(const std::string& cell, const repr::Record& record, uint32_t field);

  // The halves of giving up a cell whose `kept` slots are to hold references of their own.
  void drop_unkept(const std::string& cell, const repr::Record& record, const std::vector<bool>& kept);
  void share_kept(const std::string& cell, const repr::Record& record, const std::vector<bool>& kept);
  // Gives up a cell by whichever half applies, and frees it if it was unique.
  void open_cell(const std::string& cell, const repr::Record& record, const std::vector<bool>& kept);

  // Tasks, thunks, references and constants hold one word. `box` takes the value's references.
  std::string box(const Slots& slots, const Value& value);
  Value read_box(const Slots& slots, const std::string& word);
  // As read_box, but takes the word's reference and gives an owned value.
  Value unbox(const Slots& slots, const std::string& word);

  // How to call the runtime's inline function `name`.
  std::string callee(const std::string& name) const { return outlines ? "outlined<" + name + '>' : name; }

  Module& module;
  Code& code;
  bool outlines = false;  // in a function that is not optimised

 private:
  bool needs_count(repr::Slot slot, const std::string& word) const;

  uint32_t next_name_ = 0;
  std::unordered_set<std::string> small_words_;
  Expressions small_in_order_;
};

}  // namespace beans::codegen
