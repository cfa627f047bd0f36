// Has Lean compile a file and the modules that it imports, which are found as for the built-in front end.
#include <filesystem>

#include "compiler/driver/cache_entries.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/lean_export.h"
#include "compiler/elab/modules.h"
#include "compiler/elab/scope.h"

namespace beans::driver {
namespace {

namespace fs = std::filesystem;

// The file's own name may be that of a module of Lean's, or no name at all.
constexpr const char* kRootModule = "BeansRoot";

class ModuleBuilder {
 public:
  ModuleBuilder(const LeanToolchain& lean, const std::string& scratch)
      : lean_(lean), scratch_(scratch), modules_(scratch + "/modules") {}

  // After all that it imports.
  void build(const std::string& name, const SourceFile& file) {
    // Lean names a module by its path from this root.
    fs::path root = fs::absolute(file.path());
    fs::path relative;
    for (const std::string& component : elab::components_of(name)) {
      relative /= component;
      root = root.parent_path();
    }
    const Source module{file.path(), read_file(file.path())};
    key_ = digest({key_, lean_.version(), name, fs::path(module.path).filename().string(), module.bytes});
    for (const std::string& included : included_files(module))
      key_ = digest({key_, try_read_file(included).value_or("")});

    const std::string output = scratch_ + "/" + key_;
    fill_from_cache(key_, output, [&] {
      const std::string stem = output / relative;
      fs::create_directories(fs::path(stem).parent_path());
      compile(module, {lean_.program("lean"), "-o", stem + ".olean", "-i", stem + ".ilean", "-R", root, "--",
                       module.path});
    });
    fs::copy(output, modules_, fs::copy_options::recursive);
    request.sources[name] = fs::absolute(module.path);
  }

  LeanToolchain::Export request;
  Environment search_path() const { return {{"LEAN_PATH", modules_}}; }

 private:
  // In the user's directory, so that errors name files as the user did.
  void compile(const Source& module, std::vector<std::string> arguments) const {
    try {
      lean_.run(
          {.arguments = std::move(arguments), .environment = search_path(), .directory = fs::current_path()});
    } catch (const SourceErrors& errors) {
      if (!module.bytes.starts_with("\xEF\xBB\xBF")) throw;
      throw SourceErrors(errors.what() + ("beans: note: '" + module.path) +
                         "' starts with a byte-order mark, which Lean does not accept\n");
    }
  }

  const LeanToolchain& lean_;
  std::string scratch_;
  std::string modules_;
  std::string key_;  // of all modules so far
};

}  // namespace

Exported export_file(const Source& source, const LeanToolchain& lean, const std::string& scratch) {
  Diagnostics diagnostics;
  syntax::Arena arena;
  syntax::Parser parser(arena, diagnostics);
  elab::Modules modules(parser, diagnostics);
  modules.more_roots = source.front.module_roots;
  modules.more_roots.push_back(library_directory());
  modules.load(source.path, source.bytes, [](const SourceFile& /*file*/) {});
  if (diagnostics.failed()) throw SourceErrors(diagnostics.render());

  ModuleBuilder builder(lean, scratch);
  for (const SourceFile* file : modules.in_order())
    builder.build(file == modules.in_order().back() ? kRootModule : modules.name_of(file), *file);
  builder.request.module = kRootModule;
  builder.request.environment = builder.search_path();
  builder.request.mains = source.front.mains;
  return {.json = lean.export_program(builder.request), .absent_paths = modules.absent_paths()};
}

}  // namespace beans::driver
