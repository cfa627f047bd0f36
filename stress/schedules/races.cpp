// The runtime's small protocols, each against those that it may meet.
#include "runtime/base/sync.h"
#include "stress/scenario.h"
#include "stress/schedules/protocols.h"

namespace beans::stress {
namespace {

void drop(List list) { list = {}; }
void update(List list) { expect(sum(add_to_each(std::move(list), 1)) == 5, "nobody else's update"); }

template <int Others>
void drop_against_reclaim() {
  List list = iota(2);
  as_task(
      0, [](List own) { drop(std::move(own)); }, list);
  if (Others == 2)
    as_task(
        0, [](List own) { update(std::move(own)); }, list);
  update(std::move(list));
}

// Whoever frees a cell must come after the other's reads of it.
void last_drops() {
  const auto read = [](const List& list) { expect(list->head() == 1, "a live cell"); };
  const List list = iota(1);
  as_task(0, read, list);
  read(list);
}

// This `get` may find the task finished, and then takes no lock.
void result_against_late_get() {
  const auto task = as_task(0, [] { return iota(1); });
  detail::schedule_point();
  expect(task.get()->head() == 1, "the result");
}

void claim_against_publish() {
  expect(sum(spawn([](List list) { return list; }, iota(1)).get()) == 1, "the first result");
  expect(sum(spawn([] { return iota(2); }).get()) == 3, "the second result, under the same offer");
}

void two_claims_against_a_worker() {
  const auto task = spawn([] { return iota(1); });
  as_task(
      0, [](Future<List> shared) { expect(sum(std::move(shared).get()) == 1, "the result"); }, task);
  expect(sum(task.get()) == 1, "the result");
}

void drop_against_start() {
  spawn([](List list) { return list; }, iota(1)).map([](List list) { return list; });
}

// The worker hands the first map's result on unmarked, unless the handle to that map is still there.
void hand_on_against_get() {
  const auto start = Promise<int>::create();
  Future<List> first = start.future().map([](int) { return iota(1); });
  const Future<List> second = first.map([](List list) { return add_to_each(std::move(list), 1); });
  start.resolve(0);
  expect(sum(std::move(first).get()) == 1, "the first result, unchanged");
  expect(sum(second.get()) == 2, "the second result");
}

void hand_on_against_drop() {
  const auto start = Promise<int>::create();
  const Future<List> last =
      start.future().map([](int) { return iota(1); }).map([](List list) { return list; });
  start.resolve(0);
}

void drop_against_bind() {
  const auto inner = Promise<int>::create();
  ready(0).bind([](int, Future<int> result) { return result; }, inner.future());
  inner.resolve(1);
}

template <int Waiters>
void park_against_wake() {
  const auto promise = Promise<List>::create();
  const Future<List> result = promise.future();
  as_task(
      0, [](const Promise<List>& own) { own.resolve(iota(1)); }, promise);
  if (Waiters == 2)
    as_task(
        0, [](const Future<List>& own) { expect(sum(own.get()) == 1, "the value"); }, result);
  expect(sum(result.get()) == 1, "the value");
}

void attach_against_finish() {
  const auto promise = Promise<int>::create();
  as_task(
      0, [](const Promise<int>& own) { own.resolve(1); }, promise);
  expect(promise.future().map([](int n) { return n + 1; }).get() == 2, "the continuation's result");
}

void wait_any_against_two_wakers() {
  const Vector<Future<int>> tasks{as_task(0, [] { return 0; }), as_task(0, [] { return 1; })};
  expect(tasks[from_small(io_wait_any(tasks.word()))].is_ready(), "a finished task");
}

template <int Others>
void thunk() {
  const auto lazy = Lazy<List>::create([](List list) { return add_to_each(std::move(list), 1); }, iota(1));
  const auto read = [](const Lazy<List>& own) { expect(own.get()->head() == 2, "one evaluation"); };
  for (int i = 0; i != Others; ++i) as_task(0, read, lazy);
  read(lazy);
}

template <int Others>
void reference() {
  const auto cell = Ref<List>::create(iota(1));
  const auto add = [](const Ref<List>& own) {
    own.modify([](List list) { return add_to_each(std::move(list), 1); });
  };
  const auto adder = as_task(0, add, cell);
  if (Others == 2)
    as_task(
        0, [](const Ref<List>& own) { expect(own.get()->head() <= 3, "a whole value"); }, cell);
  add(cell);
  adder.get();
  expect(cell.get()->head() == 3, "no lost update");
}

void read_against_overwrite() {
  const auto cell = Ref<List>::create(iota(1));
  as_task(
      0, [](const Ref<List>& own) { own.set(iota(1)); }, cell);
  expect(sum(cell.get()) == 1, "a live value");
}

}  // namespace

std::vector<Protocol> race_protocols() {
  return {
      {"drop_against_reclaim", drop_against_reclaim<1>, 2},
      {"drop_against_two_reclaims", drop_against_reclaim<2>, 3},
      {"last_drops", last_drops, 2},
      {"result_against_late_get", result_against_late_get, 2},
      {"claim_against_publish", claim_against_publish, 2},
      {"two_claims_against_a_worker", two_claims_against_a_worker, 3},
      {"drop_against_start", drop_against_start, 2},
      {"hand_on_against_get", hand_on_against_get, 2},
      {"hand_on_against_drop", hand_on_against_drop, 2},
      {"drop_against_bind", drop_against_bind, 2},
      {"park_against_wake", park_against_wake<1>, 2},
      {"two_parks_against_wake", park_against_wake<2>, 3},
      {"attach_against_finish", attach_against_finish, 2},
      {"wait_any_against_two_wakers", wait_any_against_two_wakers, 3},
      {"thunk", thunk<1>, 2},
      {"thunk_with_three", thunk<2>, 3},
      {"reference", reference<1>, 2},
      {"reference_with_three", reference<2>, 3},
      {"read_against_overwrite", read_against_overwrite, 2},
  };
}

}  // namespace beans::stress
