// libFuzzer's target for what one rank reads from another. It goes behind the checksum.
#include <cstring>

#include "tests/runtime/parcels.h"

// Each byte stands for a word, or announces a whole one, since nearly all words of a parcel are small.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using beans::detail::CellShape;
  beans::detail::Words words;
  for (size_t i = 0; i != size; ++i) {
    uint64_t word = bytes[i];
    if (word == 0xFF && size - i > 8) {
      std::memcpy(&word, bytes + i + 1, 8);
      i += 8;
    } else if (word >= 0xFD && size - i > 4) {
      const CellShape shape{word == 0xFD ? uint64_t{bytes[i + 2]} : beans::kClosureTag, bytes[i + 3],
                            bytes[i + 4]};
      word = shape.operand() << 8U | bytes[i + 1];
      i += 4;
    }
    words.push_back(word);
  }
  beans::support::TwoRanks().take_any(words);
  return 0;
}
