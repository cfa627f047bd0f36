// Large values that two ranks both have, so that a message can name one by a number.
//
// The sender holds a reference to each, which keeps it from being updated in place. Once that is the only
// one, the sender says Forget. A message that names the value may be on its way back just then, so the sender
// lets go only when Forgotten has come from every rank that had it.
#pragma once

#include <beans/abi/count.h>

#include <functional>
#include <optional>
#include <set>
#include <unordered_map>

#include "runtime/ranks/message.h"

namespace beans::detail {

// All its values are MT or persistent. Numbers from a message throw Malformed if they are unknown.
class Shelf {
 public:
  explicit Shelf(int ranks) : received_(ranks) {}
  Shelf(const Shelf&) = delete;
  Shelf& operator=(const Shelf&) = delete;
  ~Shelf() { clear(); }

  // What this rank has sent. A value has one number for all ranks.
  uint64_t number_for_sending(Word value);
  void note_sent(Word value, uint64_t number, int to);
  std::optional<uint64_t> find_sent(Word value, int to) const;
  Word sent(uint64_t number) const;
  size_t sent_count() const { return sent_.size(); }
  // Calls `say_forget` for each rank that has a value which the program has let go of.
  void sweep(const std::function<void(int rank, uint64_t number)>& say_forget);
  void note_forgotten(int by, uint64_t number);

  // What it has received.
  void note_received(Word value, uint64_t number, int from);
  std::optional<uint64_t> find_received(Word value, int from) const;
  Word received(uint64_t number, int from) const;
  void forget(uint64_t number, int from);

  // The constants whose values a rank is known to have.
  std::set<uint64_t>& constants_of(int rank) { return received_[rank].constants; }

  void drop_rank(int rank);
  void clear();

 private:
  struct Sent {
    Word value;
    std::set<int> holders;
  };
  struct Received {
    std::unordered_map<uint64_t, Word> values;
    std::unordered_map<Word, uint64_t> numbers;
    std::set<uint64_t> constants;
  };

  std::unordered_map<uint64_t, Sent> sent_;
  std::unordered_map<Word, uint64_t> sent_numbers_;  // but for those that are being forgotten
  uint64_t next_number_ = 0;
  std::vector<Received> received_;  // by rank
};

}  // namespace beans::detail
