// It uses the runtime's own structures, but calls nothing of it.
#include "compiler/lir/data_layout.h"

#include <beans/abi/array.h>
#include <beans/abi/fork.h>
#include <beans/abi/lazy.h>
#include <beans/abi/text.h>

#include <algorithm>
#include <cstring>

#include "compiler/support/source.h"

namespace beans::lir {
namespace {

uint32_t round_up(uint32_t bytes, uint32_t multiple) { return (bytes + multiple - 1) / multiple * multiple; }

class DataWriter {
 public:
  explicit DataWriter(DataLayout& layout) : layout_(layout) {}

  void write(const Datum& datum) {
    switch (datum.kind) {
      case Datum::Kind::String:
        append(String{static_header(kStringTag), datum.text.size(), datum.text.size(),
                      static_cast<size_t>(std::ranges::count_if(datum.text, starts_character))});
        append_text(datum.text);
        return;
      case Datum::Kind::Cell:
        append(static_header(datum.number, Packing(datum.slots).references));
        return append_slots(datum, 1);
      case Datum::Kind::Array: {
        const Packing element(datum.slots);
        append(Array{static_header(array_tag({element.bytes, element.references}), element.references),
                     datum.number, datum.number});
        return append_slots(datum, datum.number);
      }
      case Datum::Kind::Table:
        for (FunctionId entry : datum.functions) {
          const size_t offset = reserve(8);
          if (entry.valid()) point(offset, Kind::Entry, entry.index);
        }
        return;
      case Datum::Kind::Lazy:
        reserve(sizeof(LazyConstant));
        return point(offsetof(LazyConstant, compute), Kind::Callback, datum.functions[0].index);
      case Datum::Kind::Site:
        append(Site{.line = datum.number, .column = datum.column});
        point(offsetof(Site, file), Kind::Inside, append_text(datum.text));
        return point(offsetof(Site, function), Kind::Inside, append_text(datum.name));
      case Datum::Kind::ForkKind:
        reserve(sizeof(ForkKind));
        point(offsetof(ForkKind, capture), Kind::Callback, datum.functions[0].index);
        point(offsetof(ForkKind, action), Kind::Callback, datum.functions[1].index);
        return set(offsetof(ForkKind, site), datum.contents[0], 8);
      case Datum::Kind::Digits: append_text(datum.text); return;
      case Datum::Kind::Code: return;
    }
  }

 private:
  using Kind = DataLayout::Pointer::Kind;

  char* at(size_t offset) { return reinterpret_cast<char*>(layout_.words.data()) + offset; }
  void point(size_t offset, Kind kind, uint64_t target) {
    layout_.pointers.push_back({offset / 8, kind, target});
  }

  // Appends whole words of zeros, and gives the offset of the first.
  size_t reserve(size_t bytes) {
    const size_t start = layout_.words.size();
    layout_.words.resize(start + (bytes + 7) / 8);
    return start * 8;
  }

  template <class T>
  void append(const T& structure) {
    std::memcpy(at(reserve(sizeof(T))), &structure, sizeof(T));
  }

  size_t append_text(const std::string& text) {
    const size_t offset = reserve(text.size() + 1);
    std::ranges::copy(text, at(offset));
    return offset;
  }

  void set(size_t offset, Operand value, size_t bytes) {
    if (value.kind == Operand::Kind::Datum) return point(offset, Kind::Datum, value.value);
    std::memcpy(at(offset), &value.value, bytes);
  }

  void append_slots(const Datum& datum, size_t repeats) {
    const Packing packing(datum.slots);
    const size_t start = reserve(packing.bytes * repeats);
    for (size_t i = 0; i < datum.contents.size(); ++i) {
      const size_t slot = i % datum.slots.size();
      set(start + i / datum.slots.size() * packing.bytes + packing.offsets[slot], datum.contents[i],
          repr::bytes_of(datum.slots[slot]));
    }
  }

  DataLayout& layout_;
};

}  // namespace

Packing::Packing(const Slots& slots) {
  uint32_t alignment = 1;
  for (Slot slot : slots) {
    const uint32_t width = repr::bytes_of(slot);
    offsets.push_back(round_up(bytes, width));
    bytes = offsets.back() + width;
    alignment = std::max(alignment, width);
    references += repr::is_reference(slot) ? 1 : 0;
  }
  bytes = round_up(std::max(bytes, 1U), alignment);
}

DataLayout::DataLayout(const Datum& datum) { DataWriter(*this).write(datum); }

}  // namespace beans::lir
