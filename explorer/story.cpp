// A step matters if another task touches the same thing. Of a long story, what stays is its end, the first
// step at each line, and the steps around each preemption and each culprit.
#include "explorer/story.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "runtime/base/source_lines.h"

namespace beans::explorer {
namespace {

constexpr size_t kShortStory = 30;
constexpr size_t kAround = 3;
constexpr size_t kEnding = 6;
constexpr size_t kMostHighlights = 12;

struct Wording {
  const char* verb;
  const char* noun = nullptr;  // of its subject, if that is named
};

Wording wording_of(Step step) {
  using enum Step;
  switch (step) {
    case Spawn: return {"spawns", "task"};
    case Start: return {"starts"};
    case End: return {"ends"};
    case Get: return {"gets the result of", "promise"};
    case Look: return {"looks at the state of", "promise"};
    case Cancel: return {"cancels", "task"};
    case CheckCancel: return {"checks whether it is cancelled"};
    case Resolve: return {"resolves", "promise"};
    case Exit: return {"exits"};
    case Read: return {"reads", "reference"};
    case Write: return {"writes", "reference"};
    case Take: return {"locks", "lock"};
    case Put: return {"modifies", "reference"};
    case Unlock: return {"unlocks", "lock"};
    case Force: return {"forces", "thunk"};
    case Print: return {"prints"};
    case Wait: return {"waits"};
    case Sleep: return {"sleeps"};
    case Wake: return {"wakes"};
    case ReadClock: return {"reads the clock"};
    case Load: return {"loads", "atomic"};
    case Store: return {"stores to", "atomic"};
    case Update: return {"updates", "atomic"};
    case Notify: return {"notifies", "condition"};
    case Join: return {"joins", "thread"};
    case PlainRead: return {"reads memory"};
    case PlainWrite: return {"writes memory"};
    case Allocate: return {"allocates memory"};
    case Free: return {"frees memory"};
    default: return {""};
  }
}

class Story {
 public:
  Story(std::span<const Event> events, std::string source_directory)
      : directory_(std::move(source_directory)) {
    std::map<const void*, std::set<const void*>> users;
    for (const Event& event : events) {
      users[event.subject].insert(event.who);
      if (event.step == Step::Spawn) name(event.subject, "task");
      if (event.is_by_thread) name(event.who, "thread");
      if (event.step == Step::Read || event.step == Step::Write || event.step == Step::Put)
        references_.insert(event.subject);
    }
    for (const Event& event : events) {
      if (event.step == Step::Poll || (event.step == Step::ReadClock && !event.is_held_up)) continue;
      // A task that `get` runs on the spot is a mere call.
      const bool is_inner =
          (event.step == Step::Start || event.step == Step::End) && event.subject != event.who;
      const bool is_shared = event.subject == nullptr || users[event.subject].size() > 1;
      if (event.is_culprit || event.is_held_up || (is_shared && !is_inner)) add(event);
    }
  }

  std::string text() {
    const std::vector<bool> is_shown = choose();
    find_places(is_shown);
    for (const auto& entry : places_) place_width_ = std::max(place_width_, entry.second.size());
    std::string text;
    size_t skipped = 0;
    for (size_t i = 0; i != steps_.size(); ++i) {
      if (!is_shown[i]) {
        ++skipped;
        continue;
      }
      if (skipped != 0) text += "  ... " + std::to_string(std::exchange(skipped, 0)) + " more\n";
      text += line_of(i);
    }
    return text;
  }

 private:
  // `modify` takes a reference and puts it back, which is one step to its reader.
  void add(Event event) {
    const bool is_reference = references_.contains(event.subject);
    if (is_reference && (event.step == Step::Put || event.step == Step::Unlock) && !event.is_held_up) return;
    if (is_reference && (event.step == Step::Take || event.step == Step::Unlock)) event.step = Step::Put;
    const auto essence = [](const Event& step) {
      return std::tie(step.who, step.step, step.subject, step.site, step.callers, step.is_held_up,
                      step.is_culprit);
    };
    if (steps_.empty() || essence(steps_.back()) != essence(event)) steps_.push_back(event);
    ++repeats_[steps_.size() - 1];
  }

  std::vector<bool> choose() const {
    std::vector<bool> is_shown(steps_.size(), steps_.size() <= kShortStory);
    const auto show = [&](size_t middle, size_t distance) {
      for (size_t i = middle - std::min(middle, distance); i <= middle + distance && i < steps_.size(); ++i)
        is_shown[i] = true;
    };
    show(steps_.size(), kEnding);
    std::set<const void*> held_up;
    size_t highlights = 0;
    size_t switches = 0;
    std::set<const Site*> sites;
    for (size_t i = 0; i != steps_.size(); ++i) {
      const Event& step = steps_[i];
      const bool goes_on = held_up.erase(step.who) != 0;
      if (step.is_held_up) held_up.insert(step.who);
      if (sites.size() < kShortStory && sites.insert(step.site).second) show(i, 0);
      if (step.is_culprit || ((step.is_held_up || goes_on) && ++highlights <= kMostHighlights))
        show(i, kAround);
      if (i != 0 && step.who != steps_[i - 1].who && ++switches <= kMostHighlights) show(i - 1, 1);
    }
    return is_shown;
  }

  void find_places(const std::vector<bool>& is_shown) {
    std::vector<const void*> addresses;
    std::vector<size_t> step_of;
    for (size_t i = 0; i != steps_.size(); ++i) {
      if (!is_shown[i]) continue;
      if (const Site* site = steps_[i].site) places_[i] = site->file + (':' + std::to_string(site->line));
      for (const void* caller : steps_[i].callers) {
        if (!detail::may_be_own_code(caller)) continue;
        addresses.push_back(caller);
        step_of.push_back(i);
      }
    }
    if (addresses.empty()) return;
    detail::SourceFrames frames(addresses);
    for (detail::SourceFrame frame{}; frames.next(frame);) {
      const std::filesystem::path line = std::filesystem::path(frame.line).lexically_normal();
      if (line.string().starts_with(directory_) && line.string().find("/include/beans/") == std::string::npos)
        places_.try_emplace(step_of[frame.address], std::filesystem::proximate(line));
    }
  }

  std::string line_of(size_t index) {
    const Event& step = steps_[index];
    const auto [verb, noun] = wording_of(step.step);
    std::string what = verb;
    if (noun != nullptr) what += ' ' + (step.subject != nullptr ? name(step.subject, noun) : "several tasks");
    if (repeats_[index] > 1) what += ", " + std::to_string(repeats_[index]) + " times";
    if (step.is_held_up) what = "is held up just before it " + what;
    const auto padded = [](std::string cell, size_t width) {
      return cell.append(width - std::min(width - 2, cell.size()), ' ');
    };
    return "  " + padded(step.who != nullptr ? name(step.who, "task") : "main", 10) +
           padded(places_[index], place_width_ + 2) + what + (step.is_culprit ? "  <-- reported\n" : "\n");
  }

  const std::string& name(const void* thing, const std::string& noun) {
    const auto [entry, is_new] = names_.try_emplace(thing);
    if (is_new) entry->second = noun + ' ' + std::to_string(++counts_[noun]);
    return entry->second;
  }

  std::string directory_;
  std::vector<Event> steps_;
  std::set<const void*> references_;
  std::map<size_t, size_t> repeats_;
  std::map<size_t, std::string> places_;
  size_t place_width_ = 0;
  std::map<const void*, std::string> names_;
  std::map<std::string, size_t> counts_;
};

}  // namespace

std::string tell(std::span<const Event> events, const std::string& source_directory) {
  return Story(events, source_directory).text();
}

}  // namespace beans::explorer
