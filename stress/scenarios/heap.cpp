// Scenarios about counts: every way in which a value reaches another thread, and its last drops.
#include "stress/scenario.h"

namespace beans::stress {
namespace {

constexpr unsigned kRacers = 3;

void shared_captures(const Round& round) {
  for (uint64_t i = 0; i != 4 * round.scale; ++i) {
    const uint64_t total = race(
        kRacers, [](unsigned, const List& list) { return sum(list) + sum(list); }, iota(40));
    expect(total == kRacers * 2 * triangle(40), "every task to read the whole capture");
  }
}

void shared_results(const Round& round) {
  for (uint64_t i = 0; i != 4 * round.scale; ++i) {
    const auto source = as_task(0, [] { return iota(40); });
    while (i % 2 == 0 && !source.is_ready()) {
    }
    const uint64_t total = race(
        kRacers, [](unsigned, const Future<List>& task) { return sum(task.get()); }, source);
    expect(total == kRacers * triangle(40), "every task to read the whole result");
  }
}

// The task is marked while it runs inline, so its result must be marked when it ends.
void marked_while_running(const Round& round) {
  for (uint64_t i = 0; i != 4 * round.scale; ++i) {
    const auto source = spawn([] { return park_briefly(), iota(40); });
    const auto reader = spawn([](const Future<List>& task) { return sum(task.get()); }, source);
    expect(sum(source.get()) + reader.get() == 2 * triangle(40), "both to read the whole result");
  }
}

void constants(const Round& round) {
  static std::atomic<unsigned> evaluations;  // relaxed: any order that it gave could hide a race
  for (uint64_t i = 0; i != 4 * round.scale; ++i) {
    evaluations.store(0, std::memory_order_relaxed);
    Constant constant;
    const auto read = [](unsigned, Constant* shared) {
      const auto compute = [] {
        evaluations.fetch_add(1, std::memory_order_relaxed);
        return make<Cons>(0, spawn([] { return iota(30); }).get()).release();
      };
      return sum(Handle::adopt<List>(force(*shared, compute)));
    };
    expect(race(kRacers, read, &constant) == kRacers * triangle(30), "every task to read the constant");
    expect(evaluations.load(std::memory_order_relaxed) == 1, "one evaluation of a constant");
  }
}

// Some drop the list while others update it: whoever is last at a cell may take it back.
void last_drops(const Round& round) {
  const auto drop_or_update = [](unsigned index, List list) {
    return index % 2 == 0 ? sum(std::move(list)) : sum(add_to_each(std::move(list), 1)) - 30;
  };
  for (uint64_t i = 0; i != 6 * round.scale; ++i) {
    const unsigned racers = 2 + i % 3;
    expect(race(racers, drop_or_update, iota(30)) == racers * triangle(30),
           "no task to see another's update");
  }
}

void array_hand_offs(const Round& round) {
  const auto update = [](unsigned index, Vector<List> lists) {
    lists.set(index, iota(1));
    uint64_t total = 0;
    for (const List& list : lists) total += sum(list);
    return total;
  };
  for (uint64_t i = 0; i != 4 * round.scale; ++i) {
    expect(race(kRacers, update, Vector<List>(80, iota(2))) == kRacers * (79 * 3 + 1),
           "each to update its own array");
  }
}

// A large array goes back and forth, and is written in every way in between.
void logged_arrays(const Round& round) {
  std::mt19937_64 random(round.seed);
  const auto read = [](unsigned, const Vector<List>& lists) {
    uint64_t total = 0;
    for (const List& list : lists) total += sum(list);
    return total;
  };
  Vector<List> lists(100, iota(1));
  for (uint64_t i = 0; i != 8 * round.scale; ++i) {
    for (uint64_t writes = i % 4 == 3 ? 40 : 1; writes != 0; --writes) {
      const size_t position = random() % lists.size();
      lists.set(position, iota(1));
      lists.set(random() % lists.size(), iota(1));
      lists = Handle::adopt<Vector<List>>(
          array_swap<Word>(lists.release(), to_small(position), to_small(random() % 100)));
    }
    lists.pop_back();
    for (int pushes = 0; pushes != 2; ++pushes) lists.push_back(iota(1));
    expect(race(2, read, lists) == 2 * lists.size(), "every task to read every element");
  }
}

void pinning(const Round& round) {
  const auto count_or_persist = [](unsigned index, const List& list) {
    return sum(index == 0 ? persist(list) : list);
  };
  for (uint64_t i = 0; i != 4 * round.scale; ++i) {
    expect(race(kRacers, count_or_persist, iota(30)) == kRacers * triangle(30),
           "a list to survive its counts sticking");
  }
}

void overflow(const Round& round) {
  const auto hold_many = [](unsigned, const List& list) {
    const std::vector<List> copies(50, list);
    return sum(Vector<List>(7, list)[0]);
  };
  for (uint64_t i = 0; i != 4 * round.scale; ++i) {
    const List list = iota(3);
    inc_by(list.word(), -kStuckLimit - 30 - i % 10);
    mark_mt(list.word());
    expect(race(kRacers, hold_many, list) == kRacers * triangle(3), "a list to survive its count's overflow");
    expect(detail::peek_count(list.word()) <= kStuckLimit, "the count to stick");
    list.word()->count = -1;  // only this reference is left, and the leak checks should not find it
  }
}

// Sanitized builds take objects from malloc, so this calls the free lists itself.
void cross_thread_frees(const Round& round) {
  constexpr size_t kWords = kMaxSmallWords;
  constexpr size_t kCells = 10000;  // more than a thread keeps for itself
  const auto take_all = [](std::vector<Word>* cells, uint64_t stamp) {
    for (size_t i = 0; i != kCells; ++i) {
      cells->push_back(detail::take_cell(kWords));
      fields(cells->back())[1] = to_small(stamp + i);
    }
  };
  const auto give_all = [](std::vector<Word>* cells, uint64_t stamp) {
    for (Word cell : *cells) {
      expect(fields(cell)[1] == to_small(stamp++), "no cell to be handed out twice");
      detail::give_cell(cell, kWords);
    }
  };
  for (uint64_t i = 0; i != round.scale; ++i) {
    std::array<std::vector<Word>, 2> cells;
    take_all(cells.data(), 0);
    const auto giver = as_task(kDedicated, give_all, cells.data(), uint64_t{0});
    take_all(&cells[1], kCells);
    giver.get();
    give_all(&cells[1], kCells);
  }
}

void references(const Round& round) {
  const auto use = [](unsigned index, const Ref<List>& cell, const Ref<uint64_t>& counter) {
    for (int i = 0; i != 10; ++i) {
      if (index == 0) cell.set(iota(2));
      if (index == 1) cell.modify([](List list) { return add_to_each(std::move(list), 2); });
      const List seen = index == 2 ? cell.swap(iota(2)) : cell.get();
      expect(sum(seen) == 2 * seen->head() + 1, "no torn value in a reference");
      counter.modify([](uint64_t n) { return n + 1; });
    }
    return uint64_t{0};
  };
  for (uint64_t i = 0; i != 2 * round.scale; ++i) {
    const auto counter = Ref<uint64_t>::create(0);
    race(4, use, Ref<List>::create(iota(2)), counter);
    expect(counter.get() == 40, "no lost update");
  }
}

void thunks(const Round& round) {
  for (uint64_t i = 0; i != 4 * round.scale; ++i) {
    std::atomic<unsigned> runs = 0;  // relaxed: any order that it gave could hide a race
    const auto compute = [](std::atomic<unsigned>* count, List list) {
      count->fetch_add(1, std::memory_order_relaxed);
      park_briefly();
      return add_to_each(std::move(list), 1);
    };
    const auto thunk = Lazy<List>::create(compute, &runs, iota(20));
    const auto read = [](unsigned, const Lazy<List>& lazy) { return sum(lazy.get()); };
    const auto early = spawn(read, 0U, thunk);
    if (i % 2 == 0) thunk.get();  // it may become MT while it is being evaluated
    expect(race(kRacers, read, thunk) + early.get() == (kRacers + 1) * (triangle(20) + 20),
           "one value of a thunk");
    expect(runs.load(std::memory_order_relaxed) == 1, "one evaluation of a thunk");
  }
}

uint64_t total(const Borrowed<Tree>& tree) {
  return tree ? total(tree->at<0>()) + tree->at<1>() + total(tree->at<2>()) : 0;
}

// The typed API from a host's own threads: versions of one tree, promises and exceptions.
void host_threads(const Round& round) {
  const Runtime runtime(round.workers);
  Owned<Tree> tree;
  for (uint64_t key = 1; key != 32; ++key) tree = insert(std::move(tree), key * 13 % 32);
  const auto go = Promise<uint64_t>::create();
  const auto host = [&round](const Owned<Tree>& shared, const Future<uint64_t>& key) {
    for (uint64_t i = 0; i != 4 * round.scale; ++i) {
      const auto grown =
          key.map([](uint64_t added, Owned<Tree> base) { return insert(std::move(base), added); }, shared);
      const auto refused = grown.map([](const Owned<Tree>&) -> int { throw Unit{}; });
      expect(total(insert(grown.get(), 1)) == triangle(31) + 8, "each version to have its own keys");
      try {
        refused.get();
        expect(false, "the exception");
      } catch (const Unit&) {
      }
    }
  };
  std::thread first(host, share(tree), go.future());
  std::thread second(host, std::move(tree), go.future());
  go.resolve(7);
  first.join();
  second.join();
}

}  // namespace

std::span<const Scenario> heap_scenarios() {
  static constexpr Scenario kAll[] = {
      {"shared_captures", shared_captures},
      {"shared_results", shared_results},
      {"marked_while_running", marked_while_running},
      {"constants", constants},
      {"last_drops", last_drops},
      {"array_hand_offs", array_hand_offs},
      {"logged_arrays", logged_arrays},
      {"pinning", pinning},
      {"overflow", overflow},
      {"cross_thread_frees", cross_thread_frees},
      {"references", references},
      {"thunks", thunks},
      {"host_threads", host_threads, true},
  };
  return kAll;
}

}  // namespace beans::stress
