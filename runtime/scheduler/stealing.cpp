// How an idle worker comes to work: oneTBB hands it the offer of a seat, which is then its victim.
//
// A thief that takes an entry sends the offer on, for the next idle worker. One that finds the queue empty
// asks the owner for private tasks, by setting the two flags that its spawns and polls test, and waits a
// moment. If nothing comes, the offer ends there, and the flags stay for the owner to make a new one. So a
// request goes to one seat, and a seat whose offer nobody takes is not disturbed at all.
//
// Handing a task over costs its owner about a microsecond. After a trip that was not worth that, the thief
// rests before it asks again, and longer each time.
#include <algorithm>
#include <mutex>
#include <thread>
#include <utility>

#include "runtime/base/spin_wait.h"
#include "runtime/heap/thread.h"
#include "runtime/scheduler/lock_waiters.h"
#include "runtime/scheduler/seat.h"

namespace beans::detail {
namespace {

using std::chrono::microseconds;

constexpr microseconds kWorthwhile{2};
constexpr microseconds kAnswerTime{10};
constexpr microseconds kLongestRest{100};
// After so many trips in a row that paid, or did not, the next is expected to do the same.
constexpr int kStreak = 8;

int trips_to(const Seat& victim) { return victim.trips.load(std::memory_order_relaxed); }

void note_trip(Seat& victim, bool has_paid) {
  const int before = trips_to(victim);
  const int after = has_paid ? std::clamp(before + 1, 1, kStreak) : std::clamp(before - 1, -kStreak, -1);
  if (after != before) victim.trips.store(static_cast<int8_t>(after), std::memory_order_relaxed);
}

// Null if all are taken: oneTBB lets the thread that stops the pool in as well.
Seat* take_seat() {
  thread_local unsigned last_index = 0;
  const unsigned count = pool->settings.workers;
  for (unsigned step = 0; step != count; ++step) {
    Seat& seat = pool->seats[(last_index + step) % count];
    // Relaxed: only spares the exchange. Acquire: pairs with the release in accept_offer.
    if (seat.is_taken.load(std::memory_order_relaxed) ||
        seat.is_taken.exchange(true, std::memory_order_acquire))
      continue;
    last_index = seat.index;
    return &seat;
  }
  return nullptr;
}

// A worker from the moment when it has accepted an offer until it has run out of work.
class Shift {
 public:
  Shift(Seat& seat, Seat* offer) : seat_(seat), held_(offer) {}

  void work_for_shared_queue() {
    const Choice first = take_next(seat_);
    std::unique_lock guard(pool->shared);
    const bool has_more = pool->shared.occupied() != 0;
    if (!has_more) pool->shared.set_offer(Offer::None);
    guard.unlock();
    if (has_more) send_offer(nullptr, nullptr);
    end_activity(Activity::Other);  // that of the offer
    if (first.entry != nullptr) run(*first.entry, seat_);
    work();
  }

  void work() {
    bool was_answered = false;
    while (true) {
      if (held_ != nullptr) visit(*held_);
      if (const Choice choice = take_next(seat_); choice.entry != nullptr) {
        was_answered = false;
        run_choice(choice);
      } else if (choice.is_held_back) {
        wait_for_lock_waiters();
      } else if (held_ == nullptr) {
        return;
      } else if (std::exchange(was_answered, false)) {
        end_trip(*held_, false);  // the owner has taken its task back
      } else {
        was_answered = ask();
      }
    }
  }

 private:
  bool has_other_work() const { return pool->has_work_for(seat_); }

  void visit(Seat& victim) {
    seat_.victim = &victim != &seat_ ? &victim : nullptr;
    if (!victim.is_visited.load(std::memory_order_relaxed))
      victim.is_visited.store(true, std::memory_order_relaxed);
  }

  void run_choice(Choice choice) {
    Seat* victim = seat_.victim;
    // Sending it on would wake every sleeping worker for tasks that are too small for one. If this task is
    // long after all, the watch repeats the offer.
    const bool keeps_offer = choice.is_stolen && trips_to(*victim) == -kStreak;
    if (held_ != nullptr && !keeps_offer) send_offer(std::exchange(held_, nullptr), &seat_);
    if (!choice.is_stolen) return run(*choice.entry, seat_);
    const Time start = now();
    run(*choice.entry, seat_);
    end_trip(*victim, now() - start >= kWorthwhile);
  }

  void end_trip(Seat& victim, bool has_paid) {
    if (schedule_is_hooked()) return;
    note_trip(victim, has_paid);
    if (has_paid || victim.queue.occupied() != 0 || has_other_work()) return;
    const int wasted = -trips_to(victim);
    if (wasted < kStreak) {
      spin_until(Time(kWorthwhile) * (1 << std::max(wasted, 0)) / 8, [&] { return has_other_work(); });
    } else if (held_ != nullptr && !held_->is_guest && pool->settings.prompt_workers > 2 &&
               pool->idle_workers() == 0) {
      held_ = nullptr;  // others may have better work; the watch repeats this offer for an idle worker
    } else {
      std::this_thread::sleep_for(kLongestRest);
    }
  }

  // Says whether the victim has queued something. If not, the offer has ended.
  bool ask() {
    Seat& victim = *held_;
    if (!change_offer(victim, Offer::Asking)) return true;
    const auto is_answered = [&] { return victim.queue.offer() != Offer::Asking; };
    if (&victim != &seat_ && (victim.is_guest || victim.is_taken.load(std::memory_order_relaxed)))
      spin_until(kAnswerTime, [&] { return is_answered() || has_other_work(); });
    if (is_answered() || !change_offer(victim, Offer::None)) return true;
    victim.trips.store(0, std::memory_order_relaxed);
    held_ = nullptr;
    return false;
  }

  // Unless the queue has an entry, which the caller should take instead.
  static bool change_offer(Seat& victim, Offer offer) {
    {
      const std::lock_guard guard(victim.queue);
      if (victim.queue.occupied() != 0) return false;
      victim.queue.set_offer(offer);
    }
    raise_flag(victim, &Worker::share_at_spawn);
    raise_flag(victim, &Worker::share_at_poll);
    return true;
  }

  Seat& seat_;
  Seat* held_;  // whose offer it has
};

}  // namespace

void accept_offer(void* offer) {
  note_received(&pool);  // from start_scheduler
  // A task that waits in a oneTBB algorithm of its own gets here too. Other work must not run on top of it.
  Seat* seat = running_strand() == nullptr ? take_seat() : nullptr;
  if (seat == nullptr) {
    pool->threads.push_shared(offer);
  } else {
    begin_activity(Activity::Worker);
    seat->worker.store(&this_thread(), std::memory_order_release);  // pairs with raise_flag
    seat->victim = nullptr;
    seat->may_start = false;
    if (offer == nullptr) {
      Shift(*seat, nullptr).work_for_shared_queue();
    } else {
      note_received(offer);
      static_cast<Seat*>(offer)->has_reminder.store(false, std::memory_order_relaxed);
      Shift(*seat, static_cast<Seat*>(offer)).work();
    }
    seat->rank.store(Rank(), std::memory_order_relaxed);
    end_activity(Activity::Worker);
    seat->is_taken.store(false, std::memory_order_release);  // pairs with take_seat
  }
  note_sent(&pool);  // for stop_scheduler
}

void send_offer(Seat* of, Seat* sender) {
  if (of == nullptr) {
    begin_activity(Activity::Other);
    return pool->threads.push_shared(nullptr);
  }
  note_sent(of);
  // The watch, which makes up for a worker that misses an offer, does not look at guests.
  if (sender == nullptr || of->is_guest) return pool->threads.push_shared(of);
  pool->threads.push_own(sender->index, of);
}

void repeat_offer(Seat* of) {
  send_offer(of, nullptr);
  if (pool->settings.prompt_workers == worker_count()) return;
  if (of == nullptr) begin_activity(Activity::Other);
  pool->threads.push_to_reserve(of);
}

void raise_flag(Seat& seat, bool Worker::*flag) {
  // Acquire: pairs with the release that stored it. The flag is sequentially consistent: see Queue::offer.
  Worker* worker = seat.worker.load(std::memory_order_acquire);
  if (worker != nullptr) __atomic_store_n(&(worker->*flag), true, __ATOMIC_SEQ_CST);
}

bool work_is_wanted() {
  Seat& seat = *this_strand().seat;
  if (worker_count() == 1 && !seat.is_guest) return false;
  const unsigned idle = trips_to(seat) == -kStreak ? 0 : pool->idle_workers();
  switch (seat.queue.offer()) {
    case Offer::Out: seat.credit = std::min(seat.credit, idle); break;
    case Offer::Asking: seat.credit = idle + 1; break;
    case Offer::None: seat.credit = idle; break;
  }
  if (seat.credit != 0 || seat.queue.offer() == Offer::Out) return seat.credit != 0;
  // Nobody is idle now. Whoever becomes so will find this offer.
  std::unique_lock guard(seat.queue);
  if (seat.queue.offer() != Offer::None) return seat.queue.offer() == Offer::Asking;
  offer_if_needed(std::move(guard), &seat, &seat);
  keep_watch();
  return false;
}

bool stealing_pays() { return trips_to(*this_strand().seat) == kStreak; }

}  // namespace beans::detail
