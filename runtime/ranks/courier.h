// The one thread of a rank that sends and receives. MPI cannot wait for a message without spinning, so the
// courier naps between looks, for longer the longer nothing has happened. Workers wake it by the bell.
//
// A job starts and ends like this, where each arrow stands for a message to or from every rank that is not
// lost:
//
//   rank 0    ◀─ Hello    Start ─▶    ... work ...    End ─▶    ◀─ Farewell    Leave ─▶
//
// A rank says Farewell when all that it has sent has arrived, and listens until Leave. So no message is under
// way when the ranks leave MPI.
#pragma once

#include "runtime/ranks/summary.h"
#include "runtime/ranks/thief.h"
#include "runtime/ranks/victim.h"

namespace beans::detail {

enum class Ending : uint8_t {
  NotYet,
  Quiet,   // nothing runs any more on rank 0
  Abrupt,  // the process is about to exit. Its other threads may be anywhere, and hold any lock
};

class Courier {
 public:
  Courier(Transport& transport, const Catalogue& catalogue, Travel travel);

  // Says whether all ranks have the same digest. If not, the job has ended.
  bool meet(uint64_t digest);
  // Needs a running runtime. Returns when rank 0 ends, and says how.
  Ending work();
  // Any thread or signal handler may call it, and says whether it came first. On another rank than 0, the job
  // goes on without this one.
  bool end(Ending ending);
  Ending own_ending() const { return own_ending_.load(std::memory_order_acquire); }
  // Lets go of every value, after a quiet end. `stop` is called once no task is held any more.
  void release_all(void (*stop)());
  // Ends the job. Only rank 0 gets a summary of all.
  Summary part(Ending ending, uint64_t leaked);

 private:
  bool is_first() const { return station_.rank == 0; }
  // Calls `handle` with the sender, the kind and a Reader of each message that has come.
  template <class Handle>
  bool receive_all(Handle handle);
  template <class Handle, class Condition>
  void receive_until(Handle handle, Condition is_over);
  void nap();

  void handle(int from, Message kind, Reader& reader);
  void note_gone(int rank, Standing standing);
  void tend();
  void tell_others(Message kind, std::initializer_list<uint64_t> contents = {});
  bool has_heard_all(const std::vector<bool>& has_spoken) const;
  void flush();
  Summary collect_farewells(Ending ending);

  Station station_;
  Victim victim_{station_};
  Thief thief_{station_};
  // Release and acquire: what the ending thread did comes before the summary.
  std::atomic<Ending> own_ending_ = Ending::NotYet;
  Ending job_ending_ = Ending::NotYet;  // as End has told
  bool is_working_ = false;
  Time last_event_ = now();
  Time next_tending_{};
};

}  // namespace beans::detail
