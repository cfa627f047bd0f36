// The typed C++ API for tasks and promises.
//
//   beans::Future<long> left = beans::spawn([](beans::Owned<Tree> tree) { return sum(tree); }, node->left());
//   long total = sum(node->right()) + std::move(left).get();
//
// A task's function captures nothing. What it needs follows it as arguments, which are stored where
// marking finds them, and reach the function as its last parameters.
#pragma once

#include <beans/abi/task.h>
#include <beans/handles.h>

#include <exception>
#include <future>

namespace beans {

template <class T>
class Future;

namespace detail {
// A result is one Word: a handle's own, a cell with plain bytes, or an External with an exception.
inline Word encode_exception(std::exception_ptr exception) {
  return alloc_external(new std::exception_ptr(std::move(exception)),
                        [](void* data) { delete static_cast<std::exception_ptr*>(data); });
}

inline bool is_exception(Word result) { return !is_small(result) && result->tag == kExternalTag; }

template <class T>
Word encode(T value) {
  if constexpr (IsHandle<T>) {
    return value.release();
  } else {
    return Fields<T>::create(value);
  }
}

template <class T>
T decode(Word result) {
  auto owner = Handle::adopt<Handle>(result);
  if (is_exception(result)) std::rethrow_exception(*static_cast<std::exception_ptr*>(external_data(result)));
  if constexpr (IsHandle<T>) {
    return Handle::adopt<T>(owner.release());
  } else if constexpr (!std::is_void_v<T>) {
    return Fields<T>::of(result).template at<0>();
  }
}

template <class Compute>
Word encode_outcome(Compute compute) {
  try {
    if constexpr (std::is_void_v<decltype(compute())>) {
      compute();
      return hole();
    } else {
      return encode(compute());
    }
  } catch (...) {
    return encode_exception(std::current_exception());
  }
}

// Callers go on only if these are true, so that the message is the only one.
template <class Function>
constexpr bool demand_no_captures() {
  constexpr bool kIsBare = (std::is_empty_v<Function> && std::is_trivially_copy_constructible_v<Function>) ||
                           std::is_function_v<std::remove_pointer_t<Function>>;
  static_assert(kIsBare, "beans: a task's function must capture nothing; pass what it needs after it");
  return kIsBare;
}

template <class Function, class... Arguments>
constexpr bool demand_call() {
  constexpr bool kFits = std::is_invocable_v<Function&, Arguments...>;
  static_assert(kFits, "beans: the function cannot be called with these values, which it gets as rvalues");
  if constexpr (kFits) {
    using Result = std::invoke_result_t<Function&, Arguments...>;
    return demand_storable<std::conditional_t<std::is_void_v<Result>, char, Result>>();
  }
  return false;
}

// `Input` is the result of the task before it, or void.
template <class Input, class Function, class... Captures>
constexpr bool demand_task() {
  if constexpr (!demand_no_captures<Function>() || !demand_storable<Captures...>()) {
    return false;
  } else if constexpr (std::is_void_v<Input>) {
    return demand_call<Function, Captures...>();
  } else {
    return demand_call<Function, Input, Captures...>();
  }
}

template <class Function, class... Captures>
Word run_action(Word closure) {
  return encode_outcome([&] {
    return Fields<Function, Captures...>::unpack(
        closure, [](Function function, Captures... captures) { return function(std::move(captures)...); });
  });
}

// An exception in the source skips the function and becomes the result.
template <class T, class Function, class... Captures>
Word run_continuation(Word closure, Word input) {
  return encode_outcome([&] {
    return Fields<Function, Captures...>::unpack(closure, [&](Function function, Captures... captures) {
      if constexpr (std::is_void_v<T>) {
        decode<void>(input);
        return function(std::move(captures)...);
      } else {
        return function(decode<T>(input), std::move(captures)...);
      }
    });
  });
}

template <class T, class Function, class... Captures>
Word run_binding(Word closure, Word input) {
  Word inner = run_continuation<T, Function, Captures...>(closure, input);
  if (is_small(inner))
    inner = encode_exception(std::make_exception_ptr(std::future_error(std::future_errc::no_state)));
  return is_exception(inner) ? task_pure(inner) : inner;
}

template <class T, class Function, class... Captures>
struct ContinuationResult : std::invoke_result<Function&, T, Captures...> {};
template <class Function, class... Captures>
struct ContinuationResult<void, Function, Captures...> : std::invoke_result<Function&, Captures...> {};

// Stands for the result of what has been refused, and fits nearly any use, so that no more errors follow.
struct Refused {
  template <class T>
  operator T() const;
  Refused get() const;
};
}  // namespace detail

// A result that is there or will be. A task that has not started when its last Future dies never runs.
template <class T>
class Future : public Handle {
 public:
  using Value = T;

  // Waits, and gives the result or throws the task's exception. From the last handle the result is
  // moved, so that it can be updated in place.
  T get() && { return detail::decode<T>(task_get(take())); }
  T get() const& { return Future(*this).get(); }

  bool is_ready() const { return io_task_state(object()) == kFinishedTask; }

  // The Future of `function(result, captures...)`.
  template <class Function, class... Captures>
  auto map(Function function, Captures... captures) && {
    if constexpr (detail::demand_task<T, Function, Captures...>()) {
      using Result = typename detail::ContinuationResult<T, Function, Captures...>::type;
      Word source = take();
      return adopt<Future<Result>>(
          task_map(Fields<Function, Captures...>::create(function, std::move(captures)...),
                   detail::run_continuation<T, Function, Captures...>, source, to_small(0), false));
    } else {
      return detail::Refused();
    }
  }

  // The same for a function that gives a Future. No task waits for it.
  template <class Function, class... Captures>
  auto bind(Function function, Captures... captures) && {
    if constexpr (detail::demand_task<T, Function, Captures...>()) {
      using Inner = typename detail::ContinuationResult<T, Function, Captures...>::type;
      Word source = take();
      return adopt<Future<typename Inner::Value>>(
          task_bind(Fields<Function, Captures...>::create(function, std::move(captures)...),
                    detail::run_binding<T, Function, Captures...>, source, to_small(0), false));
    } else {
      return detail::Refused();
    }
  }

  template <class Function, class... Captures>
  auto map(Function function, Captures... captures) const& {
    return Future(*this).map(function, std::move(captures)...);
  }

  template <class Function, class... Captures>
  auto bind(Function function, Captures... captures) const& {
    return Future(*this).bind(function, std::move(captures)...);
  }

 private:
  Word take() {
    object();
    return release();
  }
};

// The Future of `function(captures...)`.
template <class Function, class... Captures>
auto spawn(Function function, Captures... captures) {
  if constexpr (detail::demand_task<void, Function, Captures...>()) {
    return Handle::adopt<Future<std::invoke_result_t<Function&, Captures...>>>(
        task_spawn(Fields<Function, Captures...>::create(function, std::move(captures)...),
                   detail::run_action<Function, Captures...>, to_small(0)));
  } else {
    return detail::Refused();
  }
}

// A Future that has its result already.
template <class T>
Future<T> ready(T value) {
  return Handle::adopt<Future<T>>(task_pure(detail::encode(std::move(value))));
}

// The giving end of a Future. Any thread may hold either. The first resolution wins. If the last
// handle dies before there is one, the Future throws std::future_error with broken_promise.
template <class T>
class Promise : public Handle {
 public:
  static Promise create() {
    const std::future_error broken(std::future_errc::broken_promise);
    return share(adopt<Promise>(promise_new(detail::encode_exception(std::make_exception_ptr(broken)))));
  }

  Future<T> future() const { return adopt<Future<T>>(promise_task(object())); }

  void resolve(std::conditional_t<std::is_void_v<T>, Unit, T> value) const {
    settle(detail::encode(std::move(value)));
  }
  template <class Value = T, class = std::enable_if_t<std::is_void_v<Value>>>
  void resolve() const {
    settle(hole());
  }
  void reject(std::exception_ptr exception) const {
    if (!exception) throw std::invalid_argument("beans: a promise is rejected with no exception");
    settle(detail::encode_exception(std::move(exception)));
  }

 private:
  void settle(Word result) const {
    auto owner = adopt<Handle>(result);
    Word promise = object();
    promise_resolve(promise, owner.release());
  }
};

}  // namespace beans
