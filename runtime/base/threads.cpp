// Starts helper threads, and keeps a few that are idle.
#include "runtime/base/threads.h"

#include <beans/abi/object.h>
#include <pthread.h>
#include <sys/resource.h>

#include <condition_variable>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/base/director.h"

namespace beans::detail {
namespace {

constexpr size_t kMaxIdleHelpers = 64;
constexpr std::chrono::milliseconds kIdleTime{250};
// Tasks bring their own stacks, so a helper's carries only alarms and blocking calls, those of C included.
constexpr size_t kSmallStackBytes = size_t{256} << 10U;

struct Helper {
  std::function<void()> call;
  std::condition_variable called;
};

struct IdleHelpers {
  std::mutex mutex;
  std::vector<Helper*> latest_last;
};

IdleHelpers& idle_helpers() {
  static auto* const helpers = new IdleHelpers;  // threads may outlive statics
  return *helpers;
}

// Says whether another call has come.
bool await_call(Helper& helper) {
  IdleHelpers& idle = idle_helpers();
  std::unique_lock guard(idle.mutex);
  if (idle.latest_last.size() == kMaxIdleHelpers) return false;
  idle.latest_last.push_back(&helper);
  if (helper.called.wait_for(guard, kIdleTime, [&] { return helper.call != nullptr; })) return true;
  std::erase(idle.latest_last, &helper);
  return false;
}

void* serve_calls(void* argument) {
  const std::unique_ptr<Helper> helper(static_cast<Helper*>(argument));
  do {
    std::exchange(helper->call, nullptr)();
  } while (!is_directed() && await_call(*helper));  // a director tells tasks apart by their threads
  return nullptr;
}

bool start_helper(std::function<void()> call) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  if (address_space_is_limited()) pthread_attr_setstacksize(&attributes, kSmallStackBytes);
  auto* helper = new Helper{std::move(call)};
  pthread_t thread{};
  const bool has_started = pthread_create(&thread, &attributes, serve_calls, helper) == 0;
  pthread_attr_destroy(&attributes);
  if (!has_started) delete helper;
  return has_started;
}

bool is_limited(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

}  // namespace

bool try_run_on_helper(std::function<void()> call) {
  if (is_directed()) return start_helper(std::move(call));
  IdleHelpers& idle = idle_helpers();
  std::unique_lock guard(idle.mutex);
  if (idle.latest_last.empty()) {
    guard.unlock();
    return start_helper(std::move(call));
  }
  Helper* helper = idle.latest_last.back();
  idle.latest_last.pop_back();
  helper->call = std::move(call);
  helper->called.notify_one();
  return true;
}

void run_on_helper(std::function<void()> call) {
  if (!try_run_on_helper(std::move(call))) fatal(kNoThreadMessage);
}

pthread_key_t create_thread_key(void (*at_end)(void*)) {
  pthread_key_t key{};
  if (pthread_key_create(&key, at_end) != 0) out_of_memory();
  return key;
}

bool address_space_is_limited() { return is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA); }

}  // namespace beans::detail
