// Decides which trips are worth making, and remembers why others were not made.
//
// How long a task takes is known only afterwards. Three rules bound what a program can lose by that:
// - Tasks are lent on trial. An origin whose task did not pay for its trip *rests*, for longer each time.
// - A large value goes only with a task that has waited for longer than it takes to send. A short parallel
//   phase is over by then.
// - All is paid from a *credit*: a share of the time that has passed, and of the work that others have done.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "runtime/ranks/parcel.h"
#include "runtime/tasks/sharing.h"

namespace beans::detail {

enum class Travel : uint8_t {
  IfWorthIt,
  Always,  // for tests: whatever can
};

using Stays = std::set<std::pair<const Site*, Stay>>;

// Any thread may call it.
class Ledger {
 public:
  Ledger(const Numbering& numbering, Travel travel);

  // Whether such a task may be tried now.
  bool accepts(Origin origin);
  // What it may cost to send a task that has waited so long.
  Time allowance(Origin origin, Time age);
  // How many tasks to give to one idle worker, so that it does not come back at once.
  size_t batch();

  void note_stay(const Site* site, Stay stay);
  // A task could not go or come back. The next of its origin waits until the credit is well above `cost`.
  void note_failure(Origin origin, Stay stay, Time wasted, Time cost);
  void note_cost(Time cost);
  // `cost` is for both ways, without what stays on the shelf. It went with `batch` - 1 others.
  void note_return(Origin origin, Time work, Time cost, size_t batch);

  Stays stays();

 private:
  struct Account {
    Time rests_until{};
    Time rest{};
    Time credit_needed{};
    Time age{};  // of a task that was just published; its job is younger
    Time aged_at{};
  };

  Time credit_at(Time time) const;
  void rest(Origin origin, Stay stay);

  const Numbering& numbering_;
  const Travel travel_;
  const Time start_ = now();
  std::mutex mutex_;  // guards the rest
  std::map<Origin, Account> accounts_;
  Stays stays_;
  Time balance_;
  Time usual_work_{};
  size_t batch_ = 1;
};

}  // namespace beans::detail
