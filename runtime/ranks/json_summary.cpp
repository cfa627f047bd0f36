// Writes a summary as JSON and as tables.
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

#include "runtime/ranks/summary.h"

namespace beans::detail {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kColumnWidth = 16;
constexpr std::array<std::pair<const char*, uint64_t Tally::*>, 7> kColumns = {{
    {"tasks_sent", &Tally::tasks_sent},
    {"tasks_received", &Tally::tasks_received},
    {"tasks_run_again", &Tally::tasks_run_again},
    {"bytes_sent", &Tally::bytes_sent},
    {"bytes_received", &Tally::bytes_received},
    {"work_ns", &Tally::work_ns},
    {"leaked", &Tally::leaked},
}};

Json describe_tallies(const Summary& summary, std::ostream& text) {
  Json ranks = Json::array();
  text << "\nrank";
  for (const auto& [name, member] : kColumns) text << std::setw(kColumnWidth) << name;
  for (const std::optional<Tally>& tally : summary.tallies) {
    Json entry{{"rank", ranks.size()}, {"lost", !tally}};
    text << '\n' << std::setw(4) << ranks.size() << (tally ? "" : "  was lost");
    if (tally) {
      for (const auto& [name, member] : kColumns) {
        entry[name] = *tally.*member;
        text << std::setw(kColumnWidth) << *tally.*member;
      }
    }
    ranks.push_back(std::move(entry));
  }
  text << '\n';
  return ranks;
}

// Inlining and specialisation make several sites of one place.
Json describe_stays(const Summary& summary, std::ostream& text) {
  std::map<std::tuple<std::string_view, uint32_t, uint32_t, Stay>, const Site*> by_place;
  for (const auto& [site, stay] : summary.stays) {
    if (site != nullptr) by_place[{site->file, site->line, site->column, stay}] = site;
    if (site == nullptr) by_place[{"", 0, 0, stay}] = site;
  }
  Json stays = Json::array();
  if (!by_place.empty()) text << "\nTasks that stayed at home while another rank was idle\n";
  for (const auto& [place, site] : by_place) {
    const StayText& reason = kStayTexts.at(static_cast<size_t>(std::get<Stay>(place)));
    stays.push_back({{"site", describe(site)}, {"reason", reason.name}});
    text << "  " << describe_with_function(site) << ": " << reason.sentence << '\n';
  }
  return stays;
}

}  // namespace

Appendix describe_ranks(const Summary& summary) {
  std::ostringstream text;
  Json json{{"run_ns", summary.run.count()}};
  json["ranks"] = describe_tallies(summary, text);
  json["stayed_home"] = describe_stays(summary, text);
  return {json.dump(-1, ' ', false, Json::error_handler_t::replace), text.str(),
          static_cast<int>(summary.tallies.size())};
}

}  // namespace beans::detail
