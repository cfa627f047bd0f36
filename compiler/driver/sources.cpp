// What the command line names as a program.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <filesystem>

#include "compiler/driver/cache_entries.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/driver/lean_toolchain.h"
#include "compiler/driver/options.h"
#include "compiler/ir/border.h"

namespace beans::driver {

namespace fs = std::filesystem;

bool is_cpp_file(const std::string& path) {
  const auto has_ending = [&](const char* ending) { return boost::iends_with(path, ending); };
  return std::ranges::any_of(std::array{".cpp", ".cc", ".cxx"}, has_ending);
}

std::string c_name_of_library(const std::string& file) {
  std::string name = file.substr(0, file.find('.'));
  if (name.starts_with("lib") && name.size() > 3) name.erase(0, 3);
  std::ranges::replace_if(
      name,
      [](char c) {
        return !ir::is_c_name(std::string{'_', c});
      },
      '_');
  return ir::is_c_name(name) || file.empty() ? name : "lib" + name;
}

Source open_source(const std::string& path, FrontOptions front) {
  std::error_code ignored;  // reading says what is wrong
  for (const std::string& root : front.module_roots) {
    if (!fs::is_directory(root, ignored))
      throw Failure(fmt::format("-I names '{}', which is no directory", root));
  }
  if (!fs::is_directory(path, ignored)) {
    if (!front.executable.empty())
      throw Failure(fmt::format("--exe is for a Lake project, and '{}' is a file", path));
    if (boost::iends_with(path, ".lrc")) front.kind = Front::Default;
    if (is_cpp_file(path)) front.kind = Front::Cpp;
    return {path, read_file(path), std::move(front)};
  }
  if (!fs::exists(path + "/lakefile.toml") && !fs::exists(path + "/lakefile.lean")) {
    throw Failure(fmt::format(
        "cannot read '{}': Is a directory, and no Lake project, as it has no lakefile.toml or lakefile.lean",
        path));
  }
  if (front.kind == Front::BuiltIn || !front.module_roots.empty())
    throw Failure("Lean and Lake read a Lake project, so --front=beans and -I do not apply to one");
  front.kind = Front::Lean;
  return {path, "", std::move(front)};
}

std::vector<std::string> spell_source(const Source& source) {
  std::vector<std::string> words;
  if (source.front.kind == Front::Lean) words.emplace_back("--front=lean");
  if (!source.front.executable.empty()) words.push_back("--exe=" + source.front.executable);
  for (const std::string& root : source.front.module_roots) words.insert(words.end(), {"-I", root});
  words.push_back(source.path);
  return words;
}

std::string identity_of(const Source& source) {
  return digest({source.front.kind == Front::Lean ? lean_identity() : "", quote_command(spell_source(source)),
                 source.front.mains, fs::absolute(source.path).string(), source.bytes});
}

}  // namespace beans::driver
