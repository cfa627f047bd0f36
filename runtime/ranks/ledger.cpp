// See ledger.h.
#include "runtime/ranks/ledger.h"

#include <algorithm>

namespace beans::detail {
namespace {

using namespace std::chrono_literals;

constexpr Time kCostOfBatch = 300us;  // mostly the naps of two couriers
constexpr Time kCostOfTask = 20us;
constexpr Time kWorkOfBatch = 10ms;
constexpr size_t kLargestBatch = 256;
constexpr Time kTimeToFetch = 5ms;  // from the publishing of a task until the courier has it
constexpr Time kShortestRest = 1ms;
constexpr Time kLongestRest = 128ms;
constexpr Time kFirstCredit = 10ms;
constexpr int kTimePerCredit = 8;

}  // namespace

Ledger::Ledger(const Numbering& numbering, Travel travel)
    : numbering_(numbering), travel_(travel), balance_(kFirstCredit) {}

Time Ledger::credit_at(Time time) const { return balance_ + (time - start_) / kTimePerCredit; }

bool Ledger::accepts(Origin origin) {
  const CatalogueEntry* code = numbering_.find(origin.code);
  const Stay stay = code != nullptr ? stay_for(code->tie) : Stay::ReachesEffects;
  if (stay != Stay::No) return note_stay(origin.site, stay), false;
  const std::lock_guard guard(mutex_);
  const auto account = accounts_.find(origin);
  if (account == accounts_.end() || travel_ == Travel::Always) return true;
  const Time time = now();
  return time >= account->second.rests_until && credit_at(time) >= account->second.credit_needed;
}

Time Ledger::allowance(Origin origin, Time age) {
  if (travel_ == Travel::Always) return Time::max();
  const std::lock_guard guard(mutex_);
  Account& account = accounts_[origin];
  const Time time = now();
  if (age >= account.age || time - account.aged_at > kTimeToFetch) {
    account.age = age;
    account.aged_at = time;
  }
  return std::min(credit_at(time), kCostOfBatch + account.age / 2);
}

size_t Ledger::batch() {
  const std::lock_guard guard(mutex_);
  return batch_;
}

void Ledger::note_stay(const Site* site, Stay stay) {
  const std::lock_guard guard(mutex_);
  stays_.emplace(site, stay);
}

void Ledger::rest(Origin origin, Stay stay) {
  stays_.emplace(origin.site, stay);
  Account& account = accounts_[origin];
  account.rest = std::clamp(2 * account.rest, kShortestRest, kLongestRest);
  account.rests_until = now() + account.rest;
}

void Ledger::note_failure(Origin origin, Stay stay, Time wasted, Time cost) {
  const std::lock_guard guard(mutex_);
  rest(origin, stay);
  balance_ -= wasted;
  accounts_[origin].credit_needed = cost + cost / 2;
}

void Ledger::note_cost(Time cost) {
  const std::lock_guard guard(mutex_);
  balance_ -= cost;
}

void Ledger::note_return(Origin origin, Time work, Time cost, size_t batch) {
  const std::lock_guard guard(mutex_);
  usual_work_ = usual_work_ == Time() ? work : (3 * usual_work_ + work) / 4;
  const size_t enough = kWorkOfBatch / std::max(usual_work_, kCostOfTask);
  batch_ = std::clamp<size_t>(enough, 1, std::min(2 * batch, kLargestBatch));
  const Time overhead = kCostOfTask + kCostOfBatch / static_cast<int64_t>(batch);
  if (travel_ == Travel::IfWorthIt && work < cost + overhead)
    return rest(origin, cost > overhead ? Stay::TooLarge : Stay::TooShort);
  balance_ += work / 2;  // this rank may have waited for some of it
  accounts_.erase(origin);
}

Stays Ledger::stays() {
  const std::lock_guard guard(mutex_);
  return stays_;
}

}  // namespace beans::detail
