// What generated code needs to call C, and to be called from it.
#pragma once

#include <beans/abi/array.h>
#include <beans/abi/task.h>
#include <beans/abi/values.h>
#include <beans/program.h>

namespace beans {

// Of one C function with effects. It runs where it may block, until it has shown that it does not.
struct CallRecord {
  uint32_t quick_calls = 0;  // in a row. Any thread may change it, and it is only a hint, so relaxed
};

namespace detail {
void call_foreign(CallRecord& record, void (*call)(void* context), void* context) noexcept;
// Frees an IO result of <lean/lean.h>, and gives the bits of its value, or raises its error.
uint64_t open_outcome(void* outcome) noexcept;

template <class Result>
struct Returned {
  template <class Call>
  void take_from(Call& call) {
    value = call();
  }
  Result get() const { return value; }

  Result value{};
};

template <>
struct Returned<void> {
  template <class Call>
  void take_from(Call& call) {
    call();
  }
  void get() const {}
};

// Has `run` make the call, and gives its result.
template <class Run, class Call>
BEANS_INLINE auto call_by(Run run, Call call) {
  Returned<decltype(call())> returned;
  auto body = [&] { returned.take_from(call); };
  run([](void* context) { (*static_cast<decltype(body)*>(context))(); }, &body);
  return returned.get();
}
}  // namespace detail

template <auto Function, class... Arguments>
auto call_that_may_block(Arguments... arguments) {
  static CallRecord record;
  return detail::call_by(
      [](void (*body)(void*), void* context) { detail::call_foreign(record, body, context); },
      [=] { return Function(arguments...); });
}

template <class T>
BEANS_INLINE T open_outcome(void* outcome) {
  const uint64_t bits = detail::open_outcome(outcome);
  if constexpr (!__is_same(T, void)) {
    T value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
  }
}

// A program that C calls. In an executable it has started already.
struct Library {
  uint32_t (*entry)(Word arguments);
  Observation (*observation)();
  bool keeps_tasks_apart;
  bool has_started;  // release and acquire: the runtime, and what the entry has computed
};

namespace detail {
// Runs `body` as a task on the calling thread. Gives the error that it has raised, from malloc, or null.
char* call_from_c(Library& library, void (*body)(void* context), void* context) noexcept;
Word array_from_c(const void* elements, size_t size, ElementLayout layout) noexcept;
void* array_to_c(Word array, size_t* size, ElementLayout layout) noexcept;
}  // namespace detail

template <class Call>
BEANS_INLINE auto call_export(Library& library, Call call) {
  return detail::call_by(
      [&](void (*body)(void*), void* context) { detail::call_from_c(library, body, context); }, call);
}

template <class Call>
BEANS_INLINE char* call_failing_export(Library& library, Call call) {
  return detail::call_from_c(
      library, [](void* context) { (*static_cast<Call*>(context))(); }, &call);
}

template <class T, class Call>
BEANS_INLINE char* call_failing_export(Library& library, T* given, Call call) {
  return call_failing_export(library, [&] {
    const T result = call();
    if (given != nullptr && !error_is_raised()) {
      *given = result;
    } else if constexpr (requires { *result; }) {
      __builtin_free(result);
    }
  });
}

// These copy. Those that give a value to C consume it, and their memory is from malloc.
BEANS_INLINE Word string_from_c(const char* bytes, size_t size) {
  return make_string(size != 0 ? bytes : "", size);
}
char* string_to_c(Word string, size_t* size) noexcept;
Word bools_from_c(const uint8_t* elements, size_t size) noexcept;

template <class T>
BEANS_INLINE Word array_from_c(const T* elements, size_t size) {
  return detail::array_from_c(elements, size, layout_of<T>());
}

template <class T>
BEANS_INLINE T* array_to_c(Word array, size_t* size) {
  return static_cast<T*>(detail::array_to_c(array, size, layout_of<T>()));
}

}  // namespace beans
