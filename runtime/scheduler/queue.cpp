// Links entries into lanes. The atomics here are relaxed, because the queue's lock orders them.
#include "runtime/scheduler/queue.h"

namespace beans::detail {

void Queue::append(Entry& entry, Lane lane) {
  link_before(lanes_[lane], entry);
  entry.lane = lane;
  entry.queue.store(this, std::memory_order_relaxed);
  watched_[lane] += entry.is_watched ? 1 : 0;
  occupied_.store(occupied() | only(lane), std::memory_order_relaxed);
}

void Queue::unlist(Entry& entry) {
  unlink(entry);
  watched_[entry.lane] -= entry.is_watched ? 1 : 0;
  if (first(entry.lane) == nullptr)
    occupied_.store(occupied() & ~only(entry.lane), std::memory_order_relaxed);
}

void Queue::remove(Entry& entry) {
  unlist(entry);
  entry.queue.store(nullptr, std::memory_order_relaxed);
}

void Queue::move(Entry& entry, Queue& to, Lane lane) {
  unlist(entry);
  to.append(entry, lane);
}

void Queue::watch(Entry& entry) {
  watched_[entry.lane] += entry.is_watched ? 0 : 1;
  entry.is_watched = true;
}

bool Queue::make_offer() {
  const Offer earlier = offer();
  if (earlier != Offer::Out) set_offer(Offer::Out);
  return earlier == Offer::None;
}

Queue* lock_queue_of(Entry& entry) {
  while (Queue* queue = entry.queue.load(std::memory_order_relaxed)) {
    queue->lock();
    if (entry.queue.load(std::memory_order_relaxed) == queue) return queue;
    queue->unlock();
  }
  return nullptr;
}

}  // namespace beans::detail
