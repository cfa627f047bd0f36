// A change of a variable that lasts for one block.
#pragma once

#include <utility>

namespace beans {

// Puts a variable's old value back at the end of the block.
template <typename T>
class Restore {
 public:
  explicit Restore(T& place) : place_(place), saved_(place) {}
  Restore(T& place, T value) : place_(place), saved_(std::exchange(place, std::move(value))) {}
  Restore(const Restore&) = delete;
  Restore& operator=(const Restore&) = delete;
  ~Restore() { place_ = std::move(saved_); }

 private:
  T& place_;
  T saved_;
};

}  // namespace beans
