// The typed C++ API, as a host program uses it.
#include <oneapi/tbb/parallel_for.h>

#include <thread>

#include "tests/runtime/fixture.h"

namespace beans::support {
namespace {

using Api = Counted;

TEST_F(Api, OnlyHandlesAndPlainBytesAreStorable) {
  EXPECT_FALSE(Storable<const List*>);
  EXPECT_FALSE(Storable<const Cons*>);
  EXPECT_FALSE(Storable<std::reference_wrapper<const List>>);
  EXPECT_FALSE(Storable<std::span<const List>>);
  EXPECT_FALSE((Storable<std::pair<int, const List*>>));
  EXPECT_FALSE((Storable<std::tuple<const List&>>));
  EXPECT_FALSE((Storable<std::pair<int, List>>));
  EXPECT_FALSE(Storable<Borrowed<Cons>>);
  EXPECT_FALSE(Storable<std::vector<List>>);
  EXPECT_TRUE(Storable<std::span<const int>>);
  EXPECT_TRUE((Storable<std::pair<int, double>>));
  EXPECT_TRUE(Storable<List>);
}

TEST_F(Api, SharingLastsThroughEveryUpdate) {
  Vector<List> table = share(Vector<List>());
  table.push_back(iota(2));
  EXPECT_TRUE(is_mt(table) && is_mt(table[0]));
  const Vector<List> copy = table;
  table.set(0, iota(3));
  EXPECT_TRUE(is_mt(table) && is_mt(table[0]));
  table.pop_back();
  EXPECT_TRUE(is_mt(table));
  Vector<List> moved = std::move(table);
  table = Vector<List>{iota(1)};
  EXPECT_TRUE(is_mt(table) && is_mt(table[0]));

  List list = share(iota(1));
  list.edit().at<1>() = iota(4);
  EXPECT_TRUE(is_mt(list) && is_mt(list->tail()));
  Text text = share(Text("a"));
  EXPECT_TRUE(is_mt(text += std::string(1000, 'b')));
}

TEST_F(Api, TextHasValueSemantics) {
  Text text = "ab";
  const Text before = text;
  for (int i = 0; i != 8; ++i) text += text;
  EXPECT_EQ(before, "ab");
  EXPECT_EQ(text.size(), 512U);
  EXPECT_EQ(text.view().substr(508), "abab");
  EXPECT_EQ(Text() + "", Text());
}

std::pair<int, int> divide(std::pair<int, int> operands) {
  return {operands.first / operands.second, operands.first % operands.second};
}

TEST_F(Api, TasksTakePlainFunctionsAndPairs) {
  const Runtime runtime(2);
  EXPECT_EQ(spawn(divide, std::pair(47, 10)).map(divide).get(), std::pair(0, 4));
}

TEST_F(Api, ASharedRefLosesNoUpdate) {
  const Runtime runtime(4);
  const SharedRef log{Vector<int>()};
  const auto append = [](size_t i, const SharedRef<Vector<int>>& shared) {
    return shared.modify([i](Vector<int>& all) { return all.push_back(static_cast<int>(i)), all.size(); });
  };
  EXPECT_EQ(parallel::reduce(parallel::tabulate(1000, append, log), 0, std::plus()), triangle(1000));
  EXPECT_THROW(log.modify([](Vector<int>& all) { all.set(1000, 0); }), std::out_of_range);
  EXPECT_EQ(log.exchange({7}).size(), 1000U);
  EXPECT_EQ(log.get()[0], 7);
}

TEST_F(Api, ParallelOperationsAgreeWithSequentialOnes) {
  const Runtime runtime(3);
  const auto as_std = [](const Vector<Text>& texts) { return std::vector<Text>(texts.begin(), texts.end()); };
  const auto is_shorter = [](const Text& a, const Text& b) { return a.size() < b.size(); };
  const auto has_digit = [](const Text& text, char digit) {
    return text.view().find(digit) != std::string::npos;
  };
  for (const size_t size : {0, 1, 2, 255, 257, 1000}) {
    const Vector<Text> texts =
        parallel::tabulate(size, [](size_t i) { return Text(std::to_string(i * 7919 % 1009)); });
    std::vector<Text> expected = as_std(texts);
    std::partial_sum(texts.begin(), texts.end(), expected.begin());
    EXPECT_EQ(as_std(parallel::scan(texts, "", std::plus())), expected);
    EXPECT_EQ(parallel::reduce(texts, "", std::plus()), size == 0 ? Text() : expected.back());
    expected = as_std(texts);
    std::ranges::stable_sort(expected, is_shorter);
    EXPECT_EQ(as_std(parallel::sort(texts, is_shorter)), expected);
    expected = as_std(texts);
    std::erase_if(expected, [&](const Text& text) { return !has_digit(text, '7'); });
    EXPECT_EQ(as_std(parallel::filter(texts, has_digit, '7')), expected);
  }
  const auto fails_late = [](size_t i) { return i == 900 ? throw std::range_error("late") : Text("x"); };
  EXPECT_THROW(parallel::tabulate(1000, fails_late), std::range_error);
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
