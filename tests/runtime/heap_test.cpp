// Counts, promotion, reclaiming, freeing, arrays, the allocator and the checked heap.
#include <random>
#include <thread>

#include "runtime/heap/blocks.h"
#include "tests/runtime/fixture.h"

namespace beans::support {
namespace {

using testing::ElementsAre;
using testing::ExitedWithCode;

using Heap = Counted;

TEST_F(Heap, SingleThreadedValuesNeedNoAtomicOperation) {
  const List list = iota(100);
  EXPECT_EQ(sum(list), triangle(100));
  EXPECT_EQ(counted(Event::AtomicOp), 0U);
  EXPECT_EQ(counted(Event::PlainOp), 200U);
}

TEST_F(Heap, AllAtomicCountsEveryOperationAtomicallyAndStillReuses) {
  observed::start({.stats = true, .all_atomic = true});
  List list = iota(100);
  EXPECT_EQ(sum(list), triangle(100));
  list = add_to_each(std::move(list), 1);
  EXPECT_EQ(counted(Event::PlainOp), 0U);
  EXPECT_EQ(counted(Event::AtomicOp), 200U);
  EXPECT_EQ(counted(Event::Alloc), 100U);
}

TEST_F(Heap, MarkingVisitsEachCellOnce) {
  const List shared = share(iota(50));
  const List longer = share(make<Cons>(0, shared));
  share(longer);
  EXPECT_EQ(counted(Event::Promotion), 51U);
  EXPECT_TRUE(is_mt(shared->tail()));
}

TEST_F(Heap, TheLastOwnerReclaimsCellByCell) {
  List list = share(iota(3));
  for (const List* cell = &list; *cell; cell = &(*cell)->tail()) {
    EXPECT_TRUE(is_mt(*cell));
    EXPECT_TRUE(is_unique(cell->word()));
    EXPECT_TRUE(is_st(*cell));
  }
  list = {};
  EXPECT_EQ(counted(Event::Reclaim), 3U);
  EXPECT_EQ(counted(Event::Alloc), 3U);
  EXPECT_EQ(counted(Event::AtomicOp), 0U);
}

TEST_F(Heap, TheLastOwnerFreesWithoutAnAtomicWrite) {
  share(iota(10));
  EXPECT_EQ(counted(Event::Free), 10U);
  EXPECT_EQ(counted(Event::AtomicOp), 0U);
}

TEST_F(Heap, ASharedValueIsCopiedForAnUpdate) {
  const List original = share(iota(10));
  EXPECT_EQ(sum(add_to_each(original, 1)), triangle(10) + 10);
  EXPECT_EQ(sum(original), triangle(10));
  EXPECT_EQ(counted(Event::Reclaim), 0U);
}

TEST_F(Heap, PersistentValuesAreNeverCountedOrPromoted) {
  const List constant = persist(iota(10));
  restart_counts();
  EXPECT_EQ(sum(share(constant)), triangle(10));
  EXPECT_EQ(counted(Event::PlainOp) + counted(Event::AtomicOp) + counted(Event::Promotion), 0U);
}

TEST_F(Heap, PersistingSticksWhatIsAlreadyShared) {
  const List shared = share(iota(5));
  persist(make<Cons>(0, shared));
  EXPECT_EQ(shared->tail().word()->count, kStuckCount);
  restart_counts();
  EXPECT_EQ(sum(shared), triangle(5));
  EXPECT_EQ(counted(Event::AtomicOp), 0U);
}

TEST_F(Heap, ACountThatWouldOverflowSticksOnEveryPath) {
  const List by_inc = iota(2);
  by_inc.word()->count = INT32_MAX;
  inc(by_inc.word());
  const List by_bulk = iota(2);
  inc_by(by_bulk.word(), size_t{1} << 32U);
  const List by_marking = iota(2);
  by_marking.word()->count = -kStuckLimit;
  mark_mt(by_marking.word());
  const List by_atomic_inc = share(iota(2));
  by_atomic_inc.word()->count = kStuckLimit + 1;
  inc(by_atomic_inc.word());
  for (const List* list : {&by_inc, &by_bulk, &by_marking, &by_atomic_inc}) {
    dec(list->word());
    EXPECT_EQ(list->word()->count, kStuckCount);
    EXPECT_TRUE(is_mt((*list)->tail()));
  }
  expect_leaks(8);
}

struct Link : Fields<Handle, Handle> {};

TEST_F(Heap, DeepValuesAreMarkedAndFreedInConstantStack) {
  constexpr uint64_t kDepth = 1000000;
  Handle chain;
  for (uint64_t i = 0; i != kDepth; ++i) {
    switch (i % 4) {
      case 0: chain = make<Link>(std::move(chain), {}); break;
      case 1: chain = make<Link>({}, std::move(chain)); break;
      case 2: chain = Vector<Handle>(1, std::move(chain)); break;
      default: chain = ready(std::move(chain)); break;
    }
  }
  share(std::move(chain));
  EXPECT_EQ(counted(Event::Promotion), kDepth);
  EXPECT_EQ(counted(Event::Free), kDepth);
}

TEST_F(Heap, ACellMayHaveMoreFieldsThanItsHeaderCanCount) {
  Word cell = alloc_cell<401>(7, 400);
  for (size_t i = 0; i != 400; ++i) fields(cell)[i] = iota(1).release();
  mark_mt(cell);
  dec(cell);
  EXPECT_EQ(counted(Event::Promotion), 401U);
  EXPECT_EQ(counted(Event::Free), 401U);
}

TEST_F(Heap, AFinaliserRunsAtTheLastDrop) {
  int runs = 0;
  Handle file = Handle::adopt<Handle>(alloc_external(&runs, [](void* data) { ++*static_cast<int*>(data); }));
  Handle holder = make<Link>({}, file);
  file = {};
  EXPECT_EQ(runs, 0);
  holder = {};
  EXPECT_EQ(runs, 1);
}

TEST_F(Heap, AnArrayIsCopiedOnlyWhileItIsShared) {
  Vector<int> numbers{1, 2, 3};
  numbers.set(0, 9);
  EXPECT_EQ(counted(Event::Copy), 0U);
  const Vector<int> snapshot = numbers;
  numbers.set(1, 8);
  numbers = share(std::move(numbers));
  numbers.push_back(4);
  EXPECT_THAT(std::vector(snapshot.begin(), snapshot.end()), ElementsAre(9, 2, 3));
  EXPECT_THAT(std::vector(numbers.begin(), numbers.end()), ElementsAre(9, 8, 3, 4));
  EXPECT_EQ(counted(Event::Copy), 1U);
  EXPECT_EQ(counted(Event::CopiedBytes), 12U);
}

TEST_F(Heap, MarkingAnArrayAgainScansOnlyWhatWasWritten) {
  Vector<List> lists = share(Vector<List>(100000, {}));
  EXPECT_EQ(counted(Event::Scanned), 100000U);
  restart_counts();
  for (size_t round = 0; round != 100; ++round) {
    lists.set(round * 997, iota(1));
    lists.push_back(iota(1));
    lists = share(std::move(lists));
    EXPECT_TRUE(is_mt(lists[round * 997]) && is_mt(lists[lists.size() - 1]));
  }
  EXPECT_EQ(counted(Event::Scanned), 200U);
}

TEST_F(Heap, NoSequenceOfUpdatesHidesAnElementFromMarking) {
  std::mt19937 random(1);
  Vector<List> lists(200, {});
  for (int step = 0; step != 20000; ++step) {
    Word some = to_small(random() % lists.size());
    const auto update = [&](Word updated) { lists = Handle::adopt<Vector<List>>(updated); };
    switch (random() % 8) {
      case 0: lists.set(from_small(some), iota(1)); break;
      case 1: update(array_swap<Word>(lists.release(), some, to_small(0))); break;
      case 2: lists.push_back(iota(1)); break;
      case 3: lists.size() > 100 ? lists.pop_back() : void(); break;
      case 4: update(array_shrink<Word>(lists.release(), to_small(100 + random() % 300))); break;
      case 5: update(array_append<Word>(lists.release(), Vector<List>(random() % 50, iota(1)).word())); break;
      case 6: update(array_release<Word>(lists.release(), some)); break;
      default:
        lists = share(std::move(lists));
        for (const List& list : lists) ASSERT_TRUE(!list || is_mt(list)) << "at step " << step;
    }
  }
}

struct Flat {
  static constexpr unsigned kRefs = 1;
  Word list;
  double weight;
};

TEST_F(Heap, ArraysCountTheReferencesInsideFlatElements) {
  const List list = iota(2);
  Word array = array_replicate<Flat>(to_small(100), {List(list).release(), 0.5});
  Word part = array_extract<Flat>(array, to_small(90), to_small(500));
  EXPECT_EQ(list.word()->count, 111);
  array = array_shrink<Flat>(array_append<Flat>(array, part), to_small(105));
  array = array_release<Flat>(array_pop<Flat>(array), to_small(0));
  EXPECT_EQ(list.word()->count, 114);
  mark_mt(array);
  EXPECT_TRUE(is_mt(list->tail()));
  EXPECT_EQ(array_get<Flat>(array, to_small(103)).weight, 0.5);
  dec(array);
  dec(part);
  EXPECT_EQ(list.word()->count, -1);
}

TEST_F(Heap, ABadIndexOrAnAbsurdSizeEndsTheProgramWithAMessage) {
  const Vector<int> numbers{1};
  EXPECT_FALSE(array_has<int>(numbers.word(), numbers.word()));  // a pointer stands for a big number
  EXPECT_EXIT(array_get<int>(numbers.word(), to_small(1)), ExitedWithCode(1),
              "^beans: array index out of bounds: index 1, size 1\n$");
  EXPECT_EXIT(Vector<int>(size_t{1} << 50U, 0), ExitedWithCode(1), "^beans: out of memory\n$");
}

TEST_F(Heap, CellsThatAnotherThreadFreesFlowBack) {
  const Runtime runtime(1);
  size_t after_warm_up = 0;
  for (int round = 0; round != 60; ++round) {
    spawn([](List list) { list = {}; }, iota(100000)).get();
    if (round == 9) after_warm_up = detail::small_heap_bytes();
  }
  EXPECT_LE(detail::small_heap_bytes(), after_warm_up + (size_t{4} << 20U));  // 120 MB were allocated since
}

TEST_F(Heap, AfterAMassFreeCellsComeInAddressOrderAndServeOtherSizes) {
  std::vector<List> cells(200000);
  for (List& cell : cells) cell = iota(1);
  std::shuffle(cells.begin(), cells.end(), std::mt19937(1));
  for (List& cell : cells) cell = {};
  size_t neighbours = 0;
  for (size_t i = 0; i != cells.size(); ++i) {
    cells[i] = iota(1);
    if (i != 0 && cells[i].word() == cells[i - 1].word() + 3) ++neighbours;
  }
  EXPECT_GT(neighbours, cells.size() * 9 / 10);
  cells.clear();
  const size_t bytes = detail::small_heap_bytes();
  std::vector<Vector<int>> larger(50000);
  for (Vector<int>& array : larger) array = Vector<int>(10, 0);
  EXPECT_EQ(detail::small_heap_bytes(), bytes);
}

class CheckedHeap : public Counted {
 protected:
  static void check() { observed::start({.check_heap = true}); }
};

constexpr Site kOrigin{"origin.lean", 3, 5, "make"};

TEST_F(CheckedHeap, TrapsADoubleFree) {
  const auto fault = [] {
    check();
    at_site(&kOrigin);
    Word cell = iota(1).release();
    dec(cell);
    dec(cell);
  };
  EXPECT_EXIT(fault(), ExitedWithCode(1), "double free.*allocated at origin.lean:3:5");
}

TEST_F(CheckedHeap, TrapsAUseAfterFreeHoweverLate) {
  const auto fault = [] {
    check();
    Word stale = iota(1).word();
    for (int i = 0; i != 10000; ++i) iota(1);
    const List newer = iota(1);
    check_live(stale);
  };
  EXPECT_EXIT(fault(), ExitedWithCode(1), "use after free");
}

TEST_F(CheckedHeap, TrapsAnStCountTouchedByAnotherOwner) {
  const auto fault = [] {
    check();
    const List list = iota(1);
    std::thread([&] { sum(list); }).join();
  };
  EXPECT_EXIT(fault(), ExitedWithCode(1), "does not own it");
}

TEST_F(CheckedHeap, TrapsASharedObjectThatReachesAnStOne) {
  const auto fault = [](List (*promote)(List)) {
    check();
    const List list = promote(iota(1));
    fields(list.word())[0] = iota(1).release();
    sum(list);
  };
  EXPECT_EXIT(fault(share<List>), ExitedWithCode(1), "an MT object reaches an ST one");
  EXPECT_EXIT(fault(persist<List>), ExitedWithCode(1), "a persistent object reaches a counted one");
}

TEST_F(CheckedHeap, TrapsAFreeUnderABorrow) {
  const auto fault = [] {
    check();
    List list = iota(1);
    const Borrowed<Cons> view = list;
    list = {};
  };
  EXPECT_EXIT(fault(), ExitedWithCode(1), "freed while it is borrowed");
}

TEST_F(CheckedHeap, ReportsLeaksAndNamesCycles) {
  const auto leak = [](bool tied) {
    check();
    at_site(&kOrigin);
    {
      const auto ref = Ref<Handle>::create({});
      tied ? ref.set(make<Link>(ref, {})) : inc(ref.word());
    }
    observed::finish(true);
  };
  EXPECT_EXIT(leak(false), ExitedWithCode(1), "1 leaked\n  1 allocated at origin.lean:3:5 \\(in make\\)\n");
  EXPECT_EXIT(leak(true), ExitedWithCode(1), "2 allocated at .*held by a cycle");
}

TEST_F(CheckedHeap, WhatAConstantReferenceHoldsHasNotLeaked) {
  const auto run = [] {
    check();
    persist(Ref<List>::create({})).set(iota(3));
    observed::finish(true);
    exit_now(7);
  };
  EXPECT_EXIT(run(), ExitedWithCode(7), "^$");
}

}  // namespace
}  // namespace beans::support
