#include "compiler/support/budget.h"

#include <fmt/core.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>

namespace beans::budget {
namespace {

constexpr int64_t kStepsOfCommand = 50'000'000;
constexpr int64_t kStepsPerByte = 500;

int64_t steps_granted = kMostSteps;

// A reader that pairs the file of one place with the offset of another only names a wrong line. The file is
// stored with release, which pairs with the acquire in `place`, so that its text is there to read.
std::atomic<const SourceFile*> current_file;
std::atomic<uint32_t> current_offset;

// An eighth of the stack is kept for the calls between two steps.
uintptr_t find_stack_floor() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  void* lowest = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<uintptr_t>(lowest) + size / 8;
}

}  // namespace

void renew(Span place, int64_t steps) {
  if (detail::stack_floor == 0) detail::stack_floor = find_stack_floor();
  detail::steps_left = steps_granted = steps;
  current_file.store(place.file, std::memory_order_release);
  current_offset.store(place.begin, std::memory_order_relaxed);
}

void renew_for_command(Span place) {
  const int64_t bytes = place.file == nullptr ? 0 : std::ssize(place.file->text());
  renew(place, std::min(kMostSteps, kStepsOfCommand + kStepsPerByte * bytes));
}

void move_to(Span place) {
  if (!place.is_users()) return;
  current_file.store(place.file, std::memory_order_release);
  current_offset.store(place.begin, std::memory_order_relaxed);
}

Span place() {
  const SourceFile* file = current_file.load(std::memory_order_acquire);
  if (file == nullptr) return {};
  const auto offset = static_cast<uint32_t>(
      std::min<size_t>(current_offset.load(std::memory_order_relaxed), file->text().size()));
  return {file, offset, offset};
}

void detail::give_up() {
  const bool is_too_deep = steps_left >= 0;
  throw Exhausted(place(), is_too_deep
                               ? "this is nested too deeply for the compiler's stack; split it up"
                               : fmt::format("compiling this takes more than the limit of {} million steps; "
                                             "a term or a type here is too large",
                                             steps_granted / 1'000'000));
}

}  // namespace beans::budget
