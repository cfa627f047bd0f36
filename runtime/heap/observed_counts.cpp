// Counts events by thread and by site, and allocates for an observed build.
#include <cstdlib>
#include <mutex>
#include <unordered_map>

#include "runtime/base/sync.h"
#include "runtime/heap/observed.h"
#include "runtime/heap/opaque.h"
#include "runtime/heap/thread.h"

namespace beans::observed {
namespace {

using detail::EventCounts;

// A sanitizer has to see each cell's life, so there the cells come from its malloc.
constexpr bool kCellsFromMalloc = BEANS_TSAN || BEANS_ASAN;

// One thread's counts. A program that exits early reads them while the thread runs, so they are
// atomic, and relaxed: anything stronger would hide races from ThreadSanitizer.
class Tally {
 public:
  void add(const Site* site, Event event, uint64_t amount) {
    Recent& recent = recent_[reinterpret_cast<uintptr_t>(site) / sizeof(Site) % recent_.size()];
    if (recent.counts == nullptr || recent.site != site) recent = {site, &counts_at(site)};
    uint64_t& count = (*recent.counts)[event];
    __atomic_store_n(&count, count + amount, __ATOMIC_RELAXED);
  }

  void report(detail::Statistics& statistics) {
    const std::lock_guard guard(mutex_);
    for (auto& [site, counts] : by_site_) {
      EventCounts seen;
      for (size_t i = 0; i != kEventCount; ++i)
        seen.counts[i] = __atomic_load_n(&counts.counts[i], __ATOMIC_RELAXED);
      statistics.totals.add(seen);
      statistics.sites.emplace_back(site, seen);
    }
  }

 private:
  struct Recent {
    const Site* site = nullptr;
    EventCounts* counts = nullptr;
  };

  EventCounts& counts_at(const Site* site) {
    const std::lock_guard guard(mutex_);
    return by_site_[site];
  }

  std::array<Recent, 512> recent_{};
  std::mutex mutex_;
  std::unordered_map<const Site*, EventCounts> by_site_;
};

struct Registry {
  std::mutex mutex;
  std::unordered_map<const detail::Thread*, Tally> tallies;
  // Persistent references, thunks and tasks: what they hold at the end has not leaked.
  std::vector<Word> mutable_roots;
  // The program may forget a persistent object. This list keeps it within LeakSanitizer's reach.
  std::vector<Word> persistent;
};

Registry& registry() {
  static auto* const instance = new Registry;  // threads may outlive statics
  return *instance;
}

// Statistics, so relaxed.
std::atomic<int64_t> live_objects = 0;
std::atomic<int64_t> peak_live_objects = 0;
std::atomic<int64_t> persistent_objects = 0;

bool stops_at_copy = false;

Tally& tally_of(const detail::Thread& thread) {
  thread_local const detail::Thread* owner = nullptr;
  thread_local Tally* tally = nullptr;
  if (owner != &thread) {
    const std::lock_guard guard(registry().mutex);
    tally = &registry().tallies[&thread];
    owner = &thread;
  }
  return *tally;
}

void count_alloc() {
  count(Event::Alloc, 1);
  const int64_t live = live_objects.fetch_add(1, std::memory_order_relaxed) + 1;
  int64_t peak = peak_live_objects.load(std::memory_order_relaxed);
  while (live > peak && !peak_live_objects.compare_exchange_weak(peak, live, std::memory_order_relaxed)) {
  }
}

Word alloc_from_malloc(size_t bytes, size_t prefix_bytes) {
  auto* block = static_cast<char*>(std::malloc(prefix_bytes + bytes));
  if (block == nullptr) out_of_memory();
  return reinterpret_cast<Word>(block + prefix_bytes);
}

}  // namespace

bool shares_all = false;

void start(Observation observation) {
  settings = observation;
  shares_all = observation.all_shared;
  const char* stop = std::getenv("BEANS_STOP_AT_COPY");
  stops_at_copy = stop != nullptr && *stop != '\0' && std::string_view(stop) != "0";
}

void persist_what_roots_hold() {
  std::vector<Word>& roots = registry().mutable_roots;
  while (!roots.empty()) {
    Word root = roots.back();
    roots.pop_back();
    detail::for_each_reference(root, mark_persistent);
  }
}

void finish(bool is_quiet) {
  if (is_quiet) persist_what_roots_hold();
  if (settings.stats) detail::write_statistics(statistics(), std::getenv("BEANS_STATS_FILE"));
  if (is_quiet) report_leaks();
}

detail::Statistics statistics() {
  detail::Statistics result;
  const std::lock_guard guard(registry().mutex);
  for (auto& entry : registry().tallies) entry.second.report(result);
  const int64_t leaked =
      live_objects.load(std::memory_order_relaxed) - persistent_objects.load(std::memory_order_relaxed);
  result.leaked = std::max<int64_t>(leaked, 0);
  result.peak_live = peak_live_objects.load(std::memory_order_relaxed);
  return result;
}

void note_persisted(Word object) {
  persistent_objects.fetch_add(1, std::memory_order_relaxed);
  if (!BEANS_ASAN && !detail::is_mutable(object)) return;
  const std::lock_guard guard(registry().mutex);
  if (BEANS_ASAN) registry().persistent.push_back(object);
  if (detail::is_mutable(object)) registry().mutable_roots.push_back(object);
}

void count(Event event, uint64_t amount) noexcept {
  if (!settings.stats) return;
  const detail::Thread& thread = detail::this_thread();
  tally_of(thread).add(thread.site, event, amount);
}

bool note_st_change() noexcept {
  count(settings.all_atomic ? Event::AtomicOp : Event::PlainOp, 1);
  return settings.all_atomic;
}

void set_site(const Site* site) noexcept { detail::this_thread().site = site; }

void count_copy(size_t bytes) noexcept {
  if (stops_at_copy) {
    fatal((detail::describe(detail::this_thread().site) +
           ": stopped at the first copy of a shared array or string, of " + std::to_string(bytes) + " bytes")
              .c_str());
  }
  count(Event::Copy, 1);
  count(Event::CopiedBytes, bytes);
}

Word alloc(size_t bytes, Object header) noexcept {
  detail::this_thread();  // attaches it, as the plain allocator's slow path does
  if (settings.stats) count_alloc();
  Word object = nullptr;
  if (settings.check_heap) {
    object = alloc_checked(bytes);
  } else if (header.words == 0) {
    object = alloc_from_malloc(bytes, sizeof(detail::LargePrefix));
  } else {
    object = kCellsFromMalloc ? alloc_from_malloc(bytes, 0) : detail::take_cell(header.words);
  }
  *object = header;
  return object;
}

void free(Word object) noexcept {
  if (settings.stats) {
    count(Event::Free, 1);
    live_objects.fetch_sub(1, std::memory_order_relaxed);
  }
  if (settings.check_heap) return free_checked(object);
  if (object->words == 0) return detail::free_large(object);
  if constexpr (kCellsFromMalloc) return std::free(object);
  detail::give_cell(object, object->words);
}

}  // namespace beans::observed
