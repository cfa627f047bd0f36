// Memory goes back to the system, threads take little of it, and its end comes with a message.
// Each test runs in a new process, so that the heap has no history.
#include <sys/resource.h>

#include <barrier>
#include <cstring>
#include <functional>
#include <thread>

#include "runtime/heap/allowance.h"
#include "runtime/heap/chunks.h"
#include "runtime/heap/large_objects.h"
#include "runtime/heap/memory_limit.h"
#include "tests/runtime/fixture.h"
#include "tests/runtime/mock_system.h"

namespace beans::detail {
namespace {

using support::process_status;
using testing::ExitedWithCode;

constexpr size_t kMebibyte = size_t{1} << 20U;
constexpr size_t kWords = 8;

size_t resident_mebibytes() { return process_status("RssAnon:") / 1024; }

void require(bool holds, const char* what) {
  if (!holds) fatal(what);
}

// Waits for the alarm. If that never does its work, the test's time limit ends this.
void await_resident_below(size_t mebibytes) {
  while (resident_mebibytes() >= mebibytes) std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

void run_and_exit(const std::function<void()>& body) {
  alarm(100);  // the child must not outlive a test that has timed out
  tune_malloc();
  body();
  _exit(0);
}

void expect_in_new_process(const std::function<void()>& body, int status = 0, const char* errors = "^$") {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run_and_exit(body), ExitedWithCode(status), errors);
}

// A chain of cells through their second field, each holding its own address in the third.
Word take_cells(size_t bytes) {
  Word chain = nullptr;
  for (size_t i = 0; i != bytes / 8 / kWords; ++i) {
    Word cell = take_cell(kWords);
    fields(cell)[1] = std::exchange(chain, cell);
    fields(cell)[2] = cell;
  }
  return chain;
}

// Gives a chain of the survivors: one of every `stride` cells.
Word give_cells(Word chain, size_t stride = SIZE_MAX) {
  Word survivors = nullptr;
  for (size_t i = 1; chain != nullptr; ++i) {
    Word cell = std::exchange(chain, fields(chain)[1]);
    require(fields(cell)[2] == cell, "a live cell has lost its contents");
    if (i % stride == 0) {
      fields(cell)[1] = std::exchange(survivors, cell);
    } else {
      give_cell(cell, kWords);
    }
  }
  return survivors;
}

Word filled_object(size_t bytes) {
  Word object = alloc_object(0, bytes);
  std::memset(fields(object), 1, bytes - sizeof(Object));
  return object;
}

// Takes and frees medium objects, but for small ones in between and at the end.
void peak_of_large_objects(size_t bytes) {
  constexpr size_t kObjectBytes = 40000;
  std::vector<Word> objects(bytes / kObjectBytes);
  for (size_t i = 0; i != objects.size(); ++i) {
    objects[i] = filled_object(kObjectBytes);
    if (i % 100 == 0 || i + 1 == objects.size()) filled_object(2000);
  }
  for (Word object : objects) free_memory(object);
}

TEST(Memory, CellsGoBackAfterAPeak) {
  expect_in_new_process([] {
    give_cells(take_cells(400 * kMebibyte));
    require(resident_mebibytes() < 100, "most of the peak is still there");
    await_resident_below(24);
  });
}

TEST(Memory, AFewSurvivorsDoNotKeepTheirChunks) {
  expect_in_new_process([] {
    Word survivors = give_cells(take_cells(300 * kMebibyte), kChunkBytes / 8 / kWords);
    require(resident_mebibytes() < 110, "most of the peak is still there");
    await_resident_below(32);
    const size_t mapped = small_heap_bytes();
    Word again = take_cells(200 * kMebibyte);
    require(small_heap_bytes() == mapped, "the blocks beside the survivors are not used again");
    give_cells(again);
    give_cells(survivors);
  });
}

TEST(Memory, TheAllowanceGrowsByWhatIsTakenAgainAndShrinksWhenIdle) {
  Allowance allowance;
  const size_t least = allowance.bytes();
  allowance.note_taken(900);
  allowance.note_returned(500);
  EXPECT_EQ(allowance.bytes(), least);
  allowance.note_taken(900);
  EXPECT_EQ(allowance.bytes(), least + 500);
  allowance.note_idle(900);
  EXPECT_EQ(allowance.bytes(), least);
}

TEST(Memory, LargeObjectsGoBackAfterAPeak) {
  expect_in_new_process([] {
    peak_of_large_objects(400 * kMebibyte);
    require(resident_mebibytes() < 100, "most of the peak is still there");
    await_resident_below(24);
  });
}

TEST(Memory, TheEndOfAThreadsArenaGoesBack) {
  expect_in_new_process([] {
    std::thread([] {
      free_memory(filled_object(30 * kMebibyte));
      await_resident_below(16);
    }).join();
  });
}

TEST(Memory, ASmallProgramStartsNoThread) {
  expect_in_new_process([] {
    for (int round = 0; round != 50; ++round) {
      give_cells(take_cells(4 * kMebibyte));
      free_memory(filled_object(4 * kMebibyte));
    }
    require(process_status("Threads:") == 1, "a thread was started");
  });
}

TEST(Memory, ThreadsShareChunksAndLeaveTheirCellsBehind) {
  expect_in_new_process([] {
    constexpr size_t kThreads = 200;
    std::barrier all_alive(kThreads);
    std::vector<Word> survivors(kThreads);
    std::vector<std::thread> threads;
    threads.reserve(kThreads);
    for (Word& survivor : survivors) {
      threads.emplace_back([&] {
        survivor = give_cells(take_cells(kBlockBytes / 4), 100);
        all_alive.arrive_and_wait();
      });
    }
    for (std::thread& thread : threads) thread.join();
    const size_t mapped = small_heap_bytes();
    require(mapped <= kThreads * kBlockBytes + kChunkBytes, "a thread has taken more than a block");
    give_cells(take_cells(kThreads * kBlockBytes * 9 / 10));
    require(small_heap_bytes() == mapped, "the cells of ended threads are not used");
    for (Word survivor : survivors) give_cells(survivor);
  });
}

TEST(Memory, MallocsArenasLeaveRoomUnderALimitOnAddresses) {
  expect_in_new_process([] {
    constexpr size_t kThreads = 16;
    const rlimit limit{2048 * kMebibyte, 2048 * kMebibyte};
    setrlimit(RLIMIT_AS, &limit);
    tune_malloc();
    std::barrier all_alive(kThreads + 1);
    const size_t before = process_status("VmSize:");
    for (size_t i = 0; i != kThreads; ++i) {
      std::thread([&] {
        filled_object(1000);
        all_alive.arrive_and_wait();
        pause();
      }).detach();
    }
    all_alive.arrive_and_wait();
    require(process_status("VmSize:") - before < size_t{512} * 1024, "the arenas take too many addresses");
    _exit(0);
  });
}

// Runs `body` in a mock control group of 128 MB, which nothing but the runtime enforces.
void expect_in_group(const std::function<void()>& body, int status = 0, const char* errors = "^$") {
  // The new process runs the test again up to here, and must use its parent's tree.
  std::optional<support::MockSystem> system;
  if (std::getenv("BEANS_TEST_ROOT") == nullptr) {
    system.emplace().join_v2("/job/step");
    system->write("/sys/fs/cgroup/job/memory.max", std::to_string(128 * kMebibyte));
    setenv("BEANS_TEST_ROOT", system->root().c_str(), 1);
  }
  const auto in_group = [&] {
    system_root = std::getenv("BEANS_TEST_ROOT");
    body();
  };
  expect_in_new_process(in_group, status, errors);
  unsetenv("BEANS_TEST_ROOT");
}

constexpr const char* kOutOfMemory = "^beans: out of memory\n$";

TEST(MemoryLimit, CellsEndTheProgramBeforeTheLimit) {
  expect_in_group([] { take_cells(100 * kMebibyte); });
  expect_in_group([] { take_cells(128 * kMebibyte); }, 1, kOutOfMemory);
}

TEST(MemoryLimit, LargeObjectsEndTheProgramBeforeTheLimit) {
  expect_in_group([] { peak_of_large_objects(100 * kMebibyte); });
  expect_in_group([] { peak_of_large_objects(128 * kMebibyte); }, 1, kOutOfMemory);
}

TEST(MemoryLimit, AReservationCountsOnlyOnceItIsTouched) {
  expect_in_group([] {
    std::memset(fields(alloc_object(0, 1024 * kMebibyte)), 1, 50 * kMebibyte);
    take_cells(50 * kMebibyte);
  });
  const auto touch_too_much = [] {
    std::memset(fields(alloc_object(0, 1024 * kMebibyte)), 1, 126 * kMebibyte);
    pause();
  };
  expect_in_group(touch_too_much, 1, kOutOfMemory);
}

TEST(MemoryLimit, WhatIsKeptForReuseGoesBackBeforeTheProgramIsEnded) {
  expect_in_group([] {
    give_cells(take_cells(60 * kMebibyte));
    peak_of_large_objects(100 * kMebibyte);
    take_cells(100 * kMebibyte);
  });
}

}  // namespace
}  // namespace beans::detail
