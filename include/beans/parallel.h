// Operations on whole vectors, on all workers. They need a Runtime.
//
// As for a task, a function captures nothing: what it needs follows it, and reaches it as its last
// parameters, here as constant references. If one throws, the others end first, and then the exception is
// thrown again.
#pragma once

#include <beans/futures.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

namespace beans {
namespace detail {

// The blocks depend on the size alone, so that a sum of floats is the same for any number of workers.
struct Blocks {
  explicit Blocks(size_t size) : size(size), count(std::min<size_t>(size, 256)) {}
  size_t start(size_t block) const { return size / count * block + std::min(block, size % count); }

  size_t size;
  size_t count;
};

template <class Body>
void in_parallel(size_t first, size_t end, const Body* body) {
  if (end - first <= 1) return end == first ? void() : (*body)(first);
  const size_t middle = first + (end - first) / 2;
  Future<void> later = spawn(in_parallel<Body>, middle, end, body);
  poll();
  std::exception_ptr failure;
  try {
    in_parallel(first, middle, body);
  } catch (...) {
    failure = std::current_exception();
  }
  try {
    std::move(later).get();
  } catch (...) {
    if (!failure) throw;
  }
  if (failure) std::rethrow_exception(failure);
}

// Calls `body(block, start, end)` for each.
template <class Body>
void for_blocks(Blocks blocks, Body body) {
  const auto one = [&](size_t block) { body(block, blocks.start(block), blocks.start(block + 1)); };
  in_parallel(0, blocks.count, &one);
}

template <class... Ts>
void share_all(const Ts&... values) {
  [[maybe_unused]] const auto share_one = [](const auto& value) {
    if constexpr (IsHandle<std::decay_t<decltype(value)>>) mark_mt(value.word());
  };
  (share_one(values), ...);
}

// A vector whose elements several tasks store, each its own.
template <class T>
class Filling {
 public:
  explicit Filling(size_t size)
      : vector_(Handle::adopt<Vector<T>>(
            alloc_array(size, layout_of<std::conditional_t<IsHandle<T>, Word, T>>()))),
        elements_(array_data<T>(vector_.word())) {
    if constexpr (IsHandle<T>) std::uninitialized_default_construct_n(elements_, size);
    as_array(vector_.word())->size = size;
  }

  void store(size_t index, T value) const {
    share_all(value);
    new (elements_ + index) T(std::move(value));
  }
  Vector<T> finish() { return std::move(vector_); }

 private:
  Vector<T> vector_;
  T* elements_;
};

template <class Function, class... Captures>
constexpr bool demand_operation() {
  return demand_no_captures<Function>() && demand_storable<Captures...>();
}

// The total of each block.
template <class T, class Combine, class... Captures>
Vector<T> block_totals(const Vector<T>& values, Combine combine, const Captures&... captures) {
  share_all(values, captures...);
  Filling<T> totals(Blocks(values.size()).count);
  for_blocks(Blocks(values.size()), [&, elements = values.begin()](size_t block, size_t start, size_t end) {
    T total = elements[start];
    for (size_t i = start + 1; i != end; ++i) total = combine(std::move(total), elements[i], captures...);
    totals.store(block, std::move(total));
  });
  return totals.finish();
}

}  // namespace detail

namespace parallel {

// Element i is `function(i, captures...)`.
template <class Function, class... Captures>
auto tabulate(size_t size, Function function, const Captures&... captures) {
  detail::demand_operation<Function, Captures...>();
  detail::share_all(captures...);
  detail::Filling<std::decay_t<decltype(function(size, captures...))>> result(size);
  detail::for_blocks(detail::Blocks(size), [&](size_t /*block*/, size_t start, size_t end) {
    for (size_t i = start; i != end; ++i) result.store(i, function(i, captures...));
  });
  return result.finish();
}

template <class T, class Function, class... Captures>
auto map(const Vector<T>& values, Function function, const Captures&... captures) {
  detail::demand_operation<Function, Captures...>();
  const auto element = [](size_t i, const Vector<T>& all, Function each, const Captures&... rest) {
    return each(all.begin()[i], rest...);
  };
  return tabulate(values.size(), element, values, function, captures...);
}

// `combine` must be associative.
template <class T, class Combine, class... Captures>
T reduce(const Vector<T>& values, typename Vector<T>::value_type first, Combine combine,
         const Captures&... captures) {
  detail::demand_operation<Combine, Captures...>();
  for (const T& total : detail::block_totals(values, combine, captures...))
    first = combine(std::move(first), total, captures...);
  return first;
}

// Element i combines `first` with all elements up to i, that one included.
template <class T, class Combine, class... Captures>
Vector<T> scan(const Vector<T>& values, typename Vector<T>::value_type first, Combine combine,
               const Captures&... captures) {
  detail::demand_operation<Combine, Captures...>();
  Vector<T> before{std::move(first)};
  for (const T& total : detail::block_totals(values, combine, captures...))
    before.push_back(combine(before[before.size() - 1], total, captures...));
  detail::share_all(before);
  detail::Filling<T> result(values.size());
  detail::for_blocks(detail::Blocks(values.size()),
                     [&, elements = values.begin()](size_t block, size_t start, size_t end) {
                       T total = before[block];
                       for (size_t i = start; i != end; ++i)
                         result.store(i, total = combine(std::move(total), elements[i], captures...));
                     });
  return result.finish();
}

// Keeps their order.
template <class T, class Predicate, class... Captures>
Vector<T> filter(const Vector<T>& values, Predicate keeps, const Captures&... captures) {
  detail::demand_operation<Predicate, Captures...>();
  detail::share_all(values, captures...);
  const detail::Blocks blocks(values.size());
  const T* elements = values.begin();
  std::vector<char> is_kept(blocks.size);
  std::vector<size_t> starts(blocks.count + 1);
  detail::for_blocks(blocks, [&](size_t block, size_t start, size_t end) {
    for (size_t i = start; i != end; ++i) is_kept[i] = keeps(elements[i], captures...) ? 1 : 0;
    starts[block + 1] = std::count(is_kept.data() + start, is_kept.data() + end, 1);
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  detail::Filling<T> result(starts.back());
  detail::for_blocks(blocks, [&](size_t block, size_t start, size_t end) {
    for (size_t i = start, next = starts[block]; i != end; ++i) {
      if (is_kept[i] != 0) result.store(next++, elements[i]);
    }
  });
  return result.finish();
}

// Stable. Blocks are sorted, and then merged in pairs.
template <class T, class Less = std::less<>, class... Captures>
Vector<T> sort(const Vector<T>& values, Less less = {}, const Captures&... captures) {
  detail::demand_operation<Less, Captures...>();
  detail::share_all(captures...);
  Vector<T> sorted = map(values, [](const T& value) { return value; });
  T* elements = array_data<T>(sorted.word());
  const auto comes_first = [&](const T& a, const T& b) { return less(a, b, captures...); };
  const detail::Blocks blocks(values.size());
  detail::for_blocks(blocks, [&](size_t /*block*/, size_t start, size_t end) {
    std::stable_sort(elements + start, elements + end, comes_first);
  });
  for (size_t width = 1; width < blocks.count; width *= 2) {
    const auto place = [&](size_t run) {
      return elements + blocks.start(std::min(run * width, blocks.count));
    };
    const auto merge = [&](size_t pair) {
      std::inplace_merge(place(2 * pair), place(2 * pair + 1), place(2 * pair + 2), comes_first);
    };
    detail::in_parallel(0, (blocks.count + 2 * width - 1) / (2 * width), &merge);
  }
  return sorted;
}

}  // namespace parallel
}  // namespace beans
