// The settings that a program takes from its environment.
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string>

#include "runtime/base/control_group.h"
#include "runtime/program/runtime.h"
#include "runtime/scheduler/thread_pool.h"

namespace beans::detail {
std::optional<uint64_t> number_variable(const char* name, uint64_t least, uint64_t most) {
  const std::string_view text = environment_variable(name);
  if (text.empty()) return std::nullopt;
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < least || number > most) {
    refuse_variable(name, "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return number;
}

std::string_view environment_variable(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? text : "";
}

void refuse_variable(const char* name, const std::string& expected) {
  fatal(
      (std::string(name) + " must be " + expected + ", not '" + std::string(environment_variable(name)) + "'")
          .c_str());
}

Settings settings_from_environment() {
  Settings settings;
  const uint64_t processors = std::min<uint64_t>(
      {ThreadPool::available_processors(), group_processors().value_or(kMaxWorkers), kMaxWorkers});
  settings.workers = number_variable("BEANS_WORKERS", 1, kMaxWorkers).value_or(processors);
  settings.seed = number_variable("BEANS_SCHEDULE_SEED", 0, UINT64_MAX);
  const std::string_view promotion = environment_variable("BEANS_PROMOTION");
  if (promotion == "spawn") {
    settings.promotion = Promotion::Spawn;
  } else if (promotion != "lazy" && !promotion.empty()) {
    refuse_variable("BEANS_PROMOTION", "'lazy' or 'spawn'");
  }
  return settings;
}

}  // namespace beans::detail
