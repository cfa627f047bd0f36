// Clocks, sleeps, random numbers and waits for other processes, under control.
#include "explorer/system.h"

#include <poll.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "explorer/priorities.h"
#include "explorer/steps.h"

namespace beans::explorer {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;
using std::chrono::seconds;

// The real-time clock is the monotonic one plus this, so the date is the same in every run. It is so large
// that the size of a deadline shows which of the two clocks it is on.
constexpr seconds kDate{1'700'000'000};

Time duration_of(const timespec& time) {
  return seconds(std::min<int64_t>(time.tv_sec, 4 * kDate.count())) + Time(time.tv_nsec);
}

// Says whether the caller is under control.
bool sleep_until(const std::function<Time()>& deadline) {
  const Caller caller;
  if (!caller) return false;
  if (caller->runs_program()) take_step(*caller, Step::Sleep, nullptr);
  wait_until(
      *caller, [] { return false; }, deadline());
  if (caller->runs_program()) take_step(*caller, Step::Wake, nullptr);
  return true;
}

bool fill_at_random(void* buffer, size_t bytes) {
  static uint64_t drawn = 0;
  const Caller caller;
  for (size_t i = 0; caller && i != bytes; ++i)
    static_cast<uint8_t*>(buffer)[i] = scramble(scramble(current_run().plan.schedule.seed) + ++drawn);
  return static_cast<bool>(caller);
}

// Another process keeps its own time. For a while the caller waits for it with the baton, so that the run
// repeats. After that the others run too, since that process may be waiting for one of them.
template <class Attempt>
void wait_outside(Actor& self, Attempt has_succeeded) {
  constexpr microseconds kBetweenTries{200};
  constexpr int kTriesAlone = 1000;
  const timespec interval{0, Time(kBetweenTries).count()};
  for (int tries = 0; !has_succeeded(); ++tries) {
    BEANS_REAL(nanosleep)(&interval, nullptr);
    if (tries >= kTriesAlone)
      wait_until(
          self, [] { return false; }, read_clock() + kBetweenTries);
  }
}

}  // namespace

Time deadline_at(const timespec& moment) {
  const Time time = duration_of(moment);
  return time >= kDate ? time - kDate : time;
}

extern "C" {

int clock_gettime(clockid_t clock, timespec* reading) noexcept {
  const Caller caller;
  if (!caller) return BEANS_REAL(clock_gettime)(clock, reading);
  if (caller->runs_program()) take_step(*caller, Step::ReadClock, nullptr);
  const Time time =
      read_clock() + (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE ? kDate : seconds());
  *reading = {time / seconds(1), (time % seconds(1)).count()};
  return 0;
}

int nanosleep(const timespec* duration, timespec* left) {
  return sleep_until([=] { return read_clock() + duration_of(*duration); })
             ? 0
             : BEANS_REAL(nanosleep)(duration, left);
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  const auto deadline = [=] {
    return flags == TIMER_ABSTIME ? deadline_at(*time) : read_clock() + duration_of(*time);
  };
  return sleep_until(deadline) ? 0 : BEANS_REAL(clock_nanosleep)(clock, flags, time, left);
}

int usleep(useconds_t count) {
  return sleep_until([=] { return read_clock() + microseconds(count); }) ? 0 : BEANS_REAL(usleep)(count);
}

unsigned sleep(unsigned count) {
  return sleep_until([=] { return read_clock() + seconds(count); }) ? 0 : BEANS_REAL(sleep)(count);
}

int sched_yield() noexcept {
  // The runtime's own loops have paused just before.
  if (const Caller caller; caller && detail::is_directed()) pause(*caller, Pause::Spin);
  return 0;
}

int getentropy(void* buffer, size_t bytes) {
  return fill_at_random(buffer, bytes) ? 0 : BEANS_REAL(getentropy)(buffer, bytes);
}

ssize_t getrandom(void* buffer, size_t bytes, unsigned flags) {
  return fill_at_random(buffer, bytes) ? static_cast<ssize_t>(bytes)
                                       : BEANS_REAL(getrandom)(buffer, bytes, flags);
}

int poll(pollfd* requests, nfds_t count, int limit) {
  const Caller caller;
  if (!caller || limit >= 0) return BEANS_REAL(poll)(requests, count, limit);
  int ready = 0;
  wait_outside(*caller, [&] { return (ready = BEANS_REAL(poll)(requests, count, 0)) != 0; });
  return ready;
}

pid_t waitpid(pid_t child, int* status, int options) {
  const Caller caller;
  if (!caller || (options & WNOHANG) != 0) return BEANS_REAL(waitpid)(child, status, options);
  pid_t ended = 0;
  wait_outside(*caller, [&] { return (ended = BEANS_REAL(waitpid)(child, status, options | WNOHANG)) != 0; });
  return ended;
}

int flock(int descriptor, int operation) noexcept {
  const Caller caller;
  if (!caller || (operation & LOCK_NB) != 0) return BEANS_REAL(flock)(descriptor, operation);
  int result = 0;
  wait_outside(*caller, [&] {
    return (result = BEANS_REAL(flock)(descriptor, operation | LOCK_NB)) == 0 || errno != EWOULDBLOCK;
  });
  return result;
}

}  // extern "C"
}  // namespace beans::explorer
