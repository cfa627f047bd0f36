// See thief.h.
#include "runtime/ranks/thief.h"

#include <algorithm>
#include <utility>

#include "runtime/io/panics.h"
#include "runtime/scheduler/lending.h"

namespace beans::detail {
namespace {

using namespace std::chrono_literals;

constexpr Time kShortestAskGap = 200us;
constexpr Time kLongestAskGap = 10ms;
constexpr Time kShortTask = 100ms;
// A result is sent if that costs less than this and twice its work. Else its task had better run again.
constexpr Time kAffordableResult = 2ms;

Thief* this_thief = nullptr;  // set before any worker starts

}  // namespace

Thief::Thief(Station& station) : station_(station), random_(station.rank + 1) { this_thief = this; }

void Thief::on_task(int from, Reader& reader, bool is_wanted) {
  const uint64_t number = reader.word();
  const TaskStep step = reader.choice(TaskStep::Bind);
  const uint64_t code = reader.word();
  const auto action = station_.numbering.at<Action>(code, Listed::Code);
  const auto continuation = station_.numbering.at<Continuation>(code, Listed::Code);
  const Site* site = station_.numbering.site(reader.word());
  const bool is_large = reader.words_left() >= kLargeParcelWords;
  const std::vector<Word> roots = unpack(reader, 2, station_.route_to(from));
  Word closure = roots[0];
  Word source = roots[1];
  if (step == TaskStep::Spawn ? !is_small(source) : is_small(source) || source->tag != kTaskTag)
    throw Malformed("its task has no proper source");
  if (is_large) station_.send(from, Message::Arrived, {number});
  asked_.erase(from);
  withdraw_requests();
  last_victim_ = from;
  if (!is_wanted) {
    for (Word root : roots) dec(root);
    return station_.send(from, Message::Refusal, {number, 0, static_cast<uint64_t>(Stay::No)});
  }
  ++station_.tally.tasks_received;
  const Time arrival = now();
  Word task = step == TaskStep::Spawn ? task_spawn(closure, action, to_small(0), site)
              : step == TaskStep::Map ? task_map(closure, continuation, source, to_small(0), false, site)
                                      : task_bind(closure, continuation, source, to_small(0), false, site);
  // It is pure, so that a task which has not started is dropped with it.
  Word handle = task_map(to_small(next_ticket_), deliver, task, to_small(0), true, site);
  visitors_[next_ticket_++] = {from, number, handle, arrival, reports_sent_};
}

Word Thief::deliver(Word ticket, Word result) {
  mark_mt(result);
  {
    const std::lock_guard guard(this_thief->mutex_);
    this_thief->outcomes_.push_back({from_small(ticket), result, now()});
  }
  this_thief->station_.bell.ring();
  return hole();
}

void Thief::divert_reports() { divert_report = queue_report; }

// Every rank may compute a constant, and its panic is to appear once. So rank 0 is told to compute it too.
void Thief::queue_report(std::string_view text, bool is_panic) {
  const Numbering& numbering = this_thief->station_.numbering;
  const CatalogueEntry* constant = numbering.find(this_strand().constant);
  Words message = begin_message(constant != nullptr ? Message::Evaluate : Message::Report);
  message.push_back(constant != nullptr ? numbering.number_of(*constant) : is_panic);
  if (constant == nullptr) append_text(message, text);
  {
    const std::lock_guard guard(this_thief->mutex_);
    this_thief->reports_.push_back(std::move(message));
  }
  this_thief->station_.bell.ring();
}

bool Thief::send_outcomes() {
  std::unique_lock guard(mutex_);
  std::vector<Words> reports = std::exchange(reports_, {});
  const std::vector<Outcome> outcomes = std::exchange(outcomes_, {});
  guard.unlock();
  reports_sent_ += reports.size();
  for (Words& report : reports) station_.send(0, std::move(report));
  for (const Outcome& outcome : outcomes) {
    if (const auto visitor = visitors_.find(outcome.ticket); visitor != visitors_.end()) {
      send_result(visitor->second, outcome);
      dec(visitor->second.handle);
      visitors_.erase(visitor);
    }
    dec(outcome.result);
  }
  return !reports.empty() || !outcomes.empty();
}

void Thief::send_result(const Visitor& visitor, const Outcome& outcome) {
  // Tasks are not timed one by one. Each is charged with the workers' time since the one before it ended.
  const Time start = std::min(outcome.end, std::max(visitor.arrival, std::exchange(last_end_, outcome.end)));
  const Time work = (outcome.end - start) * std::min<int64_t>(prompt_workers(), std::ssize(visitors_));
  const auto nanoseconds = static_cast<uint64_t>(work.count());
  station_.tally.work_ns += nanoseconds;
  last_work_ = work;
  // To run it again would repeat its reports.
  const bool at_any_cost = station_.travel == Travel::Always || reports_sent_ != visitor.reports_before;
  Words message = begin_message(Message::Result);
  message.insert(message.end(), {visitor.number, nanoseconds});
  const Packed packed =
      pack({&outcome.result, 1}, station_.route_to(visitor.home),
           {.most_cost = at_any_cost ? Time::max() : kAffordableResult + 2 * work}, message);
  if (packed.stay == Stay::No) return station_.send(visitor.home, std::move(message));
  station_.send(visitor.home, Message::Refusal,
                {visitor.number, nanoseconds, static_cast<uint64_t>(packed.stay)});
}

void Thief::ask_if_idle() {
  // The worker that has finished the last visitor may not have noticed yet that it is idle.
  const bool has_nothing = station_.rank != 0 && visitors_.empty();
  const unsigned idle_workers = has_queued_work() ? 0
                                : has_nothing     ? prompt_workers()
                                                  : idle_prompt_workers();
  // Only of rank 0, which never does so itself: two busy ranks would pass a spare task to and fro.
  const bool asks_ahead =
      station_.rank != 0 && last_victim_ == 0 && last_work_ < kShortTask && !has_queued_work();
  if (idle_workers == 0 && !asks_ahead) return withdraw_requests();
  if (idle_workers == 0 && !asked_.empty()) return;
  if (now() < next_ask_) return;
  const auto may_ask = [&](int rank) {
    return rank != station_.rank && station_.standings[rank] == Standing::Working && !asked_.contains(rank);
  };
  const int first = asked_.empty() ? last_victim_ : static_cast<int>(random_() % station_.size);
  for (int step = 0; step != station_.size; ++step) {
    if (const int rank = (first + step) % station_.size; may_ask(rank))
      return ask(rank, std::max(idle_workers, 1U));
  }
}

void Thief::ask(int victim, unsigned idle_workers) {
  station_.send(victim, Message::Ask, {idle_workers});
  asked_.insert(victim);
  ask_gap_ = std::clamp(2 * ask_gap_, kShortestAskGap, kLongestAskGap);
  next_ask_ = now() + ask_gap_;
}

void Thief::withdraw_requests() {
  for (const int victim : std::exchange(asked_, {})) station_.send(victim, Message::Withdraw);
  next_ask_ = ask_gap_ = {};
}

template <class Test>
void Thief::drop_visitors_if(Test test) {
  std::erase_if(visitors_, [&](const auto& entry) {
    if (!test(entry.second)) return false;
    dec(entry.second.handle);
    return true;
  });
}

void Thief::on_cancel(int from, uint64_t number) {
  drop_visitors_if([&](const Visitor& visitor) { return visitor.home == from && visitor.number == number; });
}

void Thief::on_loss(int rank) {
  asked_.erase(rank);
  drop_visitors_if([&](const Visitor& visitor) { return visitor.home == rank; });
}

void Thief::give_up() {
  withdraw_requests();
  drop_visitors_if([&](const Visitor& visitor) {
    station_.send(visitor.home, Message::Refusal, {visitor.number, 0, static_cast<uint64_t>(Stay::No)});
    return true;
  });
}

}  // namespace beans::detail
