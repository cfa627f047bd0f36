// The typed C++ API, as a host program uses it.
#include <oneapi/tbb/parallel_for.h>

#include <thread>

#include "tests/runtime/fixture.h"

namespace beans::support {
namespace {

using Api = Counted;

template <class Function, class... Captures>
constexpr bool kCanSpawn = requires(Function function, Captures... captures) {
  spawn(function, captures...);
};

TEST_F(Api, AnUnsharedValueCannotBeSmuggledIntoATask) {
  const List list = iota(3);
  const auto captures_by_itself = [list] { return sum(list); };
  const auto takes_anything = [](const auto& /*value*/) {};
  EXPECT_FALSE(kCanSpawn<decltype(captures_by_itself)>);
  EXPECT_FALSE((kCanSpawn<decltype(takes_anything), const List*>));
  EXPECT_FALSE((kCanSpawn<decltype(takes_anything), const Cons*>));
  EXPECT_FALSE((kCanSpawn<decltype(takes_anything), std::reference_wrapper<const List>>));
  EXPECT_FALSE((kCanSpawn<decltype(takes_anything), std::span<const List>>));
  EXPECT_TRUE((kCanSpawn<decltype(takes_anything), std::span<const int>>));
  EXPECT_FALSE((kCanSpawn<decltype(takes_anything), Borrowed<Cons>>));
  EXPECT_FALSE((kCanSpawn<decltype(takes_anything), std::vector<List>>));
  EXPECT_TRUE((kCanSpawn<decltype(takes_anything), List>));
}

struct Mixed : Fields<char, List, double, Vector<short>, uint16_t> {};

TEST_F(Api, FieldsKeepTheirOrderWhileHandlesAreLaidOutFirst) {
  Owned<Mixed> node = share(make<Mixed>('x', iota(4), 2.5, {1, 2}, 7));
  const Owned<Mixed> before = node;
  node.edit().at<2>() = 3.5;
  EXPECT_EQ(before->at<2>(), 2.5);
  EXPECT_EQ(std::tuple(node->at<0>(), sum(node->at<1>()), node->at<2>(), node->at<3>()[1], node->at<4>()),
            std::tuple('x', 10U, 3.5, 2, 7));
  EXPECT_TRUE(is_mt(node->at<3>()));
}

TEST_F(Api, BorrowingCountsNothing) {
  const List list = iota(10);
  uint64_t total = 0;
  for (Borrowed<Cons> cell = list; cell; cell = cell->tail()) total += cell->head();
  EXPECT_EQ(total, 55U);
  EXPECT_EQ(counted(Event::PlainOp), 0U);
}

TEST_F(Api, MisuseThrows) {
  EXPECT_THROW(List()->head(), std::logic_error);
  EXPECT_THROW(Future<int>().get(), std::logic_error);
  EXPECT_THROW(Vector<List>({iota(1)}).set(1, iota(1)), std::out_of_range);
  EXPECT_THROW(Promise<int>::create().reject(nullptr), std::invalid_argument);
  const Runtime runtime(1);
  EXPECT_THROW(Runtime(1), std::logic_error);
}

TEST_F(Api, AnExceptionComesOutOfGetThroughMapAndBind) {
  const Runtime runtime(2);
  const auto failed =
      spawn([](List list) -> int { throw std::range_error(std::to_string(sum(std::move(list)))); }, iota(3));
  const auto later = failed.map([](int n) { return n + 1; }).bind([](int n) { return ready(n); });
  EXPECT_THROW(failed.get(), std::range_error);
  EXPECT_THAT([&] { later.get(); }, testing::ThrowsMessage<std::range_error>("6"));
}

TEST_F(Api, ATaskMayWaitInsideAHandler) {
  const Runtime runtime(2);
  const auto gate = Promise<void>::create();
  std::vector<Future<int>> tasks(20);
  for (int i = 0; i != 20; ++i) {
    tasks[i] = spawn(
        [](const Future<void>& opened, int number) {
          try {
            try {
              throw std::runtime_error(std::to_string(number));
            } catch (...) {
              io_sleep(1);
              opened.get();
              throw;
            }
          } catch (const std::runtime_error& error) {
            return std::stoi(error.what());
          }
        },
        gate.future(), i);
  }
  gate.resolve();
  for (int i = 0; i != 20; ++i) EXPECT_EQ(tasks[i].get(), i);
}

TEST_F(Api, APromiseIsResolvedOnceOrBroken) {
  const Runtime runtime(1);
  const auto promise = Promise<int>::create();
  EXPECT_FALSE(promise.future().is_ready());
  promise.resolve(1);
  promise.reject(std::make_exception_ptr(std::range_error("late")));
  EXPECT_EQ(promise.future().get(), 1);
  const Future<int> broken = Promise<int>::create().future();
  EXPECT_THROW(broken.get(), std::future_error);
}

TEST_F(Api, APromiseMayGoToAHostThreadAsItIs) {
  const Runtime runtime(1);
  const auto promise = Promise<List>::create();
  EXPECT_TRUE(is_mt(promise));
  const std::jthread giver([promise] { promise.resolve(iota(3)); });
  EXPECT_EQ(sum(promise.future().get()), 6U);
}

TEST_F(Api, WorksFromHostThreadsAndBesideOneTbbAcrossRestarts) {
  const List list = share(iota(100));
  for (unsigned workers = 1; workers != 4; ++workers) {
    const Runtime runtime(workers);
    std::atomic<uint64_t> total = 0;
    const auto add = [&](int /*index*/) {
      total += spawn([](List captured) { return sum(std::move(captured)) + fork_fib(10); }, list).get();
    };
    std::thread other(add, 0);
    tbb::parallel_for(0, 9, add);
    other.join();
    EXPECT_EQ(total, 10 * (triangle(100) + 55));
  }
}

}  // namespace
}  // namespace beans::support
