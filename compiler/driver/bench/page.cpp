// A benchmark's results as one web page, which loads nothing and has no script.
#include <fmt/core.h>

#include <boost/property_tree/detail/xml_parser_utils.hpp>

#include "compiler/driver/bench/results.h"
#include "compiler/driver/experiment.h"

namespace beans::driver {
namespace {

constexpr const char* kStyle = R"(
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h1, p { overflow-wrap: anywhere; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .6rem; text-align: right; border-bottom: 1px solid #8884; white-space: nowrap; }
th:first-child, td:first-child { text-align: left; }
code { display: block; max-width: 36rem; white-space: pre-wrap; overflow-wrap: anywhere; }
svg { display: block; width: 26rem; height: 1.3rem; overflow: visible; }
rect { fill: #4c86c6; } .noise { fill: #8888; } line { stroke: currentColor; }
.warning { border-left: 4px solid #d9822b; padding-left: .7rem; }
)";

// All that is not this file's own markup goes through here.
std::string escaped(const Results& value) {
  return boost::property_tree::xml_parser::encode_char_entities(value.is_string() ? value.get<std::string>()
                                                                                  : value.dump());
}

std::string row(const std::vector<std::string>& cells, const char* tag = "td") {
  std::string html = "<tr>";
  for (const std::string& cell : cells) html += fmt::format("<{0}>{1}</{0}>", tag, cell);
  return html + "</tr>\n";
}

std::string table(const std::string& rows) { return "<div class=wide><table>\n" + rows + "</table></div>\n"; }

// A bar from zero, with the interval across its end, and a dashed line at 1.
std::string bar(const Ratio& ratio, double most) {
  const auto at = [most](double value) { return fmt::format("{:.2f}%", 100 * std::min(value / most, 1.0)); };
  return fmt::format(
      "<svg aria-hidden=true><rect {0} y='15%' height='70%' width='{1}'/>"
      "<line x1='{2}' x2='{3}' y1='50%' y2='50%' stroke-width='2'/>"
      "<line x1='{4}' x2='{4}' y1='-20%' y2='120%' stroke-dasharray='3 2'/></svg>",
      ratio.is_within_noise() ? "class=noise" : "", at(ratio.estimate), at(ratio.low), at(ratio.high), at(1));
}

// `part` points into each variant, at the object that has the ratio.
std::string chart(const Results& results, const std::string& title, const std::string& part,
                  const std::string& prefix) {
  const Results::json_pointer pointer(part);
  double most = 1;
  for (const Results& variant : results["variants"]) {
    if (!variant.contains(pointer)) continue;
    const Ratio ratio = ratio_in(variant[pointer], prefix);
    most = std::max(most, std::min(ratio.high, 2 * ratio.estimate));
  }
  std::string rows =
      row({"variant", "", "ratio", "95% interval", part.empty() ? "median s" : "then s"}, "th");
  for (const Results& variant : results["variants"]) {
    if (!variant.contains(pointer)) continue;
    const Results& object = variant[pointer];
    const Ratio ratio = ratio_in(object, prefix);
    rows +=
        row({escaped(variant["name"]) + (object.value("is_regression", false) ? " <b>regression</b>" : ""),
             bar(ratio, most), fmt::format("{:.2f}", ratio.estimate),
             fmt::format("{:.2f} – {:.2f}", ratio.low, ratio.high),
             fmt::format("{:.4f}", object[prefix + "median_seconds"].get<double>())});
  }
  return "<h2>" + title + "</h2>\n" + table(rows);
}

std::string counts(const Results& variants) {
  const auto across = [&](const std::string& title, const std::string& path, const char* tag) {
    std::vector<std::string> cells{title};
    for (const Results& variant : variants) cells.push_back(escaped(variant[Results::json_pointer(path)]));
    return row(cells, tag);
  };
  std::string rows = across("", "/name", "th") + across("peak kilobytes", "/peak_kilobytes", "td");
  for (const auto& count : variants[0]["counts"].items())
    rows += across(escaped(count.key()), "/counts/" + count.key(), "td");
  return "<h2>Counts</h2>\n" + table(rows);
}

std::string costliest_lines(const Results& sites) {
  if (sites.empty()) return {};
  const std::vector<std::string> kinds = {"allocs",     "reuse_misses", "copied_bytes", "plain_ops",
                                          "atomic_ops", "promoted",     "big_numbers"};
  std::vector<std::string> titles = kinds;
  titles.insert(titles.begin(), "line");
  std::string rows = row(titles, "th");
  for (const Results& site : sites) {
    std::vector<std::string> cells{fmt::format("{} in {}<code>{}</code>", escaped(site["site"]),
                                               escaped(site["function"]), escaped(site["source"]))};
    for (const std::string& kind : kinds) cells.push_back(escaped(site[kind]));
    rows += row(cells);
  }
  return "<h2>The default's costliest source lines</h2>\n" + table(rows);
}

}  // namespace

std::string results_as_page(const Results& results) {
  std::string title = escaped(results["program"]);
  for (const Results& argument : results["arguments"]) title += ' ' + escaped(argument);
  const Results& variants = results["variants"];
  const Results& machine = results["machine"];
  std::string page = fmt::format(
      "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
      "<meta name=viewport content='width=device-width'>\n<title>{0}</title>\n<style>{1}</style>\n"
      "<h1>{0}</h1>\n<p>beans {2} with {3}, on {4} CPUs of {5}, {6}.</p>\n"
      "<p>{7}, {8} interleaved rounds. A bar past the dashed line is slower, and a grey one is within "
      "noise.</p>\n",
      title, kStyle, escaped(results["version"]), escaped(results["compiler"]), escaped(machine["cpus"]),
      escaped(machine["processor"]), escaped(machine["system"]), counted(results["workers"], "worker"),
      variants[0]["seconds"].size());
  for (const Results& warning : results["warnings"])
    page += "<p class=warning>" + escaped(warning) + "</p>\n";
  page += chart(results, "Wall time against the default", "", "");
  page += chart(results, "CPU time against the default", "", "cpu_");
  if (results.contains("baseline"))
    page += chart(results, "Against " + escaped(results["baseline"]), "/baseline", "");
  return page + counts(variants) + costliest_lines(variants[0]["sites"]) + "</html>\n";
}

}  // namespace beans::driver
