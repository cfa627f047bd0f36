#include "compiler/elab/front_end.h"

#include <algorithm>
#include <filesystem>

#include "compiler/elab/modules.h"
#include "compiler/elab/prelude_index.h"
#include "compiler/support/budget.h"

namespace beans::elab {

struct FrontEnd::State {
  explicit State(Diagnostics& diagnostics) : diagnostics(diagnostics) {}

  void reporting_errors(const std::function<void()>& work) {
    try {
      budget::renew({});
      work();
    } catch (const CompileError& error) {
      diagnostics.report(error);
    }
  }

  void add_to_prelude(std::vector<std::string> paths) {
    std::sort(paths.begin(), paths.end());
    for (const std::string& path : paths) {
      const SourceFile& file = prelude_files.emplace_back(path, read_source(path, {}), true);
      run_commands(environment, file, prelude_parser.parse(file), diagnostics,
                   [this](const Node* command, const CommandPlace& place) { index.add(command, place); });
    }
    index.promise_instances();
  }

  Diagnostics& diagnostics;
  Environment environment;
  std::deque<SourceFile> prelude_files;
  PreludeIndex index{environment};
  syntax::Parser prelude_parser{environment.arena, diagnostics};  // knows none of the program's notations
  syntax::Parser parser{environment.arena, diagnostics};
  Modules modules{parser, diagnostics};
};

FrontEnd::FrontEnd(const std::string& prelude_directory, Diagnostics& diagnostics)
    : state_(std::make_unique<State>(diagnostics)) {
  // Few programs import `Lean`, and the others need not pay for parsing that part.
  const std::string on_import = (std::filesystem::path(prelude_directory) / "Lean" / "").string();
  std::vector<std::string> always;
  std::vector<std::string> later;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(prelude_directory)) {
    std::string path = entry.path().string();
    if (entry.path().extension() == ".lean") (path.starts_with(on_import) ? later : always).push_back(path);
  }
  state_->add_to_prelude(std::move(always));
  state_->modules.on_lean_import = [state = state_.get(), later] { state->add_to_prelude(later); };
}

FrontEnd::~FrontEnd() = default;

void FrontEnd::load_text(const std::string& path, std::string_view bytes) {
  Environment& environment = state_->environment;
  state_->modules.load(path, bytes, [&](const SourceFile& file) {
    run_commands(
        environment, file, state_->parser.parse(file), state_->diagnostics,
        [&](const Node* command, const CommandPlace& place) { declare_now(environment, command, place); });
  });
  if (state_->diagnostics.failed()) return;
  state_->reporting_errors(
      [&] { environment.replacements.carry_out(std::bind_front(&Modules::sees, &state_->modules)); });
}

void FrontEnd::check_prelude() {
  Environment& environment = state_->environment;
  if (state_->modules.on_lean_import) std::exchange(state_->modules.on_lean_import, nullptr)();
  for (Deferred& command : environment.deferred_commands())
    state_->reporting_errors([&] { command.force(); });
  for (const core::Declaration& declaration : environment.declarations()) {
    state_->reporting_errors([&] {
      declaration.value();
      if (declaration.is_structure) environment.structures.at(&declaration).defaults();
    });
  }
}

core::Prelude& FrontEnd::prelude() { return state_->environment; }

const core::Declaration* FrontEnd::find(const std::string& name) const {
  return state_->environment.find_users(name);
}

std::vector<const SourceFile*> FrontEnd::sources() const {
  std::vector<const SourceFile*> files;
  for (const SourceFile& file : state_->environment.included_files) files.push_back(&file);
  files.insert(files.end(), state_->modules.in_order().begin(), state_->modules.in_order().end());
  return files;
}

const std::vector<std::string>& FrontEnd::absent_paths() const { return state_->modules.absent_paths(); }

void FrontEnd::set_library_directory(const std::string& directory) {
  state_->modules.library_directory = directory;
}

}  // namespace beans::elab
