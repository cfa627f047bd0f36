#include "compiler/elab/modules.h"

#include <utf8.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "compiler/syntax/limits.h"

namespace beans::elab {

namespace fs = std::filesystem;

namespace {

std::string real_path_of(const std::string& path) { return fs::weakly_canonical(path).string(); }

}  // namespace

std::string read_source(const std::string& path, Span span) {
  std::error_code error;
  uintmax_t size = fs::file_size(path, error);
  if (error) throw CompileError(span, "cannot read '" + path + "': " + error.message());
  // This much is past the limit even without CRLF, so the parser refuses it.
  size = std::min<uintmax_t>(size, 2 * syntax::limits::file_bytes + 4);
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw CompileError(span, "cannot read '" + path + "': " + std::generic_category().message(errno));
  }
  return bytes;
}

std::string read_included(const syntax::Node* node, std::deque<SourceFile>& included) {
  std::string path = (fs::path(node->span.file->path()).parent_path() / node->text).string();
  std::string text = read_source(path, node->span);
  if (text.size() > syntax::limits::file_bytes) {
    throw CompileError(node->span, "'" + path + "' is larger than the limit for a source file");
  }
  if (!utf8::is_valid(text)) throw CompileError(node->span, "'" + path + "' is not valid UTF-8");
  included.emplace_back(path, text);
  return text;
}

void Modules::load(const std::string& path, std::string_view bytes, const Visit& visit) {
  root_path_ = path;
  load_module({fs::path(path).stem().string(), real_path_of(path)}, files_.emplace_back(path, bytes), visit);
}

bool Modules::load_module(Loading module, const SourceFile& file, const Visit& visit) {
  loaded_[module.real_path] = module.file = &file;
  names_[&file] = module.name;
  loading_.push_back(std::move(module));
  bool complete = true;
  reached_[&file][&file] = {Sight::Everything, true};
  for (const syntax::Header::Import& import : (headers_[&file] = parser_.header(file)).imports) {
    try {
      complete &= follow(import, visit);
    } catch (const CompileError& error) {
      diagnostics_.report(error);
      complete = false;
    }
  }
  loading_.pop_back();
  in_order_.push_back(&file);
  if (complete) visit(file);
  return complete;
}

// The root is not named anywhere, so it is the nearest directory, from the main file's upwards, that
// has the module.
std::string Modules::find_module(const std::string& name) {
  fs::path relative;
  for (const std::string& component : components_of(name)) relative /= component;
  relative += ".lean";
  std::vector<fs::path> directories{fs::path(root_path_).parent_path()};
  for (fs::path above = fs::absolute(root_path_).lexically_normal().parent_path();
       above.has_relative_path();) {
    directories.push_back(above = above.parent_path());
  }
  directories.insert(directories.end(), more_roots.begin(), more_roots.end());
  for (const fs::path& directory : directories) {
    std::error_code ignored;
    if (fs::is_regular_file(directory / relative, ignored)) return (directory / relative).string();
    absent_paths_.push_back((directory / relative).string());
  }
  return "";
}

bool Modules::follow(const syntax::Header::Import& how, const Visit& visit) {
  const syntax::Node* import = how.name;
  const std::string& name = import->text;
  std::string package = components_of(name).front();
  if (package == "Lean" && on_lean_import) std::exchange(on_lean_import, nullptr)();
  if (package == "Init" || package == "Std" || package == "Lean") return true;
  std::string path = find_module(name);
  if (path.empty()) {
    bool is_library = package == "Mathlib" || package == "Batteries" || package == "Aesop" || package == "Qq";
    throw CompileError(
        import->span,
        is_library
            ? package + " is outside the fragment: only Std and the program's own modules can be imported"
            : "unknown module '" + name + "': no such file beside or above '" + root_path_ + "'");
  }
  std::string real_path = real_path_of(path);
  auto start = std::find_if(loading_.begin(), loading_.end(),
                            [&](const Loading& module) { return module.real_path == real_path; });
  if (start != loading_.end()) {
    std::string cycle = name;
    for (auto module = start + 1; module != loading_.end(); ++module) cycle += " → " + module->name;
    throw CompileError(import->span, "import cycle: " + cycle + " → " + name);
  }
  bool complete =
      loaded_.contains(real_path) ||
      load_module({name, real_path}, files_.emplace_back(path, read_source(path, import->span)), visit);
  note_import(loading_.back().file, loaded_.at(real_path), how);
  return complete;
}

// A file that is no `module` sees all that its imports have imported.
void Modules::note_import(const SourceFile* file, const SourceFile* imported,
                          const syntax::Header::Import& how) {
  const bool hides = is_module(file);
  auto& own = reached_[file];
  for (const auto& [other, theirs] : reached_[imported]) {
    Reached& reached = own[other];
    if (hides && !theirs.is_handed_on && !how.is_all) continue;
    const Sight sight = how.is_all ? theirs.sight : Sight::Public;
    reached = {std::max(reached.sight, sight),
               reached.is_handed_on || !hides || (how.is_public && theirs.is_handed_on)};
  }
}

bool Modules::imports(const SourceFile* file, const SourceFile* other) const {
  const auto known = reached_.find(file);
  return file == other || (known != reached_.end() && known->second.contains(other));
}

Sight Modules::sight(const SourceFile* file, const SourceFile* other) const {
  return file == other          ? Sight::Everything
         : imports(file, other) ? reached_.at(file).at(other).sight
                                : Sight::Nothing;
}

}  // namespace beans::elab
