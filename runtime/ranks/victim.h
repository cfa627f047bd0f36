// A rank as a victim: it lends tasks to the ranks that have asked, and finishes them with what comes back.
//
// A lent task keeps its closure, and counts as an activity, so that waiting for it is no deadlock. Each loan
// ends once: by its result, or by the task's return to a queue. Whatever comes for it later is dropped.
#pragma once

#include <atomic>
#include <deque>

#include "runtime/ranks/station.h"

namespace beans::detail {

class Victim final : RemoteThief {
 public:
  explicit Victim(Station& station) : station_(station) {}

  void on_ask(int from, uint64_t idle_workers);
  void on_withdraw(int from);
  void on_arrival(uint64_t number);
  void on_result(int from, Reader& reader);
  void on_refusal(int from, Reader& reader);
  void on_loss(int rank);

  // Says whether a task has left.
  bool lend();
  // Takes back the tasks that are still on their way, if a worker here has nothing else to do.
  void recall_if_idle();
  // Takes back the tasks whose last handle has died.
  void cancel_abandoned();
  void cancel_all();
  bool has_loans() const { return !loans_.empty(); }

 private:
  struct Request {
    int rank;
    size_t idle_workers;
  };
  struct Loan {
    Task* task;
    int rank;
    size_t bytes;
    Time cost;
    size_t batch = 1;
  };

  bool accepts(Origin origin) override;
  bool can_carry(Task* task, Time age) override;
  void notify_of_published() override;

  bool serve(const Request& request);
  void send_task(Task* task, Time age, int to);
  std::optional<Loan> take_loan(uint64_t number, int from);
  template <class Test>
  size_t cancel_if(Test test);

  Station& station_;
  std::deque<Request> requests_;
  std::map<uint64_t, Loan> loans_;      // by number
  std::map<int, uint64_t> slow_loans_;  // by rank: the first with a large parcel that has not arrived there
  uint64_t next_number_ = 0;
  // Searches that find nothing become rarer, unless a worker has published something.
  Time next_search_{};
  Time search_gap_{};
  std::atomic<bool> has_news_ = false;  // a hint, so relaxed: the queues' locks order the tasks
};

}  // namespace beans::detail
