// An export is cached with a digest of each file that it was made from.
#include "compiler/driver/lean_export.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <regex>

#include "compiler/driver/cache_entries.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"

namespace beans::driver {
namespace {

namespace fs = std::filesystem;

std::optional<Exported> find_export(const std::string& cache, const std::string& name) {
  const std::optional<std::string> bytes = read_entry(cache, name);
  if (!bytes) return std::nullopt;
  const nlohmann::json entry = nlohmann::json::from_cbor(*bytes);
  Exported exported{
      .json = entry.at("json"), .module_count = entry.at("modules"), .absent_paths = entry.at("absent")};
  for (const nlohmann::json& input : entry.at("inputs")) {
    std::optional<std::string> text = try_read_file(input[0]);
    if (!text || input[1] != digest({*text})) return std::nullopt;
    exported.inputs.push_back({input[0], std::move(*text)});
  }
  const auto exists = [](const std::string& path) { return fs::exists(path); };
  return std::ranges::any_of(exported.absent_paths, exists) ? std::nullopt
                                                            : std::optional(std::move(exported));
}

void store_export(const Exported& exported, const std::string& scratch, const std::string& cache,
                  const std::string& name) {
  nlohmann::json entry = {
      {"json", exported.json}, {"modules", exported.module_count}, {"absent", exported.absent_paths}};
  for (const Source& input : exported.inputs) entry["inputs"].push_back({input.path, digest({input.bytes})});
  std::string bytes;
  nlohmann::json::to_cbor(entry, bytes);
  write_file(scratch + "/entry", bytes);
  add_entry(scratch + "/entry", cache, name);
}

// The modules go first. A module that has changed since Lean began would be cached with the old one's code.
void read_inputs(Exported& exported, const Source& source, fs::file_time_type start) {
  std::vector<Source> others = std::exchange(exported.inputs, {});
  const auto add = [&](const fs::path& path) {
    const std::string shown = fs::equivalent(path, source.path) ? source.path
                              : fs::path(source.path).is_absolute()
                                  ? fs::absolute(path).lexically_normal().string()
                                  : fs::proximate(path).string();
    exported.inputs.push_back({shown, read_file(shown)});
  };
  const nlohmann::json program = nlohmann::json::parse(exported.json);
  for (const nlohmann::json& path : program.at("files")) {
    add(path.get<std::string>());
    const fs::path file = exported.inputs.back().path;
    const auto written = fs::last_write_time(file);
    // Files below .lake/ may well be new: they are dependencies that Lake has just fetched.
    if (written > start && written < fs::file_time_type::clock::now() &&
        file.string().find(".lake/") == std::string::npos)
      throw Failure(fmt::format("'{}' has changed while Lean was reading it; try again", file.string()));
    for (const std::string& included : included_files(exported.inputs.back())) others.push_back({included});
  }
  exported.module_count = exported.inputs.size();
  for (const Source& other : others)
    fs::exists(other.path) ? add(other.path) : exported.absent_paths.push_back(other.path);
}

}  // namespace

std::vector<std::string> included_files(const Source& module) {
  static const std::regex mention(R"re(include_str\s+"([^"]*)")re");
  std::vector<std::string> paths;
  for (size_t at = 0; (at = module.bytes.find("include_str", at)) != std::string::npos; ++at) {
    std::cmatch found;
    if (std::regex_search(&module.bytes[at], found, mention, std::regex_constants::match_continuous))
      paths.push_back(fs::path(module.path).parent_path() / found.str(1));
  }
  return paths;
}

Exported export_with_lean(const Source& source) {
  const std::string cache = writable_cache_directory();
  const std::string name = digest({identity_of(source)}) + ".export";
  if (std::optional<Exported> known = find_export(cache, name)) return std::move(*known);

  const auto start = fs::file_time_type::clock::now();
  const ScratchDirectory scratch(cache);
  const bool is_project = fs::is_directory(source.path);
  const fs::path directory = is_project ? fs::absolute(source.path) : fs::absolute(source.path).parent_path();
  const LeanToolchain lean(directory, scratch.path());
  Exported exported = (is_project ? export_project : export_file)(source, lean, scratch.path());
  exported.inputs.push_back({directory / "lean-toolchain"});
  read_inputs(exported, source, start);
  store_export(exported, scratch.path(), cache, name);
  return exported;
}

}  // namespace beans::driver
