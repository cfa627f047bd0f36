// Tasks: their semantics under every policy, what they promote, progress, and memory.
#include <beans/abi/nat.h>
#include <sys/resource.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "tests/runtime/fixture.h"

namespace beans::support {
namespace {

using testing::ElementsAre;
using testing::ExitedWithCode;
using Number = Future<uint64_t>;
using Counter = std::atomic<uint64_t>;

constexpr Settings kOneWorker{.workers = 1};

class EveryPolicy : public Counted, public testing::WithParamInterface<std::tuple<unsigned, Promotion>> {
 protected:
  static unsigned workers() { return std::get<0>(GetParam()); }
  template <class Body>
  static void run(Body body) {
    run_as_main({.workers = workers(), .promotion = std::get<1>(GetParam())}, body);
  }
};

INSTANTIATE_TEST_SUITE_P(Tasks, EveryPolicy,
                         testing::Combine(testing::Values(1U, 2U, 8U),
                                          testing::Values(Promotion::Lazy, Promotion::Spawn)),
                         [](const auto& info) {
                           return (std::get<1>(info.param) == Promotion::Lazy ? "Lazy" : "Spawn") +
                                  std::to_string(std::get<0>(info.param));
                         });

TEST_P(EveryPolicy, ForkJoin) {
  run([] { EXPECT_EQ(fork_fib(20), 6765U); });
  EXPECT_EQ(counted(Event::TaskSpawned), 10945U);
}

TEST_P(EveryPolicy, ACapturedListIsPromotedOnce) {
  run([] {
    const List list = iota(1000);
    std::vector<Number> tasks;
    tasks.reserve(20);
    for (int i = 0; i != 20; ++i)
      tasks.push_back(as_task(
          0, [](List captured) { return sum(std::move(captured)); }, list));
    for (const Number& task : tasks) EXPECT_EQ(task.get(), triangle(1000));
  });
  EXPECT_GE(counted(Event::Promotion), 1000U);
  EXPECT_LE(counted(Event::Promotion), 1000U + 3 * 20);  // and each task, its closure and its result
}

TEST_P(EveryPolicy, AnArrayGoesDownAPipelineWithoutACopy) {
  run([] {
    auto stage = spawn([] { return Vector<uint64_t>(100, 0); });
    for (uint64_t i = 0; i != 2000; ++i) {
      stage = std::move(stage).map(
          [](Vector<uint64_t> cells, uint64_t at) {
            cells.set(at, cells[at] + 1);
            return cells;
          },
          i % 100);
    }
    EXPECT_EQ(std::move(stage).get()[7], 20U);
  });
  EXPECT_EQ(counted(Event::Copy), 0U);
}

TEST_P(EveryPolicy, AReturnedListIsMappedInPlace) {
  run([] {
    auto task = spawn([] { return iota(1000); });
    while (!task.is_ready()) {
    }
    EXPECT_EQ(sum(add_to_each(std::move(task).get(), 1)), triangle(1000) + 1000);
  });
  EXPECT_EQ(counted(Event::Reuse), 1000U);
  EXPECT_EQ(counted(Event::ReuseMiss), 0U);
}

TEST_P(EveryPolicy, LongChainsOfContinuationsTakeConstantStack) {
  run([] {
    for (const bool sync : {false, true}) {
      const auto start = Promise<uint64_t>::create();
      Number last = start.future();
      for (int i = 0; i != 50000; ++i)
        last = map_task(std::move(last), sync, [](uint64_t n) { return n + 1; });
      start.resolve(5);
      EXPECT_EQ(last.get(), 50005U);
    }
  });
}

Number count_down(uint64_t n) {
  if (n == 0) return ready(uint64_t{42});
  return spawn([](uint64_t left) { return left; }, n - 1).bind([](uint64_t left) {
    return count_down(left);
  });
}

TEST_P(EveryPolicy, BindsForwardTheirInnerResult) {
  run([] { EXPECT_EQ(count_down(20000).get(), 42U); });
}

TEST_P(EveryPolicy, BlockedTasksCostNoThreads) {
  run([] {
    constexpr uint64_t kTasks = 2000;
    const auto gate = Promise<uint64_t>::create();
    Counter started = 0;
    const size_t threads_before = process_status("Threads:");
    std::vector<Number> tasks;
    for (uint64_t i = 0; i != kTasks; ++i) {
      tasks.push_back(as_task(
          0, [](const Number& opened, Counter* count) { return ++*count, opened.get(); }, gate.future(),
          &started));
    }
    while (started != kTasks) io_check_canceled();
    EXPECT_LE(process_status("Threads:"), threads_before + workers() + 1);  // and the watch
    gate.resolve(3);
    for (const Number& task : tasks) EXPECT_EQ(task.get(), 3U);
  });
}

TEST_P(EveryPolicy, DroppedTasksRunOnlyIfTheyHaveEffects) {
  Counter pure_runs = 0;
  Counter effect_runs = 0;
  run([&] {
    const auto gate = Promise<void>::create();
    gate.future().map([](Counter* runs) { ++*runs; }, &pure_runs);
    map_task(
        gate.future(), false, [](Counter* runs) { ++*runs; }, &effect_runs);
    as_task(
        0, [](Counter* runs) { ++*runs; }, &effect_runs);
    gate.resolve();
  });
  EXPECT_EQ(pure_runs, 0U);
  EXPECT_EQ(effect_runs, 2U);
}

TEST_P(EveryPolicy, SynchronousContinuationsRunInsideResolveLastFirst) {
  run([] {
    std::vector<int> order;
    const auto gate = Promise<void>::create();
    for (int i = 0; i != 3; ++i) {
      map_task(
          gate.future(), true, [](std::vector<int>* log, int n) { log->push_back(n); }, &order, i);
    }
    gate.resolve();
    EXPECT_THAT(order, ElementsAre(2, 1, 0));
  });
}

TEST_P(EveryPolicy, CancellationReachesDependentsAndNotChildren) {
  run([] {
    const auto gate = Promise<void>::create();
    const auto parent =
        map_task(gate.future(), false, [] { return as_task(0, [] { return io_check_canceled(); }).get(); });
    const auto dependent = map_task(parent, false, [](bool /*child*/) { return io_check_canceled(); });
    io_cancel(parent.word());
    gate.resolve();
    EXPECT_FALSE(parent.get());
    EXPECT_TRUE(dependent.get());
  });
}

TEST_P(EveryPolicy, RunningTasksSeeTheCancelFlagAndAreAwaitedAtExit) {
  Counter ended = 0;
  run([&] {
    for (const uint64_t priority : {uint64_t{0}, uint64_t{5}, kDedicated}) {
      as_task(
          priority,
          [](Counter* count) {
            while (!io_check_canceled()) {
            }
            ++*count;
          },
          &ended);
    }
  });
  EXPECT_EQ(ended, 3U);
}

TEST_P(EveryPolicy, ABlockingCallStarvesNobody) {
  run([&] {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    std::vector<Future<ssize_t>> readers;
    for (unsigned i = 0; i != workers() + 1; ++i) {
      readers.push_back(as_task(
          0,
          [](int input) {
            char byte = 0;
            ssize_t bytes = 0;
            run_blocking([&] { bytes = read(input, &byte, 1); });
            return bytes;
          },
          ends[0]));
    }
    io_sleep(5);
    const std::string bytes(readers.size(), 'x');
    EXPECT_EQ(write(ends[1], bytes.data(), bytes.size()), static_cast<ssize_t>(bytes.size()));
    for (const auto& reader : readers) EXPECT_EQ(reader.get(), 1);
    close(ends[0]);
    close(ends[1]);
  });
}

TEST_P(EveryPolicy, MainWakesWhileEveryWorkerComputes) {
  Counter released = 0;
  run([&] {
    const auto compute = [](Counter* flag) {
      while (*flag == 0) poll();
    };
    for (unsigned i = 0; i != workers() + 1; ++i) as_task(0, compute, &released);
    io_sleep(5);
    ++released;
  });
  EXPECT_EQ(counted(Event::TaskPublished), workers() + 1);
}

TEST_P(EveryPolicy, ShortTasksInTurnKeepMemoryFlat) {
  run([] {
    const auto never = Promise<uint64_t>::create();
    const Number pending = never.future();
    size_t after_warm_up = 0;
    for (uint64_t i = 0; i != 200000; ++i) {
      EXPECT_EQ(as_task(
                    i % 2, [](uint64_t n) { return n; }, i)
                    .get(),
                i);
      pending.map([](uint64_t n) { return n; });
      if (i == 20000) after_warm_up = process_status("VmRSS:");
    }
    EXPECT_LT(process_status("VmRSS:"), after_warm_up + 6000);
  });
}

TEST_P(EveryPolicy, ADeadlockIsReported) {
  const auto wait_for_ever = [] {
    const auto never = Promise<void>::create();
    as_task(
        kDedicated, [](const Future<void>& result) { result.get(); }, never.future());
    never.future().get();
  };
  EXPECT_EXIT(run(wait_for_ever), ExitedWithCode(1),
              "^beans: deadlock[^\n]*\n  A, main, waits for a promise.*  B, the task");
}

using Tasks = Counted;

TEST_F(Tasks, OneWorkerPromotesNothingInAForkJoin) {
  run_as_main(kOneWorker, [] {
    EXPECT_EQ(fork_fib(18) + count_down(10).map([](uint64_t n) { return n; }).get(), 2626U);
  });
  EXPECT_EQ(counted(Event::Promotion) + counted(Event::AtomicOp) + counted(Event::TaskPublished), 0U);
}

TEST_F(Tasks, TwoWorkersPublishUnderOnePercentOfAForkJoin) {
  run_as_main({.workers = 2}, [] { EXPECT_EQ(fork_fib(28), 317811U); });
  EXPECT_GT(counted(Event::TaskPublished), 0U);
  EXPECT_LT(counted(Event::TaskPublished) * 100, counted(Event::TaskSpawned));
}

// It only ends once `count` of these are under way at once. It polls as a compiled loop does.
void meet(Counter* arrived, uint64_t count) {
  ++*arrived;
  while (*arrived < count) {
    poll();
    std::this_thread::yield();
  }
}

void fork_and_meet(Counter* arrived, uint64_t leaves, uint64_t count) {
  if (leaves == 1) return meet(arrived, count);
  const auto half =
      spawn([](Counter* all, uint64_t part, uint64_t total) { fork_and_meet(all, part, total); }, arrived,
            leaves / 2, count);
  fork_and_meet(arrived, leaves / 2, count);
  half.get();
}

TEST_F(Tasks, SixteenWorkersHaveSixteenTasksUnderWayAtOnce) {
  for (const Promotion policy : {Promotion::Lazy, Promotion::Spawn}) {
    Counter nested = 0;
    Counter flat = 0;
    run_as_main({.workers = 16, .promotion = policy}, [&] {
      for (int i = 0; i != 5000; ++i) spawn([] {}).get();  // backing off must not lose it either
      fork_and_meet(&nested, 16, 16);
      Vector<Future<void>> tasks;
      for (int i = 0; i != 15; ++i)
        tasks.push_back(spawn([](Counter* arrived) { meet(arrived, 16); }, &flat));
      meet(&flat, 16);
    });
    EXPECT_EQ(nested + flat, 32U);
  }
}

TEST_F(Tasks, APollPublishesForAWorkerThatBecomesIdleAfterTheSpawn) {
  run_as_main({.workers = 2}, [] {
    Counter first = 0;
    Counter second = 0;
    const auto busy = as_task(
        0, [](Counter* arrived) { meet(arrived, 2); }, &first);
    const auto later = spawn([](Counter* arrived) { meet(arrived, 2); }, &second);
    EXPECT_TRUE(is_st(later));
    meet(&first, 2);
    meet(&second, 2);
    later.get();
    busy.get();
  });
}

TEST_F(Tasks, HigherPrioritiesRunFirst) {
  std::vector<uint64_t> order;
  run_as_main(kOneWorker, [&] {
    for (const uint64_t priority : {8, 0, 3, 5}) {
      as_task(
          priority, [](std::vector<uint64_t>* log, uint64_t n) { log->push_back(n); }, &order, priority);
    }
  });
  EXPECT_THAT(order, ElementsAre(8, 5, 3, 0));
}

TEST_F(Tasks, TasksWithEffectsStartInTheOrderOfTheirSpawns) {
  std::vector<uint64_t> spawned;
  std::vector<uint64_t> started;
  run_as_main(kOneWorker, [&] {
    for (uint64_t number = 0; number != 200; ++number) {
      spawned.push_back(number);
      as_task(
          0, [](std::vector<uint64_t>* log, uint64_t n) { log->push_back(n); }, &started, number);
    }
  });
  EXPECT_EQ(started, spawned);
}

// How many threads of this process the kernel has running or ready to.
size_t running_threads() {
  size_t count = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string line;
    std::getline(std::ifstream(thread.path() / "stat"), line);
    count += line.find(") R ") != std::string::npos ? 1 : 0;
  }
  return count;
}

// If one kept spinning, this would never end.
TEST_F(Tasks, IdleWorkersSleep) {
  run_as_main({.workers = 4}, [] {
    EXPECT_EQ(fork_fib(20), 6765U);
    while (running_threads() != 1) std::this_thread::yield();
  });
}

TEST_P(EveryPolicy, ATaskThatGetRunsIsAnotherTask) {
  run([] {
    const uint64_t own = io_fiber_id();
    for (int i = 0; i != 100; ++i) EXPECT_NE(as_task(0, [] { return io_fiber_id(); }).get(), own);
    const auto gate = Promise<void>::create();
    const Number synchronous = map_task(gate.future(), true, [] { return io_fiber_id(); });
    gate.resolve();
    EXPECT_EQ(synchronous.get(), own);
    EXPECT_EQ(io_fiber_id(), own);
  });
}

TEST_P(EveryPolicy, TasksDoNotPileUpBehindALock) {
  struct Shared {
    FiberLock lock{};
    Counter under_way = 0;
    uint64_t most = 0;
  } shared;
  run([&] {
    for (int i = 0; i != 300; ++i) {
      as_task(
          0,
          [](Shared* all) {
            ++all->under_way;
            const std::lock_guard guard(all->lock);
            io_sleep(1);
            all->most = std::max(all->most, all->under_way--);
          },
          &shared);
    }
  });
  EXPECT_LT(shared.most, 150U);
}

TEST_P(EveryPolicy, ALocksHolderMayWaitForAllWhoWantIt) {
  constexpr uint64_t kTasks = 20;
  FiberLock lock{};
  Counter arrived = 0;
  run([&] {
    const std::lock_guard guard(lock);
    for (uint64_t i = 0; i != kTasks; ++i)
      as_task(
          0, [](FiberLock* same, Counter* count) { ++*count, same->lock(), same->unlock(); }, &lock,
          &arrived);
    while (arrived != kTasks) io_sleep(1);
  });
  EXPECT_EQ(arrived, kTasks);
}

// The synchronous continuation runs while the resolver is still inside its call.
TEST_F(Tasks, APromiseThatIsResolvedAtItsLastUseDoesNotHoldTheValue) {
  run_as_main(kOneWorker, [] {
    auto promise = Promise<Vector<int>>::create();
    map_task(promise.future(), true, [](Vector<int> numbers) { numbers.set(0, 2); });
    promise_finish(promise.release(), Vector<int>{1}.release());
  });
  EXPECT_EQ(counted(Event::Reclaim), 2U);  // the continuation's closure, and the array
  EXPECT_EQ(counted(Event::Copy), 0U);
}

TEST_F(Tasks, BlockingCallsInTurnShareThreads) {
  std::set<pid_t> threads;
  const Runtime runtime(1);
  as_task(
      0,
      [](std::set<pid_t>* seen) {
        for (int i = 0; i != 1000; ++i) run_blocking([&] { seen->insert(gettid()); });
      },
      &threads)
      .get();
  EXPECT_LT(threads.size(), 100U);
}

TEST_F(Tasks, ReadersOfAReferenceTakeNoLock) {
  const auto cell = share(Ref<List>::create(iota(3)));
  FiberLock& guard = static_cast<RefCell*>(cell.word())->guard;
  guard.lock();
  EXPECT_EQ(sum(cell.get()), 6U);
  guard.unlock();
}

TEST_F(Tasks, PrivateTasksArePublishedBeforeALongPrimitive) {
  run_as_main({.workers = 2}, [] {
    Counter arrived = 0;
    Counter released = 0;
    const auto busy = as_task(
        0, [](Counter* here, Counter* flag) { meet(here, 2), meet(flag, 2); }, &arrived, &released);
    meet(&arrived, 2);
    const auto stays_private_during = [](auto primitive) {
      const auto task = spawn([] {});
      primitive();
      return is_st(task);
    };
    stays_private_during([] {});  // it answers a request that the other worker made on its way
    EXPECT_TRUE(stays_private_during([] { dec(nat_pow(to_small(3), to_small(100))); }));
    EXPECT_FALSE(stays_private_during([] { dec(nat_pow(to_small(3), to_small(1000000))); }));
    EXPECT_FALSE(stays_private_during([] { Vector<uint64_t>(1000000, 0); }));
    meet(&released, 2);
    busy.get();
  });
}

// The task never polls, as in long arithmetic.
TEST_F(Tasks, AThreadStandsInForWorkersThatDoNotAnswer) {
  Counter stage = 0;
  run_as_main({.workers = 1, .allows_stand_ins = true}, [&] {
    as_task(
        0,
        [](Counter* reached) {
          for (++*reached; *reached == 1;) std::this_thread::yield();
        },
        &stage);
    while (stage == 0) io_sleep(1);
    ++stage;
  });
  EXPECT_EQ(stage, 2U);
}

[[gnu::noinline]] uint64_t descend(uint64_t depth) {
  volatile uint64_t frame[4] = {depth};
  return depth == 0 ? 0 : descend(depth - 1) + (frame[0] != 0 ? 1 : 0);
}

TEST_F(Tasks, DeepRecursionWorksAndPooledStacksGiveTheirPagesBack) {
  const size_t before = process_status("VmRSS:");
  run_as_main({.workers = 2}, [] {
    const auto task = as_task(0, [] { return descend(10000000); });
    EXPECT_EQ(descend(10000000), 10000000U);
    EXPECT_EQ(task.get(), 10000000U);
  });
  EXPECT_LT(process_status("VmRSS:"), before + 20000);
}

TEST_F(Tasks, RunningOutOfStackOrMemoryPrintsOneLine) {
  const auto run_limited = [](uint32_t (*entry)()) {
    const rlimit limit{.rlim_cur = size_t{1} << 30U, .rlim_max = size_t{1} << 30U};
    setrlimit(RLIMIT_AS, &limit);
    setenv("BEANS_WORKERS", "2", 1);
    run_program(0, nullptr, entry, {});
  };
  EXPECT_EXIT(
      run_limited([]() -> uint32_t { return as_task(kDedicated, [] { return descend(UINT64_MAX); }).get(); }),
      ExitedWithCode(1), "^beans: stack overflow[^\n]*\n$");
  EXPECT_EXIT(run_limited([]() -> uint32_t { return sum(iota(UINT64_MAX)); }), ExitedWithCode(1),
              "^beans: out of memory\n$");
}

// Every task has the whole depth, however many others are blocked.
uint32_t block_many_and_descend() {
  constexpr uint64_t kTasks = 2000;
  const auto gate = Promise<uint64_t>::create();
  Counter started = 0;
  std::vector<Number> tasks;
  for (uint64_t i = 0; i != kTasks; ++i) {
    tasks.push_back(as_task(
        i % 4 == 0 ? kDedicated : 0,
        [](const Number& opened, Counter* count) { return ++*count, opened.get(); }, gate.future(),
        &started));
  }
  while (started != kTasks) io_sleep(1);
  const Number deep = as_task(0, [] { return descend(10000000); });
  while (!deep.is_ready()) io_sleep(1);
  gate.resolve(1);
  uint64_t total = deep.get();
  for (const Number& task : tasks) total += task.get();
  return total == 10000000 + kTasks ? 7 : 0;
}

TEST_F(Tasks, ManyWorkersAndBlockedTasksFitUnderLimitsOnAddressSpace) {
  const auto run_limited = [](auto resource) {
    const rlimit limit{.rlim_cur = size_t{4} << 30U, .rlim_max = size_t{4} << 30U};
    setrlimit(resource, &limit);
    setenv("BEANS_WORKERS", "64", 1);
    exit_now(run_program(0, nullptr, block_many_and_descend, {}));
  };
  EXPECT_EXIT(run_limited(RLIMIT_AS), ExitedWithCode(7), "^$");
  EXPECT_EXIT(run_limited(RLIMIT_DATA), ExitedWithCode(7), "^$");
}

TEST_F(Tasks, BadSettingsAreRefused) {
  const auto start_with = [](const char* name, const char* value) {
    setenv(name, value, 1);
    detail::settings_from_environment();
  };
  EXPECT_EXIT(start_with("BEANS_WORKERS", "0"), ExitedWithCode(1), "BEANS_WORKERS must be .* not '0'");
  EXPECT_EXIT(start_with("BEANS_WORKERS", "2x"), ExitedWithCode(1), "not '2x'");
  EXPECT_EXIT(start_with("BEANS_PROMOTION", "eager"), ExitedWithCode(1), "'lazy' or 'spawn'");
}

TEST_F(Tasks, ATraceIsValidJsonWhateverTheNamesHold) {
  static constexpr Site kOdd{"a \"b\"\\\n\xff.lean", 4, 2, "f\t"};
  const std::string path = testing::TempDir() + "beans-trace-" + std::to_string(getpid()) + ".json";
  setenv("BEANS_TRACE", path.c_str(), 1);
  run_as_main({.workers = 2}, [] {
    std::vector<Number> tasks(8);
    for (Number& task : tasks) {
      task = Handle::adopt<Number>(task_spawn(
          hole(), [](Word) { return detail::encode(descend(100000)); }, to_small(0), &kOdd));
    }
    for (const Number& task : tasks) task.get();
  });
  unsetenv("BEANS_TRACE");
  const nlohmann::json trace = nlohmann::json::parse(std::ifstream(path));
  unlink(path.c_str());
  const auto is_named = [](const nlohmann::json& event) {
    return event["name"] == "a \"b\"\\\n\xef\xbf\xbd.lean:4:2";
  };
  EXPECT_EQ(std::count_if(trace["traceEvents"].begin(), trace["traceEvents"].end(), is_named), 8);
  EXPECT_EQ(trace["otherData"]["dropped_events"], 0);
  EXPECT_GT(trace["otherData"]["work_ns"], trace["otherData"]["span_ns"]);
}

}  // namespace
}  // namespace beans::support
