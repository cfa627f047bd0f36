// What tests, stress scenarios and benchmarks of the runtime share: closures made of lambdas, small
// data structures, and a way to run code as a program's `main`.
#pragma once

#include <beans/abi/lazy.h>
#include <beans/abi/ref.h>
#include <beans/beans.h>

#include "runtime/program/runtime.h"

namespace beans::support {

using detail::Promotion;
using detail::Settings;

inline constexpr uint64_t kDedicated = 9;

// Runs `body` on a fiber of the pool, in a runtime of its own.
template <class Body>
void run_as_main(const Settings& settings, Body body) {
  detail::run_root(
      settings, [](void* context) { (*static_cast<Body*>(context))(); }, &body);
}

struct Cons : Fields<uint64_t, Owned<Cons>> {
  uint64_t head() const { return at<0>(); }
  const Owned<Cons>& tail() const { return at<1>(); }
};
using List = Owned<Cons>;

// The numbers from 1 to `length`.
inline List iota(uint64_t length) {
  List list;
  for (uint64_t n = length; n != 0; --n) list = make<Cons>(n, std::move(list));
  return list;
}

inline uint64_t triangle(uint64_t n) { return n * (n + 1) / 2; }

// Counts every cell on the way, which is what makes races on counts visible.
inline uint64_t sum(List list) {
  uint64_t total = 0;
  for (; list; list = list->tail()) total += list->head();
  return total;
}

// Adds `amount` to each element, in place as far as the list is unique.
inline List add_to_each(List list, uint64_t amount) {
  for (List* rest = &list; *rest;) {
    Cons& cell = rest->edit();
    cell.at<0>() += amount;
    rest = &cell.at<1>();
  }
  return list;
}

struct Tree : Fields<Owned<Tree>, uint64_t, Owned<Tree>> {};

inline Owned<Tree> insert(Owned<Tree> tree, uint64_t key) {
  if (!tree) return make<Tree>({}, key, {});
  Tree& node = tree.edit();
  Owned<Tree>& side = key < node.at<1>() ? node.at<0>() : node.at<2>();
  side = insert(std::move(side), key);
  return tree;
}

inline uint64_t fork_fib(uint64_t n) {
  if (n < 2) return n;
  poll();
  Future<uint64_t> left = spawn([](uint64_t smaller) { return fork_fib(smaller); }, n - 1);
  const uint64_t right = fork_fib(n - 2);
  return std::move(left).get() + right;
}

// A task with effects, as IO.asTask makes it.
template <class Function, class... Captures>
auto as_task(uint64_t priority, Function function, Captures... captures) {
  return Handle::adopt<Future<std::invoke_result_t<Function, Captures...>>>(
      io_spawn(Fields<Function, Captures...>::create(function, std::move(captures)...),
               detail::run_action<Function, Captures...>, to_small(priority)));
}

// As IO.mapTask.
template <class T, class Function, class... Captures>
auto map_task(Future<T> source, bool sync, Function function, Captures... captures) {
  using Result = typename detail::ContinuationResult<T, Function, Captures...>::type;
  return Handle::adopt<Future<Result>>(
      io_map_task(Fields<Function, Captures...>::create(function, std::move(captures)...),
                  detail::run_continuation<T, Function, Captures...>, source.release(), to_small(0), sync));
}

// As IO.Ref.
template <class T>
class Ref : public Handle {
 public:
  static Ref create(T value) { return adopt<Ref>(ref_new(detail::encode(std::move(value)))); }

  T get() const { return detail::decode<T>(ref_get(word())); }
  void set(T value) const { ref_set(word(), detail::encode(std::move(value))); }
  T swap(T value) const { return detail::decode<T>(ref_swap(word(), detail::encode(std::move(value)))); }

  template <class Update>
  void modify(Update update) const {
    ref_put(word(), detail::encode<T>(update(detail::decode<T>(ref_take(word())))));
  }
};

// As Thunk.
template <class T>
class Lazy : public Handle {
 public:
  template <class Function, class... Captures>
  static Lazy create(Function function, Captures... captures) {
    return adopt<Lazy>(thunk_new(Fields<Function, Captures...>::create(function, std::move(captures)...),
                                 detail::run_action<Function, Captures...>));
  }

  T get() const { return detail::decode<T>(thunk_get(word())); }
};

inline bool is_st(const Handle& handle) { return detail::peek_count(handle.word()) > 0; }
inline bool is_mt(const Handle& handle) { return detail::peek_count(handle.word()) < 0; }

}  // namespace beans::support
