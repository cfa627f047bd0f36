// One thread that makes calls at given times, started when it is first needed.
#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace beans::detail {

void set_alarm(std::chrono::milliseconds delay, void (*call)(void* context), void* context);

// Ends the thread, and forgets the alarms that are left.
void stop_alarm_clock();

// If the system has no thread to give, this ends the program with a message.
std::thread start_thread(std::function<void()> body);

}  // namespace beans::detail
