// The C library's threads and locks, under control. The executable defines these names, so they take the
// place of the library's own, for the C++ library too.
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdarg>
#include <map>
#include <utility>

#include "explorer/races.h"
#include "explorer/steps.h"
#include "explorer/system.h"

namespace beans::explorer {
namespace {

struct Launch {
  Actor* actor;
  void* (*body)(void*);
  void* argument;
};

std::map<pthread_t, Actor*>& by_handle() {
  static auto* const actors = new std::map<pthread_t, Actor*>;  // threads may outlive statics
  return *actors;
}

// A thread's last act is the last round of the destructors of its keys, after all of the program's own.
pthread_key_t last_act() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void* rounds) {
      const auto left = reinterpret_cast<uintptr_t>(rounds) - 1;
      if (left != 0) return void(pthread_setspecific(last_act(), reinterpret_cast<void*>(left)));
      const Caller caller;
      release(*caller, &*caller);
      leave(*caller);
    });
    return created;
  }();
  return key;
}

// The stack, with the thread-local variables at its top, may have been an earlier thread's.
void forget_own_stack() {
  const Caller caller;
  if (!is_tracking_races) return;
  pthread_attr_t attributes;
  void* start = nullptr;
  size_t bytes = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &start, &bytes);
  pthread_attr_destroy(&attributes);
  forget_accesses(start, bytes);
}

void* run_thread(void* started) {
  const Launch launch = *static_cast<Launch*>(started);
  enter(*launch.actor);
  delete static_cast<Launch*>(started);
  forget_own_stack();
  pthread_setspecific(last_act(), reinterpret_cast<void*>(PTHREAD_DESTRUCTOR_ITERATIONS));
  return launch.body(launch.argument);
}

// A Lean program reaches the C library's locks only through the runtime.
void step_of_cpp(Actor& self, Step step, const void* subject, const void* caller = nullptr) {
  if (is_tracking_races && self.runs_program()) take_step(self, step, subject, caller);
}

// `try_take` is the library's own attempt, which never waits.
template <class TryTake>
int take(const void* lock, Time deadline, const void* place, TryTake try_take) {
  const Caller caller;
  if (caller) step_of_cpp(*caller, Step::Take, lock, place);
  int error = 0;
  while ((error = try_take()) == EBUSY && caller && deadline != Time()) {
    step_of_cpp(*caller, Step::Wait, nullptr);
    if (!wait_for_wake(*caller, lock, deadline)) return ETIMEDOUT;
  }
  if (caller && error == 0) acquire(*caller, lock);
  return error;
}

void give_back(const void* lock, const void* place) {
  const Caller caller;
  if (!caller) return;
  step_of_cpp(*caller, Step::Unlock, lock, place);
  release(*caller, lock);
  wake(lock);
}

int take_mutex(pthread_mutex_t* mutex, Time deadline, const void* place) {
  return take(mutex, deadline, place, [=] { return BEANS_REAL(pthread_mutex_trylock)(mutex); });
}

int take_shared(pthread_rwlock_t* lock, Time deadline, const void* place) {
  return take(lock, deadline, place, [=] { return BEANS_REAL(pthread_rwlock_tryrdlock)(lock); });
}

int take_exclusive(pthread_rwlock_t* lock, Time deadline, const void* place) {
  return take(lock, deadline, place, [=] { return BEANS_REAL(pthread_rwlock_trywrlock)(lock); });
}

int wait_on(pthread_cond_t* condition, pthread_mutex_t* mutex, Time deadline) {
  bool is_woken = true;
  give_back(mutex, nullptr);
  BEANS_REAL(pthread_mutex_unlock)(mutex);
  if (const Caller caller; caller) {
    step_of_cpp(*caller, Step::Wait, nullptr);
    is_woken = wait_for_wake(*caller, condition, deadline);
  }
  take_mutex(mutex, kNever, nullptr);
  return is_woken ? 0 : ETIMEDOUT;
}

int notify(const void* key, size_t most, const void* place) {
  const Caller caller;
  if (!caller) return 0;
  step_of_cpp(*caller, Step::Notify, key, place);
  return static_cast<int>(wake(key, most));
}

// `state` has a byte for "done" and one for "under way", as the C++ ABI lays out the guard of a static.
bool begin_once(uint8_t* state) {
  const Caller caller;
  while (caller && state[1] != 0) wait_for_wake(*caller, state);
  if (caller) acquire(*caller, state);
  state[1] = state[0] == 0 ? 1 : 0;
  return state[0] == 0;
}

void end_once(uint8_t* state, bool is_done) {
  state[0] = is_done ? 1 : 0;
  state[1] = 0;
  if (const Caller caller; caller) {
    release(*caller, state);
    wake(state);
  }
}

// The C++ library waits so for atomics, semaphores, latches and futures.
long futex(const uint32_t* word, int operation, uint32_t value, const timespec* limit) {
  if (operation == FUTEX_WAKE) return notify(word, value, nullptr);
  const Caller caller;
  Time deadline = limit != nullptr ? deadline_at(*limit) : kNever;
  if (limit != nullptr && operation == FUTEX_WAIT) deadline += read_clock();
  if (*word != value) return errno = EAGAIN, -1;
  step_of_cpp(*caller, Step::Wait, nullptr);
  return wait_for_wake(*caller, word, deadline) ? 0 : (errno = ETIMEDOUT, -1);
}

int take_semaphore(sem_t* semaphore, Time deadline) {
  const Caller caller;
  if (!caller) return BEANS_REAL(sem_wait)(semaphore);
  while (sem_trywait(semaphore) != 0) {
    if (!wait_for_wake(*caller, semaphore, deadline)) return errno = ETIMEDOUT, -1;
  }
  acquire(*caller, semaphore);
  return 0;
}

}  // namespace

#define BEANS_CALLER __builtin_return_address(0)

extern "C" {

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                   void* argument) noexcept {
  const Caller caller;
  if (!caller) return BEANS_REAL(pthread_create)(thread, attributes, body, argument);
  last_act();
  Actor& actor = add_actor(std::exchange(next_thread_is_runtimes, false));
  auto* launch = new (std::nothrow) Launch{&actor, body, argument};
  if (launch == nullptr || BEANS_REAL(pthread_create)(thread, attributes, run_thread, launch) != 0)
    fatal(detail::kNoThreadMessage);
  by_handle()[*thread] = &actor;
  return 0;
}

int pthread_join(pthread_t thread, void** result) {
  if (const Caller caller; caller) {
    const Actor* other = by_handle().at(thread);
    step_of_cpp(*caller, Step::Join, other);
    if (!other->has_ended) wait_until(*caller, [other] { return other->has_ended; });
    acquire(*caller, other);
  }
  return BEANS_REAL(pthread_join)(thread, result);
}

int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept { return take_mutex(mutex, kNever, BEANS_CALLER); }
int pthread_mutex_trylock(pthread_mutex_t* mutex) noexcept { return take_mutex(mutex, Time(), BEANS_CALLER); }
int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* limit) noexcept {
  return take_mutex(mutex, deadline_at(*limit), BEANS_CALLER);
}
int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t /*clock*/, const timespec* limit) noexcept {
  return take_mutex(mutex, deadline_at(*limit), BEANS_CALLER);
}
int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
  give_back(mutex, BEANS_CALLER);
  return BEANS_REAL(pthread_mutex_unlock)(mutex);
}

int pthread_rwlock_rdlock(pthread_rwlock_t* lock) noexcept { return take_shared(lock, kNever, BEANS_CALLER); }
int pthread_rwlock_tryrdlock(pthread_rwlock_t* lock) noexcept {
  return take_shared(lock, Time(), BEANS_CALLER);
}
int pthread_rwlock_clockrdlock(pthread_rwlock_t* lock, clockid_t /*clock*/, const timespec* limit) noexcept {
  return take_shared(lock, deadline_at(*limit), BEANS_CALLER);
}
int pthread_rwlock_wrlock(pthread_rwlock_t* lock) noexcept {
  return take_exclusive(lock, kNever, BEANS_CALLER);
}
int pthread_rwlock_trywrlock(pthread_rwlock_t* lock) noexcept {
  return take_exclusive(lock, Time(), BEANS_CALLER);
}
int pthread_rwlock_clockwrlock(pthread_rwlock_t* lock, clockid_t /*clock*/, const timespec* limit) noexcept {
  return take_exclusive(lock, deadline_at(*limit), BEANS_CALLER);
}
int pthread_rwlock_unlock(pthread_rwlock_t* lock) noexcept {
  give_back(lock, BEANS_CALLER);
  return BEANS_REAL(pthread_rwlock_unlock)(lock);
}

int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  return wait_on(condition, mutex, kNever);
}
int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* limit) {
  return wait_on(condition, mutex, deadline_at(*limit));
}
int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t /*clock*/,
                           const timespec* limit) {
  return wait_on(condition, mutex, deadline_at(*limit));
}
int pthread_cond_signal(pthread_cond_t* condition) noexcept { return notify(condition, 1, BEANS_CALLER), 0; }
int pthread_cond_broadcast(pthread_cond_t* condition) noexcept {
  return notify(condition, SIZE_MAX, BEANS_CALLER), 0;
}

int sem_wait(sem_t* semaphore) { return take_semaphore(semaphore, kNever); }
int sem_timedwait(sem_t* semaphore, const timespec* limit) {
  return take_semaphore(semaphore, deadline_at(*limit));
}
int sem_post(sem_t* semaphore) noexcept {
  if (const Caller caller; caller) {
    release(*caller, semaphore);
    wake(semaphore);
  }
  return BEANS_REAL(sem_post)(semaphore);
}

int pthread_once(pthread_once_t* once, void (*call)()) {
  auto* state = reinterpret_cast<uint8_t*>(once);
  if (!begin_once(state)) return 0;
  try {
    call();
  } catch (...) {
    end_once(state, false);
    throw;
  }
  end_once(state, true);
  return 0;
}

int __cxa_guard_acquire(int64_t* guard) { return begin_once(reinterpret_cast<uint8_t*>(guard)) ? 1 : 0; }
void __cxa_guard_release(int64_t* guard) noexcept { end_once(reinterpret_cast<uint8_t*>(guard), true); }
void __cxa_guard_abort(int64_t* guard) noexcept { end_once(reinterpret_cast<uint8_t*>(guard), false); }

long syscall(long number, ...) noexcept {
  std::array<long, 6> words{};
  va_list list;
  va_start(list, number);
  for (long& word : words) word = va_arg(list, long);
  va_end(list);
  const int operation = static_cast<int>(words[1]) & FUTEX_CMD_MASK;
  if (number == SYS_futex &&
      (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET || operation == FUTEX_WAKE) &&
      static_cast<bool>(Caller())) {
    return futex(reinterpret_cast<uint32_t*>(words[0]), operation, words[2],
                 reinterpret_cast<timespec*>(words[3]));
  }
  return BEANS_REAL(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

}  // extern "C"
}  // namespace beans::explorer
