// A rank as a thief: it asks for tasks while it has idle workers, starts them, and sends back what they give.
//
// A request stands until it is answered, so an idle rank need not repeat it. It asks its last victim first,
// and then more and more others at random. The first task that comes withdraws the rest. While it works
// through short tasks it asks one ahead, so that no worker waits for the answer.
#pragma once

#include <random>

#include "runtime/ranks/station.h"

namespace beans::detail {

// There is one in a process.
class Thief {
 public:
  explicit Thief(Station& station);

  // Unless `is_wanted`, the task goes back unstarted.
  void on_task(int from, Reader& reader, bool is_wanted);
  void on_cancel(int from, uint64_t number);
  void on_loss(int rank);

  void ask_if_idle();
  // Says whether there was anything to send.
  bool send_outcomes();
  // Stops asking, and gives back every task. Those that have started run on.
  void give_up();

  // From now on the process's panics and traces go to rank 0.
  void divert_reports();

 private:
  // A task from another rank, under the number of its loan there.
  struct Visitor {
    int home;
    uint64_t number;
    Word handle;  // of the continuation that takes its result
    Time arrival;
    uint64_t reports_before;
  };
  struct Outcome {
    uint64_t ticket;
    Word result;
    Time end;
  };

  static Word deliver(Word ticket, Word result);
  static void queue_report(std::string_view text, bool is_panic);

  void ask(int victim, unsigned idle_workers);
  void withdraw_requests();
  void send_result(const Visitor& visitor, const Outcome& outcome);
  template <class Test>
  void drop_visitors_if(Test test);

  Station& station_;
  std::map<uint64_t, Visitor> visitors_;  // by ticket
  uint64_t next_ticket_ = 0;
  uint64_t reports_sent_ = 0;
  Time last_end_{};
  Time last_work_ = Time::max();

  std::set<int> asked_;
  int last_victim_ = 0;
  Time next_ask_{};
  Time ask_gap_{};
  std::minstd_rand random_;

  std::mutex mutex_;  // guards what workers leave here
  std::vector<Outcome> outcomes_;
  std::vector<Words> reports_;
};

}  // namespace beans::detail
