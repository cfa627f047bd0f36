// Nothing here may change a size that the C++ compiler has worked out. A placeholder is so large that it gets
// four bytes, which hold any line, and names are replaced only in the table of strings, which is reached by
// labels.
#include "compiler/codegen/debug_info.h"

#include <fmt/format.h>

#include <charconv>

#include "compiler/codegen/text.h"

namespace beans::codegen {
namespace {

constexpr uint32_t kFirstPlaceholder = 0x5E000000;

bool starts_section(std::string_view directive) {
  return directive.starts_with(".section") || directive == ".text" || directive == ".data" ||
         directive == ".bss";
}

}  // namespace

uint32_t DebugInfo::placeholder_for(const SourceFile* file, uint32_t line) {
  const auto [entry, is_new] = placeholders_.try_emplace({file, line}, kFirstPlaceholder + lines_.size());
  if (is_new) lines_.push_back(line);
  return entry->second;
}

void DebugInfo::call(std::string_view identifier, std::string_view name) {
  names_[quote(identifier)] = quote(name);
}

std::string DebugInfo::identity() const {
  std::string text = fmt::to_string(fmt::join(lines_, " "));
  for (const auto& [identifier, name] : names_) text += identifier + name;
  return text;
}

// Appends a line of assembly, with the real line number for its placeholder, if it has one. That may be
// written as 0x5e000003 or as 1577058307, which are both ten characters long.
void DebugInfo::append_with_lines(std::string_view line, std::string& text) const {
  constexpr size_t kDigits = 10;
  size_t start = line.find("0x5e");
  const bool is_hexadecimal = start != std::string_view::npos;
  if (!is_hexadecimal) start = line.find("157");
  while (start != std::string_view::npos && start + kDigits <= line.size()) {
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(&line[start + (is_hexadecimal ? 2 : 0)], line.end(), number,
                                              is_hexadecimal ? 16 : 10);
    if (number - kFirstPlaceholder < lines_.size() && (line[start - 1] == ' ' || line[start - 1] == '\t')) {
      text.append(line.substr(0, start)).append(std::to_string(lines_[number - kFirstPlaceholder]));
      text.append(end, line.end());
      return;
    }
    start = is_hexadecimal ? std::string_view::npos : line.find("157", start + 1);
  }
  text += line;
}

std::string DebugInfo::put_into(std::string_view assembly) const {
  std::string text;
  text.reserve(assembly.size());
  bool in_debug_section = false;
  bool in_strings = false;
  while (!assembly.empty()) {
    const std::string_view line = assembly.substr(0, assembly.find('\n'));
    assembly.remove_prefix(std::min(line.size() + 1, assembly.size()));
    const std::string_view directive = line.substr(line.starts_with('\t') ? 1 : line.size());
    if (starts_section(directive)) {
      in_debug_section = directive.find(".debug_") != std::string_view::npos;
      in_strings = directive.find(".debug_str,") != std::string_view::npos;
    }
    const size_t open = in_strings ? line.find('"') : std::string_view::npos;
    const auto name = open == std::string_view::npos
                          ? names_.end()
                          : names_.find(line.substr(open, line.find('"', open + 1) + 1 - open));
    if (name != names_.end()) {
      text.append(line.substr(0, open)).append(name->second);
    } else if (!directive.empty() && ((in_debug_section && !in_strings) || directive.starts_with(".loc"))) {
      append_with_lines(line, text);
    } else {
      text += line;
    }
    text += '\n';
  }
  return text;
}

}  // namespace beans::codegen
