// The scheduler's guarantees, as docs/tasks.md states them, with the explorer's clock. What the tasks here
// share is plain data, since only one thread runs at a time.
#include <algorithm>

#include "stress/scenario.h"
#include "stress/schedules/protocols.h"

namespace beans::stress {
namespace {

constexpr uint64_t kTick = 5;
constexpr uint64_t kDoubt = 100;
constexpr uint64_t kSecondTask = 500;

// The stated time, for something that has `ahead` others due before it on one worker.
constexpr uint64_t turn_time(uint64_t ahead) { return (ahead + 2) * kTick; }

void compute_until(const bool* is_done, uint64_t deadline) {
  for (; !*is_done; compute_for_a_millisecond())
    expect(milliseconds_passed() <= deadline, "a turn within the stated time");
}

void compute_for(uint64_t milliseconds) {
  for (; milliseconds != 0; --milliseconds) compute_for_a_millisecond();
}

void set(bool* flag) { *flag = true; }

// Tasks that stand for endless ones. They end once `is_done` is set, which must be by the deadline.
Vector<Future<void>> start_computing(unsigned count, const bool* is_done, uint64_t deadline) {
  Vector<Future<void>> tasks;
  for (unsigned i = 0; i != count; ++i) {
    tasks.push_back(as_task(
        0, [](const bool* flag, uint64_t limit) { compute_until(flag, limit); }, is_done, deadline));
  }
  return tasks;
}

void await_all(const Vector<Future<void>>& tasks) {
  for (const Future<void>& task : tasks) task.get();
}

template <unsigned Workers>
void main_wakes_beside_endless_tasks() {
  bool is_done = false;
  const auto tasks = start_computing(Workers + 1, &is_done, 3 + turn_time(0));
  io_sleep(3);
  is_done = true;
  await_all(tasks);
}

template <unsigned Workers>
void last_task_starts_beside_endless_main() {
  bool is_done = false;
  const uint64_t deadline = turn_time(1);
  const auto tasks = start_computing(Workers - 1, &is_done, deadline);
  const auto watchdog = as_task(
      0, [](bool* flag) { set(flag); }, &is_done);
  compute_until(&is_done, deadline);
  await_all(tasks);
}

void woken_runs_beside_its_waker() {
  bool is_done = false;
  const auto go = Promise<void>::create();
  const auto woken = as_task(
      0, [](const Future<void>& gate, bool* flag) { gate.get(), set(flag); }, go.future(), &is_done);
  io_sleep(1);
  const auto tasks = start_computing(1, &is_done, 1 + turn_time(2));
  go.resolve();
  compute_until(&is_done, 1 + turn_time(2));
  await_all(tasks);
}

void all_that_woke_take_turns() {
  constexpr uint64_t kWork = 2 * kTick;
  bool is_done = false;
  Vector<Future<void>> tasks;
  for (int i = 0; i != 2; ++i) {
    tasks.push_back(as_task(
        0,
        [](const bool* flag) {
          io_sleep(2);
          compute_until(flag, kWork + 2 * turn_time(2));
        },
        &is_done));
  }
  io_sleep(1);
  compute_for(kWork);
  is_done = true;
  await_all(tasks);
}

void woken_goes_before_unstarted() {
  unsigned started = 0;
  const auto go = Promise<void>::create();
  Vector<Future<void>> tasks;
  for (int i = 0; i != 3; ++i) {
    tasks.push_back(as_task(
        0, [](const Promise<void>& gate, unsigned* count) { ++*count, gate.resolve(); }, go, &started));
  }
  go.future().get();
  expect(started == 1, "main to go on before the second task starts");
  await_all(tasks);
}

struct Gauge {
  unsigned now = 0;
  unsigned most = 0;
};

// Main's naps interrupt the tasks, and so would ticks.
template <unsigned Workers>
void tasks_start_as_others_finish() {
  Gauge gauge;
  Vector<Future<void>> tasks;
  for (unsigned i = 0; i != Workers + 2; ++i) {
    tasks.push_back(as_task(
        0,
        [](Gauge* under_way) {
          under_way->most = std::max(under_way->most, ++under_way->now);
          compute_for(2 * kTick + 1);
          --under_way->now;
        },
        &gauge));
  }
  while (!tasks[Workers + 1].is_ready()) io_sleep(kTick + 2);
  await_all(tasks);
  expect(gauge.most == Workers, "as many tasks under way as there are workers");
}

void short_tasks_run_on_beside_endless_main() {
  constexpr unsigned kTasks = 8;
  bool is_done = false;
  for (unsigned i = 1; i != kTasks; ++i) as_task(0, [] {});
  const auto last = as_task(
      0, [](bool* flag) { set(flag); }, &is_done);
  compute_until(&is_done, turn_time(0));
}

// Lean's one thread would have taken the plain task before the other was there.
void plain_task_is_not_overtaken() {
  bool is_done = false;
  const auto plain = as_task(
      0, [](bool* flag) { set(flag); }, &is_done);
  const auto urgent = as_task(
      8, [](const bool* flag) { compute_until(flag, turn_time(0)); }, &is_done);
  io_sleep(1);
  urgent.get();
}

void priorities_and_spawns_set_the_order() {
  std::vector<uint64_t> order;
  uint64_t number = 0;
  Future<void> last;
  for (const uint64_t priority : {8, 0, 3, 0, 5, 3, 0}) {
    last = as_task(
        priority, [](std::vector<uint64_t>* log, uint64_t n) { log->push_back(n); }, &order, number++);
  }
  last.get();
  expect(order == std::vector<uint64_t>{0, 4, 2, 5, 1, 3, 6}, "the order of priority and spawn");
}

// In Lean the first task is blocked in its `get`, and the second has the thread.
void task_starts_beside_one_that_runs_its_child() {
  bool is_done = false;
  const auto parent = as_task(
      0,
      [](const bool* flag) {
        spawn([](const bool* same) { compute_until(same, kDoubt + turn_time(1)); }, flag).get();
      },
      &is_done);
  const auto watchdog = as_task(
      0, [](bool* flag) { set(flag); }, &is_done);
  io_sleep(1);
  parent.get();
}

void one_worker_starts_a_second_task() {
  bool is_done = false;
  const auto tasks = start_computing(1, &is_done, kSecondTask + turn_time(1));
  const auto watchdog = as_task(
      0, [](bool* flag) { set(flag); }, &is_done);
  await_all(tasks);
  expect(milliseconds_passed() >= kSecondTask, "the first task to have the worker until then");
}

void idle_worker_gets_private_task() {
  bool is_done = false;
  const auto task = spawn([](bool* flag) { set(flag); }, &is_done);
  compute_until(&is_done, turn_time(0));
  task.get();
}

// The holder is always inside the lock when its turn ends.
void lock_passes_to_one_that_starves() {
  bool is_done = false;
  FiberLock lock{};
  const auto hog = as_task(
      0,
      [](FiberLock* own, const bool* flag) {
        while (!*flag) {
          expect(milliseconds_passed() <= 2 + 2 * turn_time(0), "the lock within the stated time");
          own->lock();
          compute_for_a_millisecond();
          own->unlock();
        }
      },
      &lock, &is_done);
  io_sleep(2);
  lock.lock();
  is_done = true;
  lock.unlock();
  hog.get();
}

// The watch moves the job at the moment when its owner takes it back.
void admission_against_get() {
  const auto task = as_task(0, [] { return iota(1); });
  compute_for(kTick);
  expect(sum(task.get()) == 1, "the result");
}

}  // namespace

std::vector<Protocol> fairness_protocols() {
  constexpr Promotion kLazy = Promotion::Lazy;
  return {
      {"main_wakes_on_one_worker", main_wakes_beside_endless_tasks<1>, 1, 1, kLazy},
      {"main_wakes_on_two_workers", main_wakes_beside_endless_tasks<2>, 2, 2, kLazy},
      {"watchdog_starts_on_one_worker", last_task_starts_beside_endless_main<1>, 1, 1, kLazy},
      {"watchdog_starts_on_two_workers", last_task_starts_beside_endless_main<2>, 2, 2, kLazy},
      {"watchdog_starts_without_wake_ups", last_task_starts_beside_endless_main<3>, 3, 2, kLazy, true},
      {"woken_runs_beside_its_waker", woken_runs_beside_its_waker, 2, 2, kLazy},
      {"all_that_woke_take_turns", all_that_woke_take_turns, 1, 2, kLazy},
      {"woken_goes_before_unstarted", woken_goes_before_unstarted, 1, 0, kLazy},
      {"one_task_under_way", tasks_start_as_others_finish<1>, 1, 2, kLazy},
      {"two_tasks_under_way", tasks_start_as_others_finish<2>, 2, 2, kLazy},
      {"short_tasks_run_on", short_tasks_run_on_beside_endless_main, 1, 1, kLazy},
      {"plain_task_is_not_overtaken", plain_task_is_not_overtaken, 1, 1, kLazy},
      {"order_of_priority_and_spawn", priorities_and_spawns_set_the_order, 1, 0, kLazy},
      {"task_starts_beside_a_parent", task_starts_beside_one_that_runs_its_child, 1, 2, kLazy},
      {"second_task_on_one_worker", one_worker_starts_a_second_task, 1, 2, kLazy},
      {"idle_worker_gets_private_task", idle_worker_gets_private_task, 2, 1, kLazy},
      {"private_task_without_wake_ups", idle_worker_gets_private_task, 2, 1, kLazy, true},
      {"lock_passes_to_one_that_starves", lock_passes_to_one_that_starves, 1, 2, kLazy},
      {"admission_against_get", admission_against_get, 1, 0, kLazy},
  };
}

}  // namespace beans::stress
