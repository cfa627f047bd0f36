// Writes a parcel. Workers may use the values meanwhile: the caller's references keep them from changing.
#include <algorithm>
#include <cstdlib>
#include <utility>

#include "runtime/heap/layout.h"
#include "runtime/ranks/parcel.h"
#include "runtime/tasks/lazy.h"
#include "runtime/tasks/task.h"
#include "runtime/values/big_number.h"
#include "runtime/values/strings.h"

namespace beans::detail {
namespace {

// A value goes on the shelf if it takes this many words, without its parts that are there already.
constexpr size_t kShelvedWords = 128;
constexpr uint64_t kBeingPacked = 1;  // in the place of a reference to an object, which is even

class Packer {
 public:
  Packer(const Route& route, const Packing& packing, Words& out)
      : route_(route), packing_(packing), out_(out) {}
  Packer(const Packer&) = delete;
  Packer& operator=(const Packer&) = delete;
  ~Packer() {
    for (Word closure : thunk_closures_) dec(closure);
  }

  Packed run(std::span<const Word> roots) {
    try {
      if (packing_.code != nullptr) admit(*packing_.code);
      Words references;
      for (Word root : roots) references.push_back(pack_value(root));
      pack_constants();
      begin_record(Record::End, 0, references.size());
      out_.insert(out_.end(), references.begin(), references.end());
    } catch (const Stay stay) {
      return {stay, cost_of(out_.size(), records_ + frames_.size())};
    }
    for (const auto& [value, number] : shelved_) route_.shelf.note_sent(value, number, route_.peer);
    route_.shelf.constants_of(route_.peer).insert(constants_.begin(), constants_.end());
    return {Stay::No, cost_of(out_.size(), records_), shelved_cost_};
  }

 private:
  // An object whose parts are being packed. Its references lie in `rows` rows of `shape.words` words.
  struct Frame {
    Word object;
    CellShape shape;
    size_t rows;
    Word* first_row;
    Word only = nullptr;  // what a task or a thunk holds, in place of the rows
    bool is_shared = false;
    bool is_pending = false;
    size_t row = 0;
    size_t column = 0;
    size_t first_part = 0;  // in `parts_`
    size_t words = 0;       // of its records so far, and how many those are, without what is on the shelf
    size_t records = 0;
  };

  uint64_t pack_value(Word root) {
    if (is_small(root)) return bits_of(root);
    visit(root);
    while (!frames_.empty()) {
      Word part = next_part(frames_.back());
      part != nullptr ? visit(part) : close_frame();
    }
    const uint64_t reference = parts_.back();
    parts_.pop_back();
    return reference;
  }

  static Word next_part(Frame& frame) {
    if (frame.shape.refs == 0) return nullptr;
    const Word* rows = frame.only != nullptr ? &frame.only : frame.first_row;
    for (; frame.row != frame.rows; ++frame.row, frame.column = 0) {
      while (frame.column != frame.shape.refs) {
        Word part = rows[frame.row * frame.shape.words + frame.column++];
        if (!is_small(part)) return part;
      }
    }
    return nullptr;
  }

  // Adds the object's reference to `parts_`, or else a frame that will.
  void visit(Word object) {
    // One with a single owner cannot be met again.
    const bool is_shared = peek_count(object) != -1;
    if (is_shared) {
      const auto [seen, is_new] = references_.try_emplace(object, kBeingPacked);
      if (!is_new && seen->second == kBeingPacked) throw Stay::Cycle;
      if (is_new && write_by_number(object)) seen->second = next_reference();
      if (seen->second != kBeingPacked) return parts_.push_back(seen->second);
    }
    Frame frame = frame_for(object);
    frame.is_shared = is_shared;
    frame.first_part = parts_.size();
    // A long list would otherwise be walked to its end before the first record is written.
    check_cost(frame.rows * frame.shape.words + 3 * frames_.size(), frames_.size());
    frames_.push_back(frame);
  }

  bool write_by_number(Word object) {
    if (const CatalogueEntry* entry = peek_count(object) == 0 ? route_.numbering.find(object) : nullptr) {
      admit(*entry);
      begin_record(Record::Static, route_.numbering.number_of(*entry));
    } else if (const std::optional<uint64_t> own = route_.shelf.find_sent(object, route_.peer)) {
      begin_record(Record::FromSender, *own);
    } else if (const std::optional<uint64_t> theirs = route_.shelf.find_received(object, route_.peer)) {
      begin_record(Record::FromReceiver, *theirs);
    } else {
      return false;
    }
    return true;
  }

  Frame frame_for(Word object) {
    const auto holder = [&](Word held) { return Frame{object, {0, 1, 1}, 1, nullptr, held}; };
    if (const Stay stay = stay_for(object); stay != Stay::No) throw Stay(stay);
    switch (object->tag) {
      case kStringTag:
      case kBigNumberTag: return {object, {}, 0, nullptr};
      case kTaskTag: return holder(static_cast<Task*>(object)->value);
      case kThunkTag: {
        auto* thunk = static_cast<Thunk*>(object);
        Word closure = share_closure_of(thunk);
        if (closure == nullptr && !is_done(thunk->state)) throw Stay::RunningThunk;
        if (closure == nullptr) return holder(thunk->value);
        Frame frame = holder(thunk_closures_.emplace_back(closure));
        frame.is_pending = true;
        return frame;
      }
      default: break;
    }
    if (is_array(object)) {
      const CellShape element{0, object->refs,
                              static_cast<uint64_t>(object->tag % (kLoggedArrayTag - kArrayTag))};
      return {object, element, as_array(object)->size, array_data<Word>(object)};
    }
    const CellShape shape{object->tag, field_count(object), object_bytes(object) / 8 - 1};
    if (shape.words >= CellShape::kLimit) throw Stay::TooLarge;
    if (object->tag == kClosureTag) admit(listed(fields(object)[0]));
    return {object, shape, 1, fields(object)};
  }

  void close_frame() {
    Frame frame = frames_.back();
    frames_.pop_back();
    const size_t start = out_.size();
    write(frame);
    parts_.resize(frame.first_part);
    parts_.push_back(next_reference());
    if (frame.is_shared) references_[frame.object] = parts_.back();
    frame.words += out_.size() - start;
    ++frame.records;
    if (packing_.shelves && frame.is_shared && frame.words >= kShelvedWords) {
      shelved_.emplace_back(frame.object, route_.shelf.number_for_sending(frame.object));
      begin_record(Record::Shelve, shelved_.back().second);
      shelved_cost_ += cost_of(frame.words, frame.records);
    } else if (!frames_.empty()) {
      frames_.back().words += frame.words;
      frames_.back().records += frame.records;
    }
  }

  void write(const Frame& frame) {
    Word object = frame.object;
    if (object->tag == kStringTag) {
      begin_record(Record::String, 0, as_string(object)->size / 8);
      append_text(out_, view_of(object));
    } else if (object->tag == kBigNumberTag) {
      auto* number = static_cast<BigNumber*>(object);
      begin_record(Record::BigNumber, 0, std::abs(number->signed_size));
      out_.push_back(number->signed_size);
      append_bytes(out_, number->limbs(), std::abs(number->signed_size) * 8);
    } else if (frame.only != nullptr) {
      write_holder(frame);
    } else if (is_array(object)) {
      write_array(frame);
    } else {
      begin_record(Record::Cell, frame.shape.operand());
      const size_t start = out_.size();
      write_rows(frame, frame.shape.words * 8);
      if (object->tag == kClosureTag) out_[start] = route_.numbering.number_of(listed(fields(object)[0]));
    }
  }

  void write_holder(const Frame& frame) {
    if (frame.is_pending) {
      const CatalogueEntry& code =
          listed(reinterpret_cast<const void*>(static_cast<Thunk*>(frame.object)->action));
      admit(code);
      begin_record(Record::PendingThunk, route_.numbering.number_of(code));
    } else {
      begin_record(frame.object->tag == kTaskTag ? Record::Task : Record::Thunk, 0);
    }
    out_.push_back(is_small(frame.only) ? bits_of(frame.only) : parts_.back());
  }

  // The header does not say how wide a scalar is, but the room for each is an upper bound.
  void write_array(const Frame& frame) {
    size_t element_bytes = frame.shape.words * 8;
    if (frame.shape.refs == 0 && frame.rows != 0)
      element_bytes = (object_bytes(frame.object) - sizeof(Array)) / as_array(frame.object)->capacity;
    begin_record(Record::Array, frame.shape.operand(), frame.rows * element_bytes / 8);
    out_.insert(out_.end(), {frame.rows, element_bytes});
    write_rows(frame, frame.rows * element_bytes);
  }

  void write_rows(const Frame& frame, size_t bytes) {
    size_t row = out_.size();
    append_bytes(out_, frame.first_row, bytes);
    for (size_t part = frame.first_part; part != parts_.size(); row += frame.shape.words) {
      for (size_t column = 0; column != frame.shape.refs; ++column) {
        if (out_[row + column] % 2 == 0) out_[row + column] = parts_[part++];
      }
    }
  }

  // Their values may need further ones.
  void pack_constants() {
    size_t packed = 0;
    while (packed != constants_.size()) {
      const uint64_t number = constants_[packed++];
      Constant& constant = route_.numbering.at<LazyConstant*>(number, Listed::Constant)->state;
      if (!is_done(constant.state)) throw Stay::Constant;
      const uint64_t value = pack_value(constant.value);
      begin_record(Record::Constant, number);
      out_.push_back(value);
    }
  }

  const CatalogueEntry& listed(const void* address) const {
    const CatalogueEntry* entry = route_.numbering.find(address);
    if (entry == nullptr) throw Stay::ReachesEffects;  // nothing is known of it
    return *entry;
  }

  void admit(const CatalogueEntry& entry) {
    if (entry.tie != Tie::None) throw stay_for(entry.tie);
    for (const uint64_t number : std::span(entry.constants, entry.constant_count)) {
      if (!route_.shelf.constants_of(route_.peer).contains(number) &&
          std::ranges::count(constants_, number) == 0)
        constants_.push_back(number);
    }
  }

  void check_cost(size_t more_words, size_t more_records) const {
    const size_t words = out_.size() + more_words;
    if (words > Transport::kMostWords || cost_of(words, records_ + more_records) > packing_.most_cost)
      throw Stay::TooLarge;
  }

  void begin_record(Record kind, uint64_t operand, size_t words_to_come = 0) {
    check_cost(words_to_come, 0);
    out_.push_back(operand << 8U | static_cast<uint64_t>(kind));
    ++records_;
  }

  uint64_t next_reference() { return 2 * objects_++; }

  const Route& route_;
  const Packing& packing_;
  Words& out_;
  size_t records_ = 0;
  size_t objects_ = 0;
  std::vector<Frame> frames_;
  Words parts_;  // the references to the packed parts of all frames
  std::unordered_map<Word, uint64_t> references_;
  std::vector<Word> thunk_closures_;
  std::vector<std::pair<Word, uint64_t>> shelved_;
  Time shelved_cost_{};
  Words constants_;
};

}  // namespace

Packed pack(std::span<const Word> roots, const Route& route, const Packing& packing, Words& out) {
  return Packer(route, packing, out).run(roots);
}

}  // namespace beans::detail
