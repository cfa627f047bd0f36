// See victim.h.
#include "runtime/ranks/victim.h"

#include <algorithm>

#include "runtime/scheduler/activity.h"
#include "runtime/scheduler/lending.h"
#include "runtime/tasks/task.h"

namespace beans::detail {
namespace {

using namespace std::chrono_literals;

constexpr Time kShortestSearchGap = 100us;
constexpr Time kLongestSearchGap = 4ms;
constexpr uint64_t kMostIdleWorkers = 255;

void end_in_vain(Task* task) {
  cancel_loan(task);
  end_activity(Activity::Other);
}

}  // namespace

bool Victim::accepts(Origin origin) { return station_.ledger.accepts(origin); }

bool Victim::can_carry(Task* task, Time age) {
  const Time start = now();
  const Packed estimate = estimate_unmarked(task, station_.ledger.allowance(origin_of(task), age));
  if (estimate.stay != Stay::No)
    station_.ledger.note_failure(origin_of(task), estimate.stay, now() - start, estimate.cost);
  return estimate.stay == Stay::No;
}

void Victim::notify_of_published() {
  has_news_.store(true, std::memory_order_relaxed);
  station_.bell.ring();
}

void Victim::on_ask(int from, uint64_t idle_workers) {
  on_withdraw(from);
  requests_.push_back({from, std::clamp<uint64_t>(idle_workers, 1, kMostIdleWorkers)});
  next_search_ = search_gap_ = {};
}

void Victim::on_withdraw(int from) {
  std::erase_if(requests_, [&](const Request& request) { return request.rank == from; });
  if (requests_.empty()) ask_for_private_tasks(*this, 0);
}

bool Victim::lend() {
  const bool has_news = has_news_.exchange(false, std::memory_order_relaxed);
  if (requests_.empty() || (!has_news && now() < next_search_)) return false;
  // A worker that is idle here is nearer. Else a task could go to and fro between two idle ranks for ever.
  const bool may_lend =
      idle_prompt_workers() == 0 || (station_.travel == Travel::Always && station_.rank == 0);
  bool has_lent = false;
  while (may_lend && !requests_.empty() && serve(requests_.front())) {
    requests_.pop_front();
    has_lent = true;
  }
  search_gap_ = has_lent ? Time() : std::clamp(2 * search_gap_, kShortestSearchGap, kLongestSearchGap);
  next_search_ = now() + search_gap_;
  // What was published in vain must not call forth more at once. Half of a queue stays here, hence the
  // factor.
  const bool asks = may_lend && !requests_.empty() && (has_lent || !has_news);
  ask_for_private_tasks(*this, asks ? 2 * requests_.front().idle_workers * station_.ledger.batch() - 1 : 0);
  return has_lent;
}

bool Victim::serve(const Request& request) {
  const auto may_go = [&](void* job, Mobility mobility) {
    const Origin origin = origin_of(static_cast<Task*>(job));
    if (mobility == Mobility::HasEffects) station_.ledger.note_stay(origin.site, Stay::HasEffects);
    return mobility == Mobility::Free && accepts(origin);
  };
  const uint64_t first = next_number_;
  if (!has_queued_work()) return false;
  begin_activity(Activity::Other);
  take_jobs(request.idle_workers * station_.ledger.batch(), may_go, [&](void* job, Time age) {
    if (begin_loan(static_cast<Task*>(job))) send_task(static_cast<Task*>(job), age, request.rank);
  });
  end_activity(Activity::Other);
  for (uint64_t number = first; number != next_number_; ++number)
    loans_.at(number).batch = next_number_ - first;
  return next_number_ != first;
}

void Victim::send_task(Task* task, Time age, int to) {
  const Time start = now();
  const Origin origin = origin_of(task);
  const Numbering& numbering = station_.numbering;
  const CatalogueEntry* code = numbering.find(origin.code);
  Words message = begin_message(Message::Task);
  message.insert(message.end(), {next_number_, static_cast<uint64_t>(task->status.step),
                                 numbering.number_of(*code), numbering.number_of_site(task->site)});
  const size_t head_words = message.size();
  const Packed packed =
      pack(std::array{task->value, task->source}, station_.route_to(to),
           {.most_cost = station_.ledger.allowance(origin, age), .shelves = true, .code = code}, message);
  if (packed.stay != Stay::No) {
    station_.ledger.note_failure(origin, packed.stay, now() - start, packed.cost);
    return cancel_loan(task);
  }
  begin_activity(Activity::Other);
  if (message.size() - head_words >= kLargeParcelWords) slow_loans_.try_emplace(to, next_number_);
  loans_[next_number_++] = {task, to, message.size() * 8, packed.cost - packed.shelved_cost};
  station_.ledger.note_cost(packed.cost);
  ++station_.tally.tasks_sent;
  station_.send(to, std::move(message));
}

std::optional<Victim::Loan> Victim::take_loan(uint64_t number, int from) {
  const auto found = loans_.find(number);
  if (found == loans_.end()) return std::nullopt;
  if (found->second.rank != from) throw Malformed("it answers for another rank");
  return loans_.extract(found).mapped();
}

void Victim::on_arrival(uint64_t number) {
  std::erase_if(slow_loans_, [&](const auto& slow) { return slow.second == number; });
}

void Victim::on_result(int from, Reader& reader) {
  const uint64_t number = reader.word();
  const uint64_t work = reader.word();
  const size_t words = reader.words_left();
  Word result = unpack(reader, 1, station_.route_to(from))[0];
  const std::optional<Loan> loan = take_loan(number, from);
  if (!loan) return dec(result);
  station_.ledger.note_cost(cost_of(words, 0));
  station_.ledger.note_return(origin_of(loan->task), Time(work), loan->cost + cost_of(words, 0), loan->batch);
  trace_away(loan->task->site, from, work, loan->bytes + words * 8, loan->task->span);
  finish_loan(loan->task, result);
  end_activity(Activity::Other);
}

void Victim::on_refusal(int from, Reader& reader) {
  const uint64_t number = reader.word();
  const Time wasted(reader.word());
  const Stay stay = reader.choice(kLastStay);
  const std::optional<Loan> loan = take_loan(number, from);
  if (!loan) return;
  if (stay != Stay::No) station_.ledger.note_failure(origin_of(loan->task), stay, wasted, wasted);
  end_in_vain(loan->task);
}

template <class Test>
size_t Victim::cancel_if(Test test) {
  return std::erase_if(loans_, [&](const auto& entry) {
    if (!test(entry.first, entry.second)) return false;
    end_in_vain(entry.second.task);
    return true;
  });
}

void Victim::on_loss(int rank) {
  slow_loans_.erase(rank);
  station_.tally.tasks_run_again +=
      cancel_if([&](uint64_t /*number*/, const Loan& loan) { return loan.rank == rank; });
}

// Their values still reach the shelf, for later tasks.
void Victim::recall_if_idle() {
  if (slow_loans_.empty() || station_.travel == Travel::Always || idle_prompt_workers() == 0 ||
      has_queued_work())
    return;
  cancel_if([&](uint64_t number, const Loan& loan) {
    const auto slow = slow_loans_.find(loan.rank);
    if (slow == slow_loans_.end() || number < slow->second) return false;
    station_.ledger.note_failure(origin_of(loan.task), Stay::TooLarge, {}, {});
    station_.send(loan.rank, Message::Cancel, {number});
    return true;
  });
}

void Victim::cancel_abandoned() {
  cancel_if([&](uint64_t number, const Loan& loan) {
    if (!is_abandoned(loan.task)) return false;
    station_.send(loan.rank, Message::Cancel, {number});
    return true;
  });
}

void Victim::cancel_all() {
  ask_for_private_tasks(*this, 0);
  cancel_if([](uint64_t /*number*/, const Loan& /*loan*/) { return true; });
}

}  // namespace beans::detail
