// Values that go from one rank to another.
#include <cstring>
#include <random>

#include "runtime/heap/layout.h"
#include "runtime/values/big_number.h"
#include "runtime/values/strings.h"
#include "tests/runtime/fixture.h"
#include "tests/runtime/parcels.h"

namespace beans::support {
namespace {

using detail::Malformed;
using detail::Stay;
using detail::Words;

Word cell_of(uint16_t tag, const std::vector<Word>& parts, const Words& scalars = {}) {
  Word cell = alloc_object(tag, 8 * (1 + parts.size() + scalars.size()), parts.size());
  std::ranges::copy(parts, fields(cell));
  std::ranges::transform(scalars, fields(cell) + parts.size(), from_bits);
  return cell;
}

Word another(Word value) {
  inc(value);
  return value;
}

// Values of every kind, in which later objects share earlier ones.
class RandomValues {
 public:
  RandomValues(uint64_t seed, TwoRanks& ranks) : random_(seed), ranks_(ranks) {}

  Word make() {
    for (size_t left = 1 + below(60); left != 0; --left) made_.push_back(object());
    return cell_of(0, made_);
  }

 private:
  size_t below(size_t bound) { return random_() % bound; }
  size_t length() { return below(8) == 0 ? below(400) : below(5); }

  // A number may look like the table of a closure.
  Word part() {
    if (made_.empty() || below(3) == 0)
      return below(4) == 0 ? ranks_.table(TwoRanks::kTable) : to_small(random_());
    return another(made_[below(made_.size())]);
  }

  std::vector<Word> parts(size_t count) {
    std::vector<Word> all(count);
    std::ranges::generate(all, [&] { return part(); });
    return all;
  }

  Words scalars(size_t count) {
    Words all(count);
    std::ranges::generate(all, [&] { return random_() | 2U; });
    return all;
  }

  Word array(ElementLayout layout) {
    const size_t size = length();
    Word array = alloc_array(size + below(3), layout);
    as_array(array)->size = size;
    std::generate_n(array_data<uint8_t>(array), size * layout.bytes, [&] { return random_(); });
    for (size_t i = 0; i != size && layout.refs != 0; ++i)
      std::ranges::copy(parts(layout.refs), array_data<Word>(array) + i * layout.bytes / 8);
    widths[array] = layout.bytes;
    return array;
  }

  Word object() {
    switch (below(10)) {
      case 0: return cell_of(below(kClosureTag), parts(length()), scalars(1 + below(3)));
      case 1: return cell_of(kClosureTag, {ranks_.table(TwoRanks::kTable), part()}, scalars(below(2)));
      case 2: return array({static_cast<uint32_t>(1 + below(20)), 0});
      case 3: return array({static_cast<uint32_t>(8 * (2 + below(2))), static_cast<uint32_t>(1 + below(2))});
      case 4: return make_string(std::string(length(), 'x') + (below(2) == 0 ? "λ→𝔸" : std::string(1, '\0')));
      case 5: {
        const Words limbs = scalars(1 + length());
        return detail::copy_big_number(limbs.data(), limbs.size(), below(2) == 0);
      }
      case 6: return task_pure(part());
      case 7: return thunk_pure(part());
      case 8: return thunk_new(part(), TwoRanks::identity);
      default: return &ranks_.literal;
    }
  }

  std::mt19937_64 random_;
  TwoRanks& ranks_;
  std::vector<Word> made_;

 public:
  std::map<Word, size_t> widths;  // of the elements of its arrays, which a header does not tell
};

// Whether two values have the same contents, and share the same parts.
class Comparison {
 public:
  explicit Comparison(const std::map<Word, size_t>& widths) : widths_(widths) {}

  bool same(Word original, Word copy) {
    if (is_small(original) || is_small(copy) || original->count == 0) return original == copy;
    if (const auto [seen, is_new] = copies_.try_emplace(original, copy); !is_new) return seen->second == copy;
    if (original == copy || copy->count >= 0 || !originals_.insert(copy).second) return false;
    if (detail::is_array(original)) return same_arrays(original, copy);
    if (original->tag != copy->tag) return false;
    if (original->tag == kStringTag)
      return view_of(original) == view_of(copy) && as_string(original)->length == as_string(copy)->length;
    if (original->tag == kTaskTag)
      return same(static_cast<Task*>(original)->value, static_cast<Task*>(copy)->value);
    if (original->tag == kThunkTag) {
      const auto *one = static_cast<Thunk*>(original), *other = static_cast<Thunk*>(copy);
      return one->state == other->state && one->action == other->action && same(one->value, other->value);
    }
    return detail::object_bytes(original) == detail::object_bytes(copy) &&
           detail::field_count(original) == detail::field_count(copy) &&
           same_rows(fields(original), fields(copy), detail::field_count(copy),
                     detail::object_bytes(copy) - 8);
  }

 private:
  bool same_rows(const void* one, const void* other, size_t refs, size_t bytes) {
    for (size_t i = 0; i != refs; ++i) {
      if (!same(static_cast<const Word*>(one)[i], static_cast<const Word*>(other)[i])) return false;
    }
    return std::memcmp(static_cast<const char*>(one) + 8 * refs, static_cast<const char*>(other) + 8 * refs,
                       bytes - 8 * refs) == 0;
  }

  bool same_arrays(Word original, Word copy) {
    const size_t width = widths_.at(original);
    if (as_array(original)->size != as_array(copy)->size || original->refs != copy->refs ||
        original->tag % 256 != copy->tag % 256)
      return false;
    for (size_t i = 0; i != as_array(copy)->size; ++i) {
      if (!same_rows(array_data<char>(original) + i * width, array_data<char>(copy) + i * width, copy->refs,
                     width))
        return false;
    }
    return true;
  }

  const std::map<Word, size_t>& widths_;
  std::map<Word, Word> copies_;
  std::set<Word> originals_;
};

class Parcels : public Counted {
 protected:
  // Consumes it.
  Stay stay_of(Word value) {
    Words words;
    const Stay stay = ranks_.pack(value, words).stay;
    dec(value);
    return stay;
  }

  TwoRanks ranks_;
};

TEST_F(Parcels, RandomValuesComeBackTheSameWithTheirSharing) {
  for (uint64_t seed = 1; seed <= 2000; ++seed) {
    TwoRanks ranks;
    RandomValues values(seed, ranks);
    Word original = values.make();
    Words words;
    ASSERT_EQ(ranks.pack(original, words, {.shelves = seed % 2 == 0}).stay, Stay::No) << seed;
    Word copy = ranks.unpack(words);
    ASSERT_TRUE(Comparison(values.widths).same(original, copy)) << seed;
    dec(original);
    dec(copy);
  }
}

TEST_F(Parcels, DamagedOnesGiveAnErrorOrASoundValue) {
  std::mt19937_64 random(1);
  size_t refused = 0;
  for (uint64_t seed = 1; seed <= 300; ++seed) {
    TwoRanks sender;
    Word original = RandomValues(seed, sender).make();
    Words whole;
    sender.pack(original, whole, {.shelves = true});
    dec(original);
    ASSERT_FALSE(TwoRanks().take_any({whole.begin(), whole.begin() + random() % whole.size()})) << seed;
    for (int trial = 0; trial != 30; ++trial) {
      Words words = whole;
      for (size_t left = 1 + random() % 3; left != 0; --left)
        words[random() % words.size()] ^= uint64_t{1} << (random() % 64);
      refused += TwoRanks().take_any(words) ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 1000U);
}

TEST_F(Parcels, TheSealShowsAnyChange) {
  Words message{3, 1, 4, 1, 5};
  detail::seal(message);
  EXPECT_EQ(detail::unseal(message).size(), 5U);
  for (size_t size = 0; size != message.size(); ++size)
    EXPECT_THROW(detail::unseal({message.begin(), message.begin() + size}), Malformed);
  for (size_t bit = 0; bit != 64 * message.size(); ++bit) {
    Words damaged = message;
    damaged[bit / 64] ^= uint64_t{1} << (bit % 64);
    EXPECT_THROW(detail::unseal(damaged), Malformed);
  }
}

TEST_F(Parcels, DepthTakesNoStack) {
  constexpr uint64_t kLength = 1000000;
  const List list = iota(kLength);
  Words words;
  ASSERT_EQ(ranks_.pack(list.word(), words).stay, Stay::No);
  EXPECT_EQ(sum(Handle::adopt<List>(ranks_.unpack(words))), triangle(kLength));
}

TEST_F(Parcels, ALargeValueTravelsOnceAndIsForgottenWithItsLastOwner) {
  Word large = iota(10000).release();
  std::vector<Word> copies;
  for (const size_t most_words : {40000, 200}) {
    Word closure = cell_of(0, {another(large)});
    Words words;
    ranks_.pack(closure, words, {.shelves = true});
    EXPECT_LT(words.size(), most_words);
    copies.push_back(ranks_.unpack(words));
    dec(closure);
  }
  EXPECT_EQ(fields(copies[0])[0], fields(copies[1])[0]);

  Words back;
  ranks_.pack(fields(copies[0])[0], back, {}, true);
  Word returned = ranks_.unpack(back, true);
  EXPECT_EQ(returned, large);
  dec(returned);

  std::vector<uint64_t> forgotten;
  const auto sweep = [&] {
    ranks_.shelves[0].sweep([&](int /*rank*/, uint64_t number) { forgotten.push_back(number); });
  };
  sweep();
  EXPECT_THAT(forgotten, testing::IsEmpty());
  dec(large);
  sweep();
  ASSERT_EQ(forgotten.size(), 1U);
  for (Word copy : copies) dec(copy);
  restart_counts();
  ranks_.shelves[1].forget(forgotten[0], 0);
  ranks_.shelves[0].note_forgotten(1, forgotten[0]);
  EXPECT_EQ(counted(Event::Free), 20000U);
}

TEST_F(Parcels, WhatBelongsToOneProcessStays) {
  EXPECT_EQ(stay_of(cell_of(1, {ref_new(hole())})), Stay::Reference);
  EXPECT_EQ(stay_of(alloc_external(nullptr, [](void* /*data*/) {})), Stay::Handle);
  EXPECT_EQ(stay_of(cell_of(kClosureTag, {ranks_.table(TwoRanks::kTableWithEffects)})), Stay::ReachesEffects);
  Word promise = promise_new(hole());
  EXPECT_EQ(stay_of(promise_task(promise)), Stay::UnfinishedTask);
  EXPECT_EQ(stay_of(promise), Stay::Promise);
}

TEST_F(Parcels, ACycleStays) {
  Word cell = cell_of(1, {hole()});
  Word task = task_pure(another(cell));
  fields(cell)[0] = task;
  EXPECT_EQ(stay_of(another(cell)), Stay::Cycle);
  dec(std::exchange(fields(cell)[0], hole()));
  dec(cell);
}

TEST_F(Parcels, AConstantWithEffectsGoesWithTheCodeThatReadsIt) {
  Word closure = cell_of(kClosureTag, {ranks_.table(TwoRanks::kTableWithConstant)});
  Words words;
  ASSERT_EQ(ranks_.pack(closure, words).stay, Stay::No);
  TwoRanks other;
  other.constant.state = {};
  Words not_yet;
  Word at_other = cell_of(kClosureTag, {other.table(TwoRanks::kTableWithConstant)});
  EXPECT_EQ(other.pack(at_other, not_yet).stay, Stay::Constant);
  dec(other.unpack(words));
  EXPECT_EQ(force(other.constant.state, nullptr), to_small(5));
  dec(closure);
  dec(at_other);
}

TEST_F(Parcels, PackingStopsAtItsLimitAndShelvesNothing) {
  const List list = iota(100000);
  const List second_owner = list;  // NOLINT(performance-unnecessary-copy-initialization)
  Words words;
  const detail::Packed packed =
      ranks_.pack(list.word(), words, {.most_cost = detail::cost_of(1000, 0), .shelves = true});
  EXPECT_EQ(packed.stay, Stay::TooLarge);
  EXPECT_LT(words.size(), 1000U);
  EXPECT_EQ(ranks_.shelves[0].sent_count(), 0U);
}

}  // namespace
}  // namespace beans::support
