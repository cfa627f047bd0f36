// Hot code keeps what the C++ compiler would inline:
// - A small function is *portable*: each hot part that calls it has a copy.
// - Any other has a home, in a *cluster* with the functions that recur through it, and with its caller if
//   it has only one.
//
// Clusters stand in the order of their names, and a part ends after one whose name happens to hash low. So an
// edit moves only the boundaries next to it.
#include "compiler/codegen/partition.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace beans::codegen {

using namespace lir;

namespace {

// Sizes are in instructions, of which GCC optimises some 3,000 in a second.
constexpr size_t kLargestPortable = 40;
constexpr size_t kLargestPreferred = 400;
constexpr size_t kLargestCluster = 3000;

size_t usual_size(Effort effort) {
  return effort == Effort::Full ? 1200 : effort == Effort::Little ? 3000 : 8000;
}

Effort effort_for(const Function& function) {
  if (function.heat == Heat::Normal) return Effort::Full;
  return function.heat == Heat::Once ? Effort::None : Effort::Little;
}

class Partitioner {
 public:
  explicit Partitioner(const Names& names)
      : names_(names),
        program_(names.program),
        is_portable_(program_.functions.size()),
        weight_(is_portable_.size()),
        copies_(is_portable_.size()),
        calls_(is_portable_.size()),
        leader_(is_portable_.size()) {
    std::iota(leader_.begin(), leader_.end(), 0);
  }

  std::vector<Share> run() {
    find_portable();
    find_homes();
    form_clusters();
    std::vector<Share> shares = fill_shares();
    const auto size = [&](const Share& share) {
      size_t total = 0;
      for (const auto& [id, is_local] : share.functions) total += names_.uses(id).size;
      return total * usual_size(Effort::None) / usual_size(share.effort);
    };
    std::ranges::stable_sort(shares, std::greater(), size);
    return shares;
  }

 private:
  Effort effort(uint32_t function) const { return effort_for(program_.functions[function]); }

  // A function weighs as much as it would with its portable callees inlined.
  void find_portable() {
    for (FunctionId id : names_.needed.functions) {
      const Function& function = program_[id];
      size_t& weight = weight_[id.index] = names_.uses(id).size;
      if (function.heat != Heat::Normal) continue;
      for (FunctionId callee : names_.uses(id).callees)
        weight += is_portable_[callee.index] ? weight_[callee.index] : 0;
      is_portable_[id.index] = function.inlining == Inlining::Always ||
                               (function.inlining == Inlining::Preferred && weight <= kLargestPreferred) ||
                               (function.inlining == Inlining::Default && weight <= kLargestPortable);
    }
    if (!program_.catalogue) return;
    // The runtime finds such code by its address, so it must have only one.
    for (const Listing& listing : *program_.catalogue) {
      if (listing.kind == Listed::Code) is_portable_[listing.index] = false;
    }
  }

  // A portable function needs a home too if data or cold code refers to it.
  void find_homes() {
    std::vector<bool> has_home(is_portable_.size());
    for (FunctionId id : names_.needed.functions) {
      if (!is_portable_[id.index] || names_.uses(id).is_named_outside || id == program_.entry)
        has_home[id.index] = true;
      if (effort(id.index) == Effort::Full) continue;
      for (FunctionId callee : names_.uses(id).callees) has_home[callee.index] = true;
    }
    for (FunctionId id : names_.needed.functions) {
      if (!has_home[id.index]) continue;
      homes_.push_back(id.index);
      for (std::vector<FunctionId> pending{id}; !pending.empty();) {
        const FunctionId caller = pending.back();
        pending.pop_back();
        for (FunctionId callee : names_.uses(caller).callees) {
          if (!is_portable_[callee.index] || effort(id.index) != Effort::Full || callee == program_.entry) {
            calls_[id.index].push_back(callee.index);
          } else if (copies_[id.index].insert(callee).second) {
            pending.push_back(callee);
          }
        }
      }
    }
  }

  uint32_t cluster_of(uint32_t function) {
    while (leader_[function] != function) function = leader_[function] = leader_[leader_[function]];
    return function;
  }

  // A cluster's weight is kept at its leader.
  void join_if_small(uint32_t leader, uint32_t member) {
    leader = cluster_of(leader);
    member = cluster_of(member);
    if (leader == member || weight_[leader] + weight_[member] > kLargestCluster) return;
    leader_[member] = leader;
    weight_[leader] += weight_[member];
  }

  void form_clusters() {
    ir::Graph hot_calls(calls_.size());
    for (uint32_t caller : homes_) {
      std::ranges::copy_if(calls_[caller], std::back_inserter(hot_calls[caller]), [&](uint32_t callee) {
        return effort(caller) == Effort::Full && effort(callee) == Effort::Full;
      });
    }
    const ir::Components groups = ir::find_components(hot_calls);
    std::vector<std::set<uint32_t>> callers(groups.members.size());
    for (uint32_t caller : homes_) {
      for (uint32_t callee : hot_calls[caller]) {
        if (groups.of[callee] != groups.of[caller]) callers[groups.of[callee]].insert(caller);
      }
    }
    for (size_t group = 0; group < groups.members.size(); ++group) {
      std::vector<uint32_t> members = groups.members[group];
      std::ranges::sort(members, {}, [&](uint32_t member) { return names_.symbol(FunctionId(member)); });
      for (uint32_t member : members) join_if_small(members[0], member);
      const auto is_like_first = [&](uint32_t caller) {
        return groups.of[caller] == groups.of[*callers[group].begin()];
      };
      if (!callers[group].empty() && std::ranges::all_of(callers[group], is_like_first))
        join_if_small(*callers[group].begin(), members[0]);
    }
  }

  std::vector<Share> fill_shares() {
    std::map<std::pair<Effort, std::string_view>, std::vector<uint32_t>> clusters;
    for (uint32_t home : homes_)
      clusters[{effort(home), names_.symbol(FunctionId(cluster_of(home)))}].push_back(home);

    std::vector<Share> shares;
    std::vector<size_t> share_of(calls_.size());
    size_t filled = 0;
    for (const auto& [key, members] : clusters) {
      const auto [effort, symbol] = key;
      if (filled == 0 || shares.back().effort != effort) {
        shares.push_back({effort});
        filled = 0;
      }
      for (uint32_t home : members) {
        share_of[home] = shares.size() - 1;
        shares.back().functions[FunctionId(home)] = true;
        for (FunctionId copy : copies_[home]) shares.back().functions[copy] = true;
      }
      const size_t weight = weight_[cluster_of(members[0])];
      const size_t half = usual_size(effort) / 2;
      filled += weight;
      const bool hashes_low = stable_hash(symbol.substr(0, symbol.rfind('.'))) % half < weight;
      if (filled >= 4 * half || (filled >= half && hashes_low)) filled = 0;
    }
    for (uint32_t home : homes_) {
      const auto share = [&](uint32_t function) {
        shares[share_of[function]].functions[FunctionId(function)] = false;
      };
      if (names_.uses(FunctionId(home)).is_named_outside) share(home);
      for (uint32_t callee : calls_[home]) {
        if (share_of[callee] != share_of[home]) share(callee);
      }
    }
    return shares;
  }

  const Names& names_;
  const Program& program_;
  std::vector<uint32_t> homes_;
  // By function. The last three are for those with a home.
  std::vector<bool> is_portable_;
  std::vector<size_t> weight_;
  std::vector<std::set<FunctionId>> copies_;
  ir::Graph calls_;  // by it and its copies, of what is not copied
  std::vector<uint32_t> leader_;
};

}  // namespace

std::vector<Share> partition(const Names& names) { return Partitioner(names).run(); }

}  // namespace beans::codegen
