// The messages between ranks. Each is a row of words: its kind, what the kind lists here, and a checksum.
#pragma once

#include <beans/abi/transport.h>

#include <span>
#include <stdexcept>
#include <string_view>

namespace beans::detail {

using Words = Transport::Words;

enum class Message : uint8_t {
  Hello,  // to rank 0: the digest of the executable
  Start,  // from rank 0

  Ask,       // how many workers are idle. It stands until a task answers it
  Withdraw,  // that request
  Task,      // the loan's number, the step, the code, the site, and a parcel of closure and source
  Arrived,   // the number of a loan whose parcel is large
  Cancel,    // the number of a loan whose result nobody wants
  Result,    // the loan's number, the nanoseconds that it took, and a parcel
  Refusal,   // the same two, and why the result cannot come: a Stay

  Forget,     // the number of a value on the shelf
  Forgotten,  // the same, in reply

  Report,    // to rank 0: whether it is a panic, and its text
  Evaluate,  // to rank 0: a constant that has something to report
  Failed,    // the sender has met a fatal error, and only waits for the end

  End,       // from rank 0: whether the program has ended with nothing running
  Farewell,  // to rank 0: the sender's Tally, and the reasons for which its tasks stayed
  Leave,     // from rank 0: no message is under way any more
};

// A parcel of so many words may take longer to arrive than its task takes to run.
inline constexpr size_t kLargeParcelWords = 8192;

struct Malformed : std::runtime_error {
  using runtime_error::runtime_error;
};

inline Words begin_message(Message kind) { return {static_cast<uint64_t>(kind)}; }
constexpr size_t words_to_hold(size_t bytes) { return bytes / 8 + (bytes % 8 != 0 ? 1 : 0); }
// Padded with zeros.
void append_bytes(Words& words, const void* start, size_t bytes);
void append_text(Words& words, std::string_view text);

// Adds the checksum, and takes it off again. It is against damage, and not against malice.
void seal(Words& message);
std::span<const uint64_t> unseal(const Words& message);

// Throws Malformed, and never reads past the end.
class Reader {
 public:
  explicit Reader(std::span<const uint64_t> words) : rest_(words) {}

  size_t words_left() const { return rest_.size(); }
  std::span<const uint64_t> words(size_t count) {
    if (count > rest_.size()) throw Malformed("it is cut short");
    const std::span<const uint64_t> taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }
  uint64_t word() { return words(1)[0]; }
  std::string_view text();

  template <class Enum>
  Enum choice(Enum last) {
    const uint64_t number = word();
    if (number > static_cast<uint64_t>(last)) throw Malformed("it has an unknown kind");
    return static_cast<Enum>(number);
  }

 private:
  std::span<const uint64_t> rest_;
};

}  // namespace beans::detail
