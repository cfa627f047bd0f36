// What the watch's own files share: watch.cpp ticks, admission.cpp picks the jobs that are due, and
// stand_ins.cpp has the threads that run them when no worker answers.
#pragma once

#include <vector>

#include "runtime/scheduler/seat.h"

namespace beans::detail {

inline constexpr std::chrono::milliseconds kTick{5};

// Guards the watch's state, but for its atomics. It is taken before any queue's lock.
inline SpinLock watch_lock;
inline std::vector<Seat*> stand_ins;

// The caller holds watch_lock and the shared queue's lock.
void admit_due_jobs(Time time);
void reset_admission();

void start_stand_in();

}  // namespace beans::detail
