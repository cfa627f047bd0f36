// Happens-before, by vector clocks, and the accesses to memory that it leaves unordered.
//
// Threads run one at a time, so every load gets the latest store. But only the orders that the program asks
// for count as synchronisation. A memory order that is too weak therefore shows as a race on the data that it
// should guard, in every run that makes both accesses.
#pragma once

#include "explorer/controller.h"

namespace beans::explorer {

void start_clock(Actor& actor, Actor* parent);

// These two, `order_load`, `order_store` and `check_access` do nothing unless the run tracks races. In a
// user's program they also ignore the runtime's own threads between tasks.
void acquire(Actor& self, const void* key);
void release(Actor& self, const void* key);

// The orders are the compiler's __ATOMIC_*.
void order_load(Actor& self, const void* address, int order);
// An update continues the release sequence that it finds, and a store ends it.
void order_store(Actor& self, const void* address, int order, bool is_update);
void order_fence(Actor& self, int order);

struct Access {
  Step step;  // PlainRead, PlainWrite, Load, Store, Update or Free
  const void* address;
  size_t bytes;
  const void* caller;
};

// Ends the program if the access races with an earlier one, or the memory has been freed.
void check_access(Actor& self, const Access& access);
// Gives a number to what is no access, but may have to be named as a culprit.
uint64_t number_event(Actor& self, Step step, const void* address);
bool was_accessed(const void* start, size_t bytes);

// The memory is about to serve something else.
void forget_accesses(const void* start, size_t bytes);
void forget_all_accesses();

}  // namespace beans::explorer
