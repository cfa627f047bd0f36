// The typed C++ API's mutable cell.
#pragma once

#include <beans/abi/ref.h>
#include <beans/futures.h>

namespace beans {

// Any thread may read and write it, and its copies are the same cell. Readers take no lock. What is stored
// becomes shared. A cycle through one leaks.
template <class T>
class SharedRef : public Handle {
 public:
  SharedRef() = default;
  explicit SharedRef(T value) {
    word_ = ref_new(detail::encode(std::move(value)));
    make_shared();
  }

  T get() const { return detail::decode<T>(ref_get(object())); }
  void set(T value) const { exchange(std::move(value)); }
  T exchange(T value) const {
    Word cell = object();
    return detail::decode<T>(ref_swap(cell, detail::encode(std::move(value))));
  }

  // Calls `change(value)` with a T&, while every other access waits, and gives its result. If no other handle
  // has the value, it is updated in place. If `change` throws, the cell keeps what it has made of it so far.
  template <class Change>
  auto modify(Change change) const {
    struct Taken {
      ~Taken() { ref_put(cell, detail::encode(std::move(value))); }

      Word cell;
      T value;
    } taken{object(), detail::decode<T>(ref_take(object()))};
    return change(taken.value);
  }
};

}  // namespace beans
