// Scenarios about the scheduler: publication, waiting, dropping, and starting and stopping.
#include <beans/abi/fork.h>

#include "runtime/scheduler/scheduler.h"
#include "stress/scenario.h"

namespace beans::stress {
namespace {

using Number = Future<uint64_t>;

void fork_join(const Round& round) {
  for (uint64_t i = 0; i != round.scale; ++i) expect(fork_fib(12) == 144, "the right Fibonacci number");
}

// What the compiler makes of a function that spawns the sum of a list's tail, and only lends it that.
uint64_t sum_by_forks(const List& list) {
  static constexpr ForkKind kRest{
      [](Word fork) { return List(*reinterpret_cast<const List*>(fork_arguments(fork)[0])).release(); },
      [](Word closure) { return to_small(sum_by_forks(Handle::adopt<List>(closure))); }, nullptr};
  if (!list) return 0;
  ForkFrame<1> frame{};
  frame.arguments[0] = reinterpret_cast<uintptr_t>(&list->tail());
  Word rest = fork_task(frame, kRest);
  poll();
  // The walk is there to count the cells that the task may be counting too.
  const uint64_t own = list->head() + sum(list->tail()) * 0;
  return own + (take_back(rest) ? sum_by_forks(list->tail()) : from_small(get_forked(rest)));
}

void forks(const Round& round) {
  for (uint64_t i = 0; i != 10 * round.scale; ++i)
    expect(sum_by_forks(iota(30)) == triangle(30), "the sum of a list that was lent");
}

// The inline `get` takes a private task apart, which it may only do with the last handle.
void private_gets(const Round& round) {
  for (uint64_t i = 0; i != 20 * round.scale; ++i) {
    const auto twice = spawn([](List list) { return list; }, iota(3));
    auto once = spawn([](List list) { return list; }, iota(2));
    expect(sum(std::move(once).get()) + sum(twice.get()) + sum(twice.get()) == 15, "each task's result");
  }
}

// Results go down a chain unmarked, while its links are watched and dropped.
void chains(const Round& round) {
  std::mt19937_64 random(round.seed);
  for (uint64_t i = 0; i != 20 * round.scale; ++i) {
    const auto start = Promise<List>::create();
    Future<List> last = start.future();
    std::vector<Number> watchers;
    for (uint64_t stage = 0; stage != 12; ++stage) {
      if (stage == random() % 12)
        watchers.push_back(as_task(
            0, [](const Future<List>& link) { return sum(link.get()); }, last));
      last = std::move(last).map([](List list) { return add_to_each(std::move(list), 1); });
    }
    start.resolve(iota(5));
    for (uint64_t turns = random() % 4; turns != 0; --turns) std::this_thread::yield();
    if (random() % 2 == 0) expect(sum(last.get()) == triangle(5) + 60, "every stage's update");
    last = {};
    for (const Number& watcher : watchers) expect(watcher.get() % 5 == 0, "a watcher to see a whole stage");
  }
}

// One node's work in a random graph: it shares parts of its inputs, and updates others.
List combine(List first, const List& second, uint64_t salt) {
  const uint64_t digest = (sum(first) * 31 + sum(second) + salt) % 1000;
  if (salt % 3 == 0) return make<Cons>(digest, second ? second->tail() : second);
  if (salt % 3 == 1) return add_to_each(std::move(first), digest);
  return make<Cons>(digest, std::move(first));
}

Future<List> start_node(uint64_t kind, Future<List> first, Future<List> second, uint64_t salt) {
  const auto by_get = [](Future<List> a, const Future<List>& b, uint64_t n) {
    return combine(std::move(a).get(), b.get(), n);
  };
  const auto by_map = [](List a, const Future<List>& b, uint64_t n) {
    return combine(std::move(a), b.get(), n);
  };
  const auto by_bind = [](List a, Future<List> b, uint64_t n) {
    return std::move(b).map(
        [](const List& late, List early, uint64_t m) { return combine(std::move(early), late, m); },
        std::move(a), n);
  };
  switch (kind % 8) {
    case 0:
    case 1: return spawn(by_get, std::move(first), std::move(second), salt);
    case 2: return std::move(first).map(by_map, std::move(second), salt);
    case 3: return as_task(salt % 10, by_get, std::move(first), std::move(second), salt);
    case 4: return map_task(std::move(first), false, by_map, std::move(second), salt);
    default: return std::move(first).bind(by_bind, std::move(second), salt);
  }
}

// Slots are overwritten at random, so tasks lose their handles in every state.
void random_graph(const Round& round) {
  constexpr size_t kSlots = 8;
  std::mt19937_64 random(round.seed);
  std::array<List, kSlots> expected;
  std::array<Future<List>, kSlots> tasks;
  for (size_t i = 0; i != kSlots; ++i) {
    expected[i] = iota(i);
    tasks[i] = ready(iota(i));
  }
  for (uint64_t step = 0; step != 150 * round.scale; ++step) {
    const size_t first = random() % kSlots;
    const size_t second = random() % kSlots;
    const size_t target = random() % kSlots;
    const uint64_t salt = random() % 1000;
    expected[target] = combine(expected[first], expected[second], salt);
    tasks[target] = start_node(random(), tasks[first], tasks[second], salt);
    poll();
    if (random() % 16 == 0) expect(sum(tasks[first].get()) == sum(expected[first]), "the sequential result");
  }
  for (size_t i = 0; i != kSlots; ++i)
    expect(sum(tasks[i].get()) == sum(expected[i]), "the sequential result");
}

// A worker takes the task while its owner gets, drops or cancels it.
void publication(const Round& round) {
  std::mt19937_64 random(round.seed);
  for (uint64_t i = 0; i != 150 * round.scale; ++i) {
    Number task = spawn([](List list) { return sum(std::move(list)); }, iota(3));
    if (random() % 2 == 0)
      task = std::move(task).bind([](uint64_t n) { return spawn([](uint64_t m) { return m; }, n); });
    task = share(std::move(task));
    for (uint64_t turns = random() % 4; turns != 0; --turns) std::this_thread::yield();
    if (random() % 4 == 0) io_cancel(task.word());
    if (random() % 2 == 0) expect(std::move(task).get() == 6, "the task's result");
  }
}

void promises(const Round& round) {
  const auto resolve_or_wait = [](unsigned index, const Promise<List>& promise) {
    const Future<List> result = promise.future();
    const Number counted = map_task(result, index == 0, [](List list) { return sum(std::move(list)); });
    if (index < 2) promise.resolve(add_to_each(iota(10), index));
    expect(counted.get() == sum(result.get()), "continuations to see the promise's value");
    return result.get()->head();
  };
  const auto abandon = [](unsigned, Promise<List> promise) -> uint64_t {
    const Future<List> result = promise.future();
    promise = {};
    // As a bare Word: the exception's own count lies in a library that ThreadSanitizer cannot see.
    return Handle::adopt<Handle>(task_get(Handle(result).release())).word()->tag == kExternalTag ? 1 : 0;
  };
  for (uint64_t i = 0; i != 4 * round.scale; ++i) {
    const uint64_t heads = race(4, resolve_or_wait, Promise<List>::create());
    expect(heads == 4 || heads == 8, "one winner among the resolvers");
    expect(race(3, abandon, Promise<List>::create()) == 3, "the last drop to break the promise");
  }
}

void wait_any(const Round& round) {
  const auto never = Promise<uint64_t>::create();
  const auto wait_often = [](unsigned, const Number& pending) {
    for (uint64_t i = 0; i != 8; ++i) {
      const auto echo = [](uint64_t n) { return n; };
      const Vector<Number> tasks{pending, spawn(echo, i), as_task(0, echo, i), pending};
      expect(tasks[from_small(io_wait_any(tasks.word()))].get() == i, "a finished task");
    }
    return uint64_t{0};
  };
  for (uint64_t i = 0; i != round.scale; ++i) race(3, wait_often, never.future());
}

// Each holder of the lock waits while it holds it, so the others park.
void locks(const Round& round) {
  const auto add = [](unsigned, FiberLock* lock, uint64_t* plain_counter) {
    for (int i = 0; i != 6; ++i) {
      lock->lock();
      const uint64_t before = *plain_counter;
      i % 3 == 0 ? io_sleep(1) : i % 3 == 1 ? park_briefly() : std::this_thread::yield();
      *plain_counter = before + 1;
      lock->unlock();
    }
    return uint64_t{0};
  };
  for (uint64_t i = 0; i != round.scale; ++i) {
    FiberLock lock{};
    uint64_t counter = 0;
    race(4, add, &lock, &counter);
    expect(counter == 24, "a lock to exclude");
  }
}

// Enough private tasks for publication in batches, some of which hold others.
void flat_loops(const Round& round) {
  std::vector<Number> tasks;
  const auto busy = as_task(0, [] { return fork_fib(8); });
  for (uint64_t i = 0; i != 300 * round.scale; ++i) {
    tasks.push_back(
        i % 7 == 6
            ? spawn([](const Number& earlier, uint64_t n) { return earlier.get() * 0 + n; }, tasks[i / 2], i)
            : spawn([](uint64_t n) { return sum(iota(20)) * 0 + n; }, i));
  }
  for (uint64_t i = 0; i != tasks.size(); ++i) {
    poll();
    expect(tasks[i].get() == i, "each task's own result");
  }
}

// It takes a time slice, so only rounds with few workers try it.
void time_slices(const Round& round) {
  if (round.workers > 2) return;
  std::atomic<bool> released = false;  // it hands nothing over, so relaxed
  const auto compute = [](std::atomic<bool>* flag, const List& list) {
    const Number child = spawn([](List own) { return sum(std::move(own)); }, list);
    while (!flag->load(std::memory_order_relaxed)) poll();
    return child.get() + sum(list);
  };
  const Vector<Number> tasks{as_task(0, compute, &released, iota(3)),
                             as_task(0, compute, &released, iota(3))};
  io_sleep(2);
  released.store(true, std::memory_order_relaxed);
  expect(tasks[0].get() + tasks[1].get() == 24, "tasks to go on after they gave way");
}

// Tasks are still running and queued each time.
void start_and_stop(const Round& round) {
  for (uint64_t i = 0; i != 10 * round.scale; ++i) {
    std::atomic<unsigned> ended = 0;  // relaxed: the end of run_as_main orders the addition before the load
    const auto until_cancelled = [](std::atomic<unsigned>* count) {
      while (!io_check_canceled()) park_briefly();
      count->fetch_add(1, std::memory_order_relaxed);
    };
    run_as_main({.workers = round.workers, .seed = round.seed + i}, [&] {
      as_task(i % 2 == 0 ? 0 : kDedicated, until_cancelled, &ended);
      spawn([](List list) { return sum(std::move(list)); }, iota(5));
    });
    expect(ended.load(std::memory_order_relaxed) == 1, "the end to wait for a running task");
  }
}

// The last thing that a worker or a helper does may be to send an offer, and the stop frees the pool.
void yield_and_stop(const Round& round) {
  constexpr unsigned kTasks = 16;
  for (uint64_t i = 0; i != 10 * round.scale; ++i) {
    std::atomic<unsigned> ended = 0;  // relaxed: the end of run_as_main orders the additions before the load
    const auto take_turns = [](std::atomic<unsigned>* count) {
      for (int turn = 0; turn != 2; ++turn) park_briefly(), detail::give_way_to_due_work();
      count->fetch_add(1, std::memory_order_relaxed);
    };
    run_as_main({.workers = round.workers, .seed = round.seed + i}, [&] {
      for (unsigned task = 0; task != kTasks; ++task) as_task(0, take_turns, &ended);
    });
    expect(ended.load(std::memory_order_relaxed) == kTasks, "the end to wait for tasks that yield");
  }
}

}  // namespace

std::span<const Scenario> task_scenarios() {
  static constexpr Scenario kAll[] = {
      {"fork_join", fork_join},
      {"forks", forks},
      {"private_gets", private_gets},
      {"chains", chains},
      {"random_graph", random_graph},
      {"publication", publication},
      {"promises", promises},
      {"wait_any", wait_any},
      {"locks", locks},
      {"flat_loops", flat_loops},
      {"time_slices", time_slices},
      {"start_and_stop", start_and_stop, true},
      {"yield_and_stop", yield_and_stop, true},
  };
  return kAll;
}

}  // namespace beans::stress
