// Threads beside the pool.
#pragma once

#include <beans/abi/object.h>

#include <functional>
#include <system_error>
#include <thread>

namespace beans::detail {

// If the system has no thread to give, this ends the program with a message.
inline std::thread start_thread(std::function<void()> body) {
  try {
    return std::thread(std::move(body));
  } catch (const std::system_error&) {
    fatal("out of memory: cannot start another thread");
  }
}

}  // namespace beans::detail
