// See courier.h.
#include "runtime/ranks/courier.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>

#include "runtime/base/exit.h"
#include "runtime/io/panics.h"
#include "runtime/scheduler/lending.h"

namespace beans::detail {
namespace {

using namespace std::chrono_literals;

constexpr Time kShortestNap = 20us;
constexpr Time kLongestNap = 5ms;
// A nap is this share of the time since the last event, and so is the delay that it causes.
constexpr int kCalmPerNap = 16;
constexpr Time kBetweenTendings = 5ms;
constexpr Time kTendingPerShelved = 2us;

void ignore(int /*from*/, Message /*kind*/, Reader& /*reader*/) {}

void evaluate(void* constant) {
  force(static_cast<LazyConstant*>(constant)->state, static_cast<LazyConstant*>(constant)->compute);
}

}  // namespace

Courier::Courier(Transport& transport, const Catalogue& catalogue, Travel travel)
    : station_(transport, catalogue, travel) {
  if (!is_first()) thief_.divert_reports();
}

template <class Handle>
bool Courier::receive_all(Handle handle) {
  bool has_any = false;
  while (const std::optional<Transport::Delivery> delivery = station_.transport.receive()) {
    has_any = true;
    if (delivery->is_loss) {
      note_gone(delivery->from, Standing::Lost);
      continue;
    }
    station_.tally.bytes_received += delivery->words.size() * 8;
    try {
      Reader reader(unseal(delivery->words));
      const Message kind = reader.choice(Message::Leave);
      if (kind == Message::End) job_ending_ = reader.choice(Ending::Abrupt);
      handle(delivery->from, kind, reader);
    } catch (const Malformed& error) {
      fatal(("rank " + std::to_string(station_.rank) + " cannot read a message from rank " +
             std::to_string(delivery->from) + ": " + error.what())
                .c_str());
    }
  }
  return has_any;
}

template <class Handle, class Condition>
void Courier::receive_until(Handle handle, Condition is_over) {
  for (last_event_ = now(); true; nap()) {
    if (receive_all(handle)) last_event_ = now();
    if (is_over()) return;
  }
}

void Courier::nap() {
  const Time calm = station_.transport.is_streaming() ? Time() : now() - last_event_;
  station_.bell.wait_for(std::clamp(calm / kCalmPerNap, kShortestNap, kLongestNap));
}

void Courier::tell_others(Message kind, std::initializer_list<uint64_t> contents) {
  for (int rank = 0; rank != station_.size; ++rank) {
    if (rank != station_.rank) station_.send(rank, kind, contents);
  }
}

bool Courier::has_heard_all(const std::vector<bool>& has_spoken) const {
  for (int rank = 1; rank != station_.size; ++rank) {
    if (!has_spoken[rank] && station_.standings[rank] != Standing::Lost) return false;
  }
  return true;
}

bool Courier::meet(uint64_t digest) {
  if (!is_first()) {
    station_.send(0, Message::Hello, {digest});
    // A rank that has started earlier may be asking already.
    bool may_start = false;
    const auto listen = [&](int from, Message kind, Reader& reader) {
      may_start = may_start || kind == Message::Start;
      if (kind == Message::Ask) victim_.on_ask(from, reader.word());
      if (kind == Message::Withdraw) victim_.on_withdraw(from);
      if (kind == Message::Failed) note_gone(from, Standing::Failed);
    };
    receive_until(listen, [&] { return may_start || job_ending_ != Ending::NotYet; });
    return may_start;
  }
  std::vector<bool> has_spoken(station_.size);
  int stranger = 0;
  const auto greet = [&](int from, Message kind, Reader& reader) {
    has_spoken[from] = true;
    if (kind != Message::Hello || reader.word() != digest) stranger = from;
  };
  receive_until(greet, [&] { return has_heard_all(has_spoken); });
  if (stranger == 0) return tell_others(Message::Start), true;
  write_error({"beans: rank ", std::to_string(stranger),
               " runs another executable than rank 0; all ranks of a job need copies of one file\n"});
  return false;
}

Ending Courier::work() {
  is_working_ = true;
  const auto handle_message = [&](int from, Message kind, Reader& reader) { handle(from, kind, reader); };
  for (last_event_ = now(); job_ending_ == Ending::NotYet && own_ending() == Ending::NotYet; nap()) {
    bool is_eventful = receive_all(handle_message);
    if (job_ending_ != Ending::NotYet) break;
    is_eventful = thief_.send_outcomes() || is_eventful;
    victim_.recall_if_idle();
    is_eventful = victim_.lend() || is_eventful;
    // What runs elsewhere is of use to rank 0 only through a loan. Without one, it may be about to stop.
    is_first() && !victim_.has_loans() ? thief_.give_up() : thief_.ask_if_idle();
    if (now() >= next_tending_) tend();
    if (is_eventful) last_event_ = now();
  }
  is_working_ = false;
  if (is_first()) return own_ending();
  // Unless that comes first, a thread has failed, and the tasks that this rank has must run elsewhere.
  if (end(job_ending_)) return job_ending_;
  if (job_ending_ == Ending::NotYet) tell_others(Message::Failed);
  receive_until(ignore, [&] { return job_ending_ != Ending::NotYet; });
  return Ending::Abrupt;
}

bool Courier::end(Ending ending) {
  Ending earlier = Ending::NotYet;
  const bool is_earliest = own_ending_.compare_exchange_strong(earlier, ending, std::memory_order_acq_rel);
  station_.bell.ring();
  return is_earliest;
}

void Courier::handle(int from, Message kind, Reader& reader) {
  if (station_.standings[from] != Standing::Working) return;
  const bool may_run_jobs = !is_first() || victim_.has_loans();
  switch (kind) {
    case Message::Ask: return victim_.on_ask(from, reader.word());
    case Message::Withdraw: return victim_.on_withdraw(from);
    case Message::Task: return thief_.on_task(from, reader, may_run_jobs);
    case Message::Arrived: return victim_.on_arrival(reader.word());
    case Message::Cancel: return thief_.on_cancel(from, reader.word());
    case Message::Result: return victim_.on_result(from, reader);
    case Message::Refusal: return victim_.on_refusal(from, reader);
    case Message::Forget: {
      const uint64_t number = reader.word();
      station_.shelf.forget(number, from);
      return station_.send(from, Message::Forgotten, {number});
    }
    case Message::Forgotten: return station_.shelf.note_forgotten(from, reader.word());
    case Message::Report: {
      const bool is_panic = reader.word() != 0;
      return write_report(reader.text(), is_panic);
    }
    case Message::Evaluate: {
      auto* constant = station_.numbering.at<LazyConstant*>(reader.word(), Listed::Constant);
      if (may_run_jobs) submit_errand({evaluate, constant});
      return;
    }
    case Message::Failed: return note_gone(from, Standing::Failed);
    case Message::End: return;
    default: throw Malformed("it comes at the wrong time");
  }
}

void Courier::note_gone(int rank, Standing standing) {
  // Not by `fatal`, whose way out a thread that has failed may be holding.
  if (rank == 0) {
    write_error({"beans: rank ", std::to_string(station_.rank), " has lost rank 0, which ran the program\n"});
    std::_Exit(1);
  }
  station_.standings[rank] = standing;
  victim_.on_withdraw(rank);
  if (!is_working_) return;
  if (is_first() && standing == Standing::Lost)
    write_error({"beans: note: rank ", std::to_string(rank), " was lost; the job goes on without it\n"});
  victim_.on_loss(rank);
  thief_.on_loss(rank);
  station_.shelf.drop_rank(rank);
}

void Courier::tend() {
  victim_.cancel_abandoned();
  station_.shelf.sweep([&](int rank, uint64_t number) { station_.send(rank, Message::Forget, {number}); });
  next_tending_ =
      now() + kBetweenTendings + kTendingPerShelved * static_cast<int64_t>(station_.shelf.sent_count());
}

void Courier::release_all(void (*stop)()) {
  thief_.give_up();
  victim_.cancel_all();
  stop();
  thief_.send_outcomes();
  station_.shelf.clear();
}

void Courier::flush() {
  receive_until(ignore, [&] { return station_.transport.is_flushed(); });
}

Summary Courier::collect_farewells(Ending ending) {
  Summary summary{.tallies = std::vector<std::optional<Tally>>(station_.size),
                  .stays = station_.ledger.stays()};
  std::vector<bool> has_spoken(station_.size);
  const auto listen = [&](int from, Message kind, Reader& reader) {
    if (kind != Message::Farewell) return;
    has_spoken[from] = true;
    std::memcpy(static_cast<void*>(&summary.tallies[from].emplace()), reader.words(sizeof(Tally) / 8).data(),
                sizeof(Tally));
    while (reader.words_left() != 0) {
      const Site* site = station_.numbering.site(reader.word());
      summary.stays.emplace(site, reader.choice(kLastStay));
    }
  };
  tell_others(Message::End, {static_cast<uint64_t>(ending)});
  receive_until(listen, [&] { return has_heard_all(has_spoken) && station_.transport.is_flushed(); });
  summary.tallies[0] = station_.tally;
  return summary;
}

Summary Courier::part(Ending ending, uint64_t leaked) {
  Summary summary;
  station_.tally.leaked = leaked;
  if (is_first()) {
    summary = collect_farewells(ending);
    tell_others(Message::Leave);
  } else {
    flush();
    Words farewell = begin_message(Message::Farewell);
    append_bytes(farewell, &station_.tally, sizeof(Tally));
    for (const auto& [site, stay] : station_.ledger.stays())
      farewell.insert(farewell.end(), {station_.numbering.number_of_site(site), static_cast<uint64_t>(stay)});
    station_.send(0, std::move(farewell));
    bool may_leave = false;
    receive_until([&](int /*from*/, Message kind,
                      Reader& /*reader*/) { may_leave = may_leave || kind == Message::Leave; },
                  [&] { return may_leave; });
  }
  flush();
  station_.transport.leave();
  return summary;
}

}  // namespace beans::detail
