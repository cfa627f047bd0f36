// What the scheduler's own files share.
#pragma once

#include <beans/abi/heap.h>

#include <deque>
#include <mutex>
#include <new>
#include <vector>

#include "runtime/scheduler/activity.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/scheduler/thread_pool.h"

namespace beans::detail {

struct Job : Entry {
  Call call{};
  Seat* origin = nullptr;  // where it was submitted
  bool is_next = false;
  Mobility mobility = Mobility::Fixed;
  bool passes_on = true;  // see Seat::may_start
};

enum class Request : uint8_t { None, ForWoken, TurnIsOver };

// The right to run strands. A *guest* is a thread beside the workers: a dedicated task's, or a stand-in. Its
// work goes to the shared queue, and its own serves only to ask it for more.
struct Seat {
  Queue queue;

  // Others read or write these. They are hints, or repeated until they are seen, so relaxed.
  std::atomic<Worker*> worker = nullptr;  // the thread that has it, or had it last
  std::atomic<Rank> rank = Rank();        // of what runs here; it changes under a queue's lock when that does
  std::atomic<Request> request = Request::None;
  std::atomic<int8_t> trips = 0;  // how many thefts in a row were worth their trip, or, below zero, were not
  std::atomic<bool> is_visited = false;    // a thief has looked at the queue since the last tick
  std::atomic<bool> has_reminder = false;  // the watch has repeated the offer
  std::atomic<bool> is_taken = false;      // acquire and release: it hands over what follows

  // Its holder's.
  alignas(64) Seat* victim = nullptr;
  // The last strand here began in this turn, so when it ends or waits another job may start in its place.
  bool may_start = false;
  unsigned credit = 0;           // how many more private tasks to publish for idle workers
  bool is_in_recursion = false;  // see is_turn_of
  int64_t strands = 0;           // started here, less those that ended here

  unsigned unanswered_ticks = 0;  // the watch's
  unsigned index = 0;
  bool is_guest = false;
};

struct Pool {
  explicit Pool(SchedulerSettings chosen);

  unsigned idle_workers() const { return settings.workers - busy_workers(); }
  bool has_work_for(const Seat& seat) const { return (seat.queue.occupied() | shared.occupied()) != 0; }

  const SchedulerSettings settings;
  std::deque<Seat> seats;
  ThreadPool threads;
  Queue shared;

  // An offer may outlive its guest, so their seats are kept for later ones.
  SpinLock guests_lock;
  std::deque<Seat> guests;
  std::vector<Seat*> free_guests;
};

// Changes only while nothing runs.
inline Pool* pool = nullptr;

// Jobs and strands come and go as fast as tasks, so they are small cells too. Where checks must see
// their lives, they come from malloc.
template <class T>
T* new_cell() {
  static_assert(words_for(sizeof(T)) <= kMaxSmallWords && alignof(Word) % alignof(T) == 0);
  static_assert(std::is_trivially_destructible_v<T>);
  if constexpr (kObserved) return new T;
  return new (take_cell(words_for(sizeof(T)))) T;
}

template <class T>
void delete_cell(T* cell) {
  if constexpr (kObserved) return delete cell;
  give_cell(reinterpret_cast<Word>(cell), words_for(sizeof(T)));
}

// scheduler.cpp
Seat& take_guest_seat();
void free_guest_seat(Seat& seat);
// Unlocks the queue of `of`, or the shared one, and sends its offer unless that is under way.
void offer_if_needed(std::unique_lock<Queue> guard, Seat* of, Seat* sender);
// Appends the entry, and sees to the queue's offer. Without a seat, or with a guest's, it is the shared
// queue.
void push(Seat* seat, Entry& entry, Lane lane);

// strand.cpp
Strand& start_strand(Job& job, Seat& seat);
// Runs it until it leaves, and says why it did. One that has ended is gone.
Strand::Exit run_strand(Strand& strand, Seat& seat);
// For one that has left to park. Says whether it is parked now. If not, it was notified meanwhile.
bool settle_parked(Strand& strand);
void run_on_this_thread(Job& job, Seat& seat);
void give_way(Strand& strand);

// dispatch.cpp
struct Choice {
  Entry* entry = nullptr;
  bool is_stolen = false;
  bool is_held_back = false;  // there are jobs, but none may start now
};
Choice take_next(Seat& seat);
// Only what has started or been admitted.
Entry* take_due(Seat& seat);
// Until it ends, parks or gives way.
void run(Entry& entry, Seat& seat);

// stealing.cpp
// What oneTBB calls. An offer is a seat, or null for the shared queue.
void accept_offer(void* offer);
void send_offer(Seat* of, Seat* sender);
// To any idle worker, and by the way that oneTBB promises to serve.
void repeat_offer(Seat* of);
void raise_flag(Seat& seat, bool Worker::*flag);

// watch.cpp
void start_watch();
// After this the watch no longer touches the pool.
void stop_watch();
void keep_watch();
void make_room_for_woken();

// admission.cpp
void admit_before_priority(Seat* seat, uint8_t priority);

}  // namespace beans::detail
