// Static data is laid out here just as the C++ compiler lays it out for the runtime.
#include "compiler/bytecode/image.h"

#include <beans/abi/array.h>
#include <beans/abi/fork.h>
#include <beans/abi/lazy.h>
#include <beans/abi/text.h>

#include <algorithm>
#include <cstring>

#include "compiler/support/source.h"

namespace beans::bytecode {
namespace {

using lir::Datum;

uint32_t round_up(uint32_t bytes, uint32_t multiple) { return (bytes + multiple - 1) / multiple * multiple; }

template <class T>
void append_bytes(std::string& image, const std::vector<T>& items) {
  image.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
}

}  // namespace

Packing::Packing(const lir::Slots& slots) {
  uint32_t alignment = 1;
  for (repr::Slot slot : slots) {
    const uint32_t width = repr::bytes_of(slot);
    offsets.push_back(round_up(bytes, width));
    bytes = offsets.back() + width;
    alignment = std::max(alignment, width);
    references += repr::is_reference(slot) ? 1 : 0;
  }
  bytes = round_up(std::max(bytes, 1U), alignment);
}

Image::Image(const lir::Program& program)
    : program_(program), starts_(program.functions.size()), where_(program.data.size()) {}

int32_t Image::reserve(size_t bytes) {
  const int32_t start = next_word();
  data_.resize(start + (bytes + 7) / 8);
  return start;
}

int32_t Image::append(const void* bytes, size_t size) {
  const int32_t start = reserve(size);
  std::memcpy(&data_[start], bytes, size);
  return start;
}

void Image::append_slots(const lir::Slots& slots, const std::vector<lir::Operand>& contents, size_t repeats) {
  const Packing packing(slots);
  const int32_t start = reserve(packing.bytes * repeats);
  for (size_t i = 0; i < contents.size(); ++i) {
    const size_t offset = i / slots.size() * packing.bytes + packing.offsets[i % slots.size()];
    if (contents[i].kind == lir::Operand::Kind::Datum) {
      set(start + static_cast<int32_t>(offset / 8), contents[i]);
    } else {
      std::memcpy(reinterpret_cast<char*>(&data_[start]) + offset, &contents[i].value,
                  repr::bytes_of(slots[i % slots.size()]));
    }
  }
}

void Image::append_site(const Datum& site) {
  const Site numbers{.line = site.number, .column = site.column};
  const int32_t start = append(&numbers, sizeof(Site));
  set_address(start + int32_t{offsetof(Site, file) / 8}, append_text(site.text));
  set_address(start + int32_t{offsetof(Site, function) / 8}, append_text(site.name));
}

void Image::add_datum(lir::DatumId id) {
  const Datum& datum = program_.data[id.index];
  const int32_t start = where_[id.index] = next_word();
  switch (datum.kind) {
    case Datum::Kind::String: {
      const String header{static_header(kStringTag), datum.text.size(), datum.text.size(),
                          static_cast<size_t>(std::ranges::count_if(datum.text, starts_character))};
      append(&header, sizeof(String));
      append_text(datum.text);
      return;
    }
    case Datum::Kind::Cell: {
      const Object header = static_header(datum.number, Packing(datum.slots).references);
      append(&header, sizeof(Object));
      return append_slots(datum.slots, datum.contents, 1);
    }
    case Datum::Kind::Array: {
      const Packing element(datum.slots);
      const Array header{static_header(array_tag({element.bytes, element.references}), element.references),
                         datum.number, datum.number};
      append(&header, sizeof(Array));
      return append_slots(datum.slots, datum.contents, datum.number);
    }
    case Datum::Kind::Table:
      for (lir::FunctionId entry : datum.functions) {
        const int32_t position = reserve(8);
        if (entry.valid()) named_in_words_.emplace_back(position, entry);
      }
      return;
    case Datum::Kind::Lazy: reserve(sizeof(Constant)); return set_callback(reserve(8), datum.functions[0]);
    case Datum::Kind::Site: return append_site(datum);
    case Datum::Kind::ForkKind:
      reserve(sizeof(ForkKind));
      set_callback(start + int32_t{offsetof(ForkKind, capture) / 8}, datum.functions[0]);
      set_callback(start + int32_t{offsetof(ForkKind, action) / 8}, datum.functions[1]);
      return set(start + int32_t{offsetof(ForkKind, site) / 8}, datum.contents[0]);
    case Datum::Kind::Digits: append_text(datum.text); return;
    case Datum::Kind::Code: return;
  }
}

void Image::set(int32_t position, lir::Operand value) {
  if (value.kind == lir::Operand::Kind::Bits) {
    word(position) = value.value;
  } else if (program_[value].kind == Datum::Kind::Code) {
    set_callback(position, program_[value].functions[0]);
  } else {
    set_address(position, where_[value.value], program_[value].kind == Datum::Kind::Table ? 1 : 0);
  }
}

void Image::set_address(int32_t position, int32_t target, uint32_t tag) {
  word(position) = uint64_t{8} * target + tag;
  relocations_.push_back({position, Relocation::Kind::Data});
}

void Image::set_callback(int32_t position, lir::FunctionId function) {
  named_in_words_.emplace_back(position, function);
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

void Image::name_function(lir::FunctionId id) {
  named_in_code_.emplace_back(code.size(), id);
  code.push_back(0);
}

std::string Image::finish(Header header) {
  for (const auto& [position, id] : named_in_code_)
    code[position] = starts_[id.index] - static_cast<Code>(position);
  for (const auto& [position, id] : named_in_words_) word(position) = starts_[id.index];
  header.constants = constants_.size();
  header.data = data_.size();
  header.relocations = relocations_.size();
  header.entry = starts_[program_.entry.index];
  std::ranges::reverse(constants_);

  std::string image(reinterpret_cast<const char*>(&header), sizeof(Header));
  append_bytes(image, constants_);
  append_bytes(image, data_);
  append_bytes(image, relocations_);
  append_bytes(image, code);
  return image;
}

}  // namespace beans::bytecode
