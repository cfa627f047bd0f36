// Reports what the checked heap still holds at exit, by place of allocation, and names cycles.

#include <algorithm>
#include <map>
#include <unordered_map>

#include "runtime/heap/checked_arena.h"
#include "runtime/heap/observed.h"
#include "runtime/heap/opaque.h"

namespace beans::observed {
namespace {

using detail::for_each_reference;

// For each leaked object, how many references to it come from cycles or from what they hold.
std::unordered_map<Word, size_t> references_from_cycles(const std::vector<Word>& leaked) {
  std::unordered_map<Word, size_t> incoming;
  for (Word object : leaked) for_each_reference(object, [&](Word child) { ++incoming[child]; });
  std::vector<Word> peeled;
  std::copy_if(leaked.begin(), leaked.end(), std::back_inserter(peeled),
               [&](Word object) { return incoming[object] == 0; });
  while (!peeled.empty()) {
    Word object = peeled.back();
    peeled.pop_back();
    for_each_reference(object, [&](Word child) {
      if (--incoming[child] == 0 && !is_permanent(child)) peeled.push_back(child);
    });
  }
  return incoming;
}

}  // namespace

void report_leaks() {
  constexpr size_t kMaxLines = 20;
  if (!settings.check_heap) return;
  std::vector<Word> leaked = arena().live_objects();
  std::erase_if(leaked, is_permanent);
  if (leaked.empty()) return;
  std::unordered_map<Word, size_t> from_cycles = references_from_cycles(leaked);
  std::map<std::pair<const Site*, bool>, size_t> by_site;
  for (Word object : leaked) ++by_site[{record_of(object).site, from_cycles[object] != 0}];
  std::multimap<size_t, std::string, std::greater<>> lines;
  for (const auto& [origin, count] : by_site) {
    lines.emplace(count, detail::describe_with_function(origin.first) +
                             (origin.second ? ", held by a cycle through references" : ""));
  }
  std::string message = "heap check: " + std::to_string(leaked.size()) + " leaked";
  size_t shown = 0;
  for (auto line = lines.begin(); line != lines.end() && shown != kMaxLines; ++line, ++shown) {
    message += "\n  " + std::to_string(line->first) + " allocated at " + line->second;
  }
  fatal(message.c_str());
}

}  // namespace beans::observed
