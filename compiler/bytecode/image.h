// The parts of a program's image while they are written: code, constants and static data.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/bytecode/format.h"
#include "compiler/lir/data_layout.h"

namespace beans::bytecode {

class Image {
 public:
  explicit Image(const lir::Program& program);

  // Whatever it refers to must have been added before.
  void add_datum(lir::DatumId id);
  // The operand that gives this value, which is not a register.
  Code constant(lir::Operand value);
  Code constant(uint64_t bits) { return constant(lir::Operand::bits(repr::Slot::U64, bits)); }

  void start_function(lir::FunctionId id);
  // Appends the distance to a function, which may be yet to come.
  void refer_to_function(lir::FunctionId id);

  // Fills in the sizes and the entry of `header`, and gives the bytes of the image.
  std::string finish(Header header);

  std::vector<Code> code;

 private:
  uint64_t& word(int32_t position) { return position < 0 ? constants_[~position] : data_[position]; }
  void set(int32_t position, lir::Operand value);
  void set_address(int32_t position, int32_t target, uint64_t bytes_after);
  void set_callback(int32_t position, lir::FunctionId function);

  const lir::Program& program_;
  std::vector<Code> starts_;    // by function
  std::vector<int32_t> where_;  // by datum: its first word
  std::vector<uint64_t> constants_;
  std::vector<uint64_t> data_;
  std::string names_;
  std::map<lir::Operand, Code> known_constants_;
  std::vector<Relocation> relocations_;
  std::vector<std::pair<size_t, lir::FunctionId>> functions_in_code_;
  std::vector<std::pair<int32_t, lir::FunctionId>> functions_in_words_;
};

}  // namespace beans::bytecode
