// Addresses stay distances until the interpreter loads the image.
#include "compiler/bytecode/image.h"

#include <algorithm>

namespace beans::bytecode {
namespace {

using lir::Datum;

template <class T>
void append_bytes(std::string& image, const std::vector<T>& items) {
  image.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
}

}  // namespace

Image::Image(const lir::Program& program)
    : program_(program), starts_(program.functions.size()), where_(program.data.size()) {}

void Image::add_datum(lir::DatumId id) {
  using Kind = lir::DataLayout::Pointer::Kind;
  const lir::DataLayout layout(program_.data[id.index]);
  const int32_t start = where_[id.index] = static_cast<int32_t>(data_.size());
  data_.insert(data_.end(), layout.words.begin(), layout.words.end());
  for (const auto& [offset, kind, target] : layout.pointers) {
    const int32_t position = start + static_cast<int32_t>(offset);
    switch (kind) {
      case Kind::Datum: set(position, lir::Operand::of(lir::DatumId(target), repr::Slot::Word)); break;
      case Kind::Inside: set_address(position, start, target); break;
      case Kind::Entry: functions_in_words_.emplace_back(position, lir::FunctionId(target)); break;
      case Kind::Callback: set_callback(position, lir::FunctionId(target)); break;
    }
  }
}

void Image::set(int32_t position, lir::Operand value) {
  if (value.kind == lir::Operand::Kind::Bits) {
    word(position) = value.value;
  } else if (program_[value].kind == Datum::Kind::Code) {
    set_callback(position, program_[value].functions[0]);
  } else {
    set_address(position, where_[value.value], tag_of(program_[value]));
  }
}

void Image::set_address(int32_t position, int32_t target, uint64_t bytes_after) {
  word(position) = uint64_t{8} * target + bytes_after;
  relocations_.push_back({position, Relocation::Kind::Data});
}

void Image::set_callback(int32_t position, lir::FunctionId function) {
  functions_in_words_.emplace_back(position, function);
  relocations_.push_back({position, Relocation::Kind::Callback,
                          static_cast<uint8_t>(program_[function].parameter_slots().size())});
}

Code Image::constant(lir::Operand value) {
  const auto [known, is_new] =
      known_constants_.try_emplace(value.as(repr::Slot::U64), ~static_cast<Code>(constants_.size()));
  if (is_new) {
    constants_.push_back(0);
    set(known->second, value);
  }
  return known->second;
}

// Only the user's own functions are worth naming.
void Image::start_function(lir::FunctionId id) {
  starts_[id.index] = static_cast<Code>(code.size());
  const lir::Function& function = program_[id];
  names_ += std::to_string(code.size()) + ' ';
  if (function.span.is_users()) names_ += function.label + ", at " + function.span.location();
  names_ += '\0';
}

void Image::refer_to_function(lir::FunctionId id) {
  functions_in_code_.emplace_back(code.size(), id);
  code.push_back(0);
}

std::string Image::finish(Header header) {
  for (const auto& [position, id] : functions_in_code_)
    code[position] = starts_[id.index] - static_cast<Code>(position);
  for (const auto& [position, id] : functions_in_words_) word(position) = starts_[id.index];
  header.constants = constants_.size();
  header.data = data_.size();
  header.relocations = relocations_.size();
  header.entry = starts_[program_.entry.index];
  header.code = code.size();
  header.names = names_.size();
  std::ranges::reverse(constants_);

  std::string image(reinterpret_cast<const char*>(&header), sizeof(Header));
  append_bytes(image, constants_);
  append_bytes(image, data_);
  append_bytes(image, relocations_);
  append_bytes(image, code);
  return image + names_;
}

}  // namespace beans::bytecode
