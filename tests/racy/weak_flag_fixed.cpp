// The flag is stored with release and loaded with acquire.
#include <beans/beans.h>

#include <cstdio>
#include <thread>

int main() {
  int message = 0;
  beans::Atomic<bool> is_ready{false};
  std::thread writer([&] {
    message = 42;
    is_ready.store(true, std::memory_order_release);
  });
  while (!is_ready.load(std::memory_order_acquire)) std::this_thread::yield();
  std::printf("%d\n", message);
  writer.join();
}
