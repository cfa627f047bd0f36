// A program as a library: its start at the first call, and the values that C gives and gets.
#include <beans/abi/border.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "runtime/base/exit.h"
#include "runtime/heap/observed.h"
#include "runtime/program/runtime.h"
#include "runtime/scheduler/callers.h"
#include "runtime/values/strings.h"

namespace beans {
namespace {

// It lasts until the process ends, and takes over no signal, stream or allocator.
void start_library(Library& library) {
  if constexpr (kObserved) observed::start(library.observation());
  if (library.keeps_tasks_apart) keep_tasks_apart();
  detail::Settings settings = detail::settings_from_environment();
  settings.allows_stand_ins = true;
  detail::start_runtime(settings);
  std::atexit([] {
    // Only an observed build waits for its tasks, since it must to see what has leaked.
    if constexpr (kObserved) detail::stop_runtime();
    detail::flush_everything();
    if constexpr (kObserved) observed::finish(true);
  });
  detail::run_for_caller({[](void* started) {
                            static_cast<Library*>(started)->entry(alloc_array(0, layout_of<Word>()));
                            detail::publish_private_tasks();
                          },
                          &library});
  __atomic_store_n(&library.has_started, true, __ATOMIC_RELEASE);  // pairs with the acquire in call_from_c
}

// With a zero byte after it, so it is never null.
char* copy_for_c(const void* start, size_t bytes) {
  auto* copy = static_cast<char*>(std::malloc(bytes + 1));
  if (copy == nullptr) out_of_memory();
  std::memcpy(copy, start, bytes);
  copy[bytes] = '\0';
  return copy;
}

}  // namespace

char* detail::call_from_c(Library& library, void (*body)(void*), void* context) noexcept {
  // Acquire: pairs with the release in start_library. An initializer may call C, and that an export. Such a
  // call comes on a strand, and must not wait for the start that it is part of.
  if (BEANS_UNLIKELY(!__atomic_load_n(&library.has_started, __ATOMIC_ACQUIRE)) &&
      running_strand() == nullptr) {
    static std::once_flag once;
    std::call_once(once, start_library, library);
  }
  return call_by(
      [](void (*whole)(void*), void* call) {
        run_for_caller({whole, call});
      },
      [=] {
        body(context);
        if (has_private_tasks()) publish_private_tasks();
        return error_is_raised() ? string_to_c(error_take(), nullptr) : nullptr;
      });
}

Word detail::array_from_c(const void* elements, size_t size, ElementLayout layout) noexcept {
  Word array = alloc_array(size, layout);
  if (size != 0) std::memcpy(array_data<char>(array), elements, size * layout.bytes);
  as_array(array)->size = size;
  return array;
}

// To C any byte but zero is true.
Word bools_from_c(const uint8_t* elements, size_t size) noexcept {
  Word array = array_from_c(elements, size);
  std::transform(elements, elements + size, array_data<uint8_t>(array),
                 [](uint8_t byte) { return byte != 0; });
  return array;
}

void* detail::array_to_c(Word array, size_t* size, ElementLayout layout) noexcept {
  if (size != nullptr) *size = as_array(array)->size;
  void* copy = copy_for_c(array_data<char>(array), as_array(array)->size * layout.bytes);
  dec(array);
  return copy;
}

char* string_to_c(Word string, size_t* size) noexcept {
  if (size != nullptr) *size = as_string(string)->size;
  char* copy = copy_for_c(string_data(string), as_string(string)->size);
  dec(string);
  return copy;
}

}  // namespace beans
