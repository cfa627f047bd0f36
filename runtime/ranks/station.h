// What the parts of a rank share: the way to the others, and what is known of them.
#pragma once

#include <semaphore.h>

#include "runtime/ranks/ledger.h"

namespace beans::detail {

// Lets any thread, or a signal handler, end a wait.
class Bell {
 public:
  Bell() { sem_init(&rings_, 0, 0); }
  Bell(const Bell&) = delete;
  Bell& operator=(const Bell&) = delete;
  ~Bell() { sem_destroy(&rings_); }

  void ring() { sem_post(&rings_); }
  // Says whether it has rung since the last wait.
  bool wait_for(Time longest);

 private:
  sem_t rings_{};
};

// What one rank has done. Farewell carries it word for word.
struct Tally {
  uint64_t tasks_sent = 0;
  uint64_t tasks_received = 0;
  uint64_t tasks_run_again = 0;  // sent to a rank that was then lost
  uint64_t bytes_sent = 0;
  uint64_t bytes_received = 0;
  uint64_t work_ns = 0;  // on the tasks received
  uint64_t leaked = 0;
};

enum class Standing : uint8_t {
  Working,
  Failed,  // it only waits for the end
  Lost,
};

// Only the courier's thread may use it, but for `numbering`, `ledger` and `bell`.
struct Station {
  Station(Transport& transport, const Catalogue& catalogue, Travel travel);

  Route route_to(int peer) { return {numbering, shelf, peer}; }
  void send(int to, Words message);
  void send(int to, Message kind, std::initializer_list<uint64_t> contents = {});

  Transport& transport;
  const int rank;
  const int size;
  const Travel travel;
  const Numbering numbering;
  Shelf shelf;
  Ledger ledger;
  Bell bell;
  Tally tally;
  std::vector<Standing> standings;  // by rank
};

}  // namespace beans::detail
