// See station.h.
#include "runtime/ranks/station.h"

#include <cerrno>
#include <ctime>

#include "runtime/base/sync.h"

namespace beans::detail {

bool Bell::wait_for(Time longest) {
  constexpr int64_t kSecond = 1'000'000'000;
  timespec until{};
  clock_gettime(CLOCK_MONOTONIC, &until);
  const int64_t nanoseconds = until.tv_nsec + longest.count();
  until = {until.tv_sec + nanoseconds / kSecond, nanoseconds % kSecond};
  while (sem_clockwait(&rings_, CLOCK_MONOTONIC, &until) != 0) {
    if (errno != EINTR) return false;
  }
  note_received(&rings_);  // ThreadSanitizer sees the ring, but not this kind of wait
  while (sem_trywait(&rings_) == 0) {
  }
  return true;
}

Station::Station(Transport& transport, const Catalogue& catalogue, Travel travel)
    : transport(transport),
      rank(transport.rank()),
      size(transport.size()),
      travel(travel),
      numbering(catalogue),
      shelf(size),
      ledger(numbering, travel),
      standings(size, Standing::Working) {}

void Station::send(int to, Words message) {
  if (standings[to] == Standing::Lost) return;
  seal(message);
  tally.bytes_sent += message.size() * 8;
  transport.send(to, std::move(message));
}

void Station::send(int to, Message kind, std::initializer_list<uint64_t> contents) {
  Words message = begin_message(kind);
  message.insert(message.end(), contents);
  send(to, std::move(message));
}

}  // namespace beans::detail
