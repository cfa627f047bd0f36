// Reads a parcel. Each record is checked before its object is made, so whatever the words are, the heap stays
// sound: every object is whole, and every reference leads to one.
#include <algorithm>
#include <cstring>

#include "runtime/heap/layout.h"
#include "runtime/ranks/parcel.h"
#include "runtime/tasks/lazy.h"
#include "runtime/values/big_number.h"
#include "runtime/values/strings.h"

namespace beans::detail {
namespace {

void require(bool is_sound) {
  if (!is_sound) throw Malformed("it describes no value");
}

class Unpacker {
 public:
  Unpacker(Reader& reader, const Route& route) : reader_(reader), route_(route) {}
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  // Parents go first, so that nothing that has failed is freed in one deep walk.
  ~Unpacker() { std::for_each(objects_.rbegin(), objects_.rend(), dec_object); }

  std::vector<Word> run(size_t root_count) {
    while (read_record()) {
    }
    const std::span<const uint64_t> references = reader_.words(root_count);
    for (const uint64_t reference : references) check(reference);
    std::vector<Word> roots;
    for (const uint64_t reference : references) roots.push_back(share(reference));
    return roots;
  }

 private:
  bool read_record() {
    const uint64_t head = reader_.word();
    const uint64_t operand = head >> 8U;
    const auto kind = static_cast<Record>(head & 0xFFU);
    if (kind == Record::Shelve) {
      require(!objects_.empty());
      mark_mt(objects_.back());
      route_.shelf.note_received(objects_.back(), operand, route_.peer);
    } else if (kind == Record::Constant) {
      Constant& constant = route_.numbering.at<LazyConstant*>(operand, Listed::Constant)->state;
      provide_constant(constant, borrow(reader_.word()));
      route_.shelf.constants_of(route_.peer).insert(operand);
    } else if (kind != Record::End) {
      objects_.push_back(read_object(kind, operand));
    }
    return kind != Record::End;
  }

  Word read_object(Record kind, uint64_t operand) {
    switch (kind) {
      case Record::Cell: return read_cell(CellShape::of(operand));
      case Record::Array: return read_array(CellShape::of(operand));
      case Record::String: return make_string(reader_.text());
      case Record::BigNumber: return read_big_number();
      case Record::Task: return task_pure(share(reader_.word()));
      case Record::Thunk: return thunk_pure(share(reader_.word()));
      case Record::PendingThunk: {
        const auto action = route_.numbering.at<Action>(operand, Listed::Code);
        return thunk_new(share(reader_.word()), action);
      }
      case Record::Static: return route_.numbering.at<Word>(operand, Listed::Value);
      case Record::FromSender: return counted(route_.shelf.received(operand, route_.peer));
      case Record::FromReceiver: return counted(route_.shelf.sent(operand));
      default: throw Malformed("it has an unknown record");
    }
  }

  Word read_cell(CellShape shape) {
    const bool is_closure = shape.tag == kClosureTag;
    require(shape.tag <= kClosureTag && shape.words != 0 && shape.refs <= shape.words &&
            (!is_closure || shape.refs != 0));
    const std::span<const uint64_t> words = reader_.words(shape.words);
    Word table = is_closure ? route_.numbering.at<Word>(words[0], Listed::Table) : nullptr;
    const size_t first = is_closure ? 1 : 0;
    for (size_t i = first; i != shape.refs; ++i) check(words[i]);
    Word cell = alloc_object(shape.tag, sizeof(Object) + words.size_bytes(), shape.refs);
    std::memcpy(fields(cell), words.data(), words.size_bytes());
    if (is_closure) fields(cell)[0] = table;
    for (size_t i = first; i != shape.refs; ++i) fields(cell)[i] = counted(borrow(words[i]));
    return cell;
  }

  Word read_array(CellShape element) {
    const size_t size = reader_.word();
    const size_t element_bytes = reader_.word();
    size_t bytes = 0;
    require(!__builtin_mul_overflow(size, element_bytes, &bytes) && element.words < kManyRefs &&
            element.refs <= element.words);
    require(element.refs == 0 ? element.words == 0 && (size == 0 || element_bytes != 0)
                              : element_bytes == element.words * 8);
    const std::span<const uint64_t> words = reader_.words(words_to_hold(bytes));
    const auto for_each_reference = [&](auto visit) {
      for (size_t row = 0; element.refs != 0 && row != words.size(); row += element.words) {
        for (size_t i = row; i != row + element.refs; ++i) {
          if (words[i] % 2 == 0) visit(i);
        }
      }
    };
    for_each_reference([&](size_t i) { check(words[i]); });
    Word array = alloc_object(kArrayTag + element.words, sizeof(Array) + bytes, element.refs);
    as_array(array)->size = as_array(array)->capacity = size;
    std::memcpy(array_data<char>(array), words.data(), bytes);
    for_each_reference([&](size_t i) { array_data<Word>(array)[i] = counted(borrow(words[i])); });
    return array;
  }

  Word read_big_number() {
    const uint64_t signed_size = reader_.word();
    const bool is_negative = static_cast<int64_t>(signed_size) < 0;
    const std::span<const uint64_t> limbs = reader_.words(is_negative ? 0 - signed_size : signed_size);
    require(!limbs.empty() && limbs.back() != 0);
    return copy_big_number(limbs.data(), limbs.size(), is_negative);
  }

  void check(uint64_t reference) const { require(reference % 2 == 1 || reference / 2 < objects_.size()); }

  Word borrow(uint64_t reference) const {
    check(reference);
    return reference % 2 == 1 ? from_bits(reference) : objects_[reference / 2];
  }

  static Word counted(Word value) {
    inc(value);
    return value;
  }

  Word share(uint64_t reference) const { return counted(borrow(reference)); }

  Reader& reader_;
  const Route& route_;
  std::vector<Word> objects_;  // owned
};

}  // namespace

std::vector<Word> unpack(Reader& reader, size_t root_count, const Route& route) {
  std::vector<Word> roots = Unpacker(reader, route).run(root_count);
  for (Word root : roots) mark_mt(root);
  return roots;
}

}  // namespace beans::detail
