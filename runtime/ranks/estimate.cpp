// Looks at a private task before it is published. To mark a large value costs its owner time, and then makes
// every count atomic, which is all in vain if the task stays.
#include <unordered_set>

#include "runtime/heap/opaque.h"
#include "runtime/ranks/parcel.h"
#include "runtime/tasks/task.h"

namespace beans::detail {

Packed estimate_unmarked(Task* task, Time most_cost) {
  std::vector<Word> pending;
  std::unordered_set<Word> seen;
  size_t words = 0;
  size_t records = 0;
  const auto push = [&](Word part) { pending.push_back(part); };
  for_each_reference(task, push);
  while (!pending.empty()) {
    Word object = pending.back();
    pending.pop_back();
    if (const Stay stay = stay_for(object); stay != Stay::No) return {stay, cost_of(words, records)};
    const int32_t count = peek_count(object);
    if (count <= 0 || (count > 1 && !seen.insert(object).second)) continue;
    words += object_bytes(object) / 8;
    ++records;
    if (cost_of(words, records) > most_cost) return {Stay::TooLarge, most_cost};
    for_each_reference(object, push);
  }
  return {Stay::No, cost_of(words, records)};
}

Stay stay_for(Word object) {
  switch (object->tag) {
    case kRefTag: return Stay::Reference;
    case kPromiseTag: return Stay::Promise;
    case kExternalTag: return Stay::Handle;
    case kTaskTag: return is_finished(static_cast<Task*>(object)) ? Stay::No : Stay::UnfinishedTask;
    default: return Stay::No;
  }
}

}  // namespace beans::detail
