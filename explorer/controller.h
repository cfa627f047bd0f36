// Lets one thread of the process run at a time, and decides at each of its pauses which goes on. It keeps the
// clock too, which jumps ahead whenever all wait for it. The thread that runs is said to have the *baton*:
// each other thread waits on a semaphore of its own until the baton is handed to it.
//
//   threads.cpp, system.cpp, pool.cpp     turn the C library's and oneTBB's waits into these
//   steps.cpp, instrumentation.cpp        pause at a program's steps
//   races.cpp, memory.cpp                 what happens before what; frees and leaks
//   search.cpp, priorities.h              which schedules to try
//   trials.cpp, verdict.cpp               one run in a process of its own, and whether it has failed
//   session.cpp, story.cpp                the search for a user's program, and its report
#pragma once

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>

#include <functional>

#include "explorer/schedule.h"
#include "runtime/base/alarm_clock.h"

// The C library's own function of that name.
#define BEANS_REAL(name)                                                                   \
  ([] {                                                                                    \
    static const auto real = reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name)); \
    return real;                                                                           \
  }())

namespace beans::explorer {

using detail::Time;
inline constexpr Time kNever = Time::max();

// For each thread, how much of its past is known.
using VectorClock = std::vector<uint32_t>;

// A thread under control.
struct Actor {
  // The runtime's own threads run a program's code only inside tasks.
  bool runs_program() const { return !is_runtimes || tasks_under_way != 0; }

  uint32_t number = 0;
  pthread_t thread{};
  bool is_runtimes = false;
  unsigned tasks_under_way = 0;
  bool has_ended = false;
  sem_t baton{};

  // While it waits.
  std::function<bool()> is_ready;
  Time deadline = kNever;
  bool is_sleeper = false;        // its deadline is the program's own, which may come while others could run
  const void* awaited = nullptr;  // until a wake for it
  uint64_t waits_since = 0;       // in steps: for its deadline, or, once it can run, for its turn

  uint32_t pauses = 0;
  uint64_t polls = 0;
  unsigned looks = 0;  // pauses in a row at which it changed nothing
  int64_t priority = 0;

  VectorClock clock;
  VectorClock clock_at_fence;  // at its last release fence
  VectorClock seen_relaxed;    // what its next acquire fence will add
};

struct Rules {
  Time step_time{};
  // For how long, in all, threads that could run may be held up while the clock goes on.
  Time most_stall{};
  uint64_t most_steps = UINT64_MAX;
  // To choose who runs while a thread waits is normally no preemption. With this it is one in a wait for
  // the clock, and after the run's first millisecond. Otherwise code that wakes at every millisecond would
  // offer such choices without end, and a search with a bound on preemptions would never finish.
  bool late_choices_preempt = false;
  // Whether idle workers miss all that oneTBB does not promise to deliver.
  bool loses_wake_ups = false;
  bool tracks_races = false;
};

struct Plan {
  Schedule schedule;
  // If set, random priorities choose the turns. Its value estimates how many choices a run has.
  std::optional<uint64_t> random_over;
  uint64_t random_seed = 0;
  bool narrates = false;
  Culprits culprits{};
};

struct Run {
  Rules rules;
  Plan plan;
  Record* record = nullptr;
};

// The first call puts the calling thread, and all that it starts, under control. Any others must be waiting.
void begin_run(Run run);
const Run& current_run();
// As the current run's rules say. It is asked at every access to memory.
inline bool is_tracking_races = false;

// The calling thread, while it is under control and not already inside the explorer, which uses the C library
// as it is.
class Caller {
 public:
  Caller();
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  ~Caller();

  explicit operator bool() const { return actor_ != nullptr; }
  Actor& operator*() const { return *actor_; }
  Actor* operator->() const { return actor_; }

 private:
  Actor* actor_;
};

// A thread that is about to be started, and its first and last acts.
Actor& add_actor(bool is_runtimes);
void enter(Actor& self);
void leave(Actor& self);
// Those that have not ended.
const std::vector<Actor*>& live_actors();

enum class Pause : uint8_t {
  Step,     // it is about to change something shared
  Look,     // or only to read it
  Compute,  // nobody could tell if another ran now
  Spin,     // it cannot go on until another has
  Wait,
  WaitForTime,
};

// `place` stands for where it is in the source. Says whether it was preempted.
bool pause(Actor& self, Pause kind, uint64_t place = 0);
// Others run until the condition holds or the deadline comes. The condition may be tested on any thread.
void wait_until(Actor& self, std::function<bool()> condition, Time deadline = kNever,
                Pause kind = Pause::Wait);
// Says whether the wake came before the deadline.
bool wait_for_wake(Actor& self, const void* key, Time deadline = kNever);
// Says how many there were.
size_t wake(const void* key, size_t most = SIZE_MAX);

// No two readings are equal, as on a real clock.
Time read_clock();
Time time_since_start();

}  // namespace beans::explorer
