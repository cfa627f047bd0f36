#include "compiler/elab/front_end.h"

#include "compiler/elab/commands.h"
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

  void use_prelude(const PreludeIndex& chosen) {
    index = &chosen;
    environment.use_prelude(chosen, [this](PreludeIndex::CommandNumber number) {
      const auto [scope, offset] = index->commands[number];
      declare_now(environment, prelude_parser.command_at(*scope->file, offset, scope->current_namespace),
                  {.scope = scope, .instance_order = number + 1});
    });
  }

  Diagnostics& diagnostics;
  Environment environment;
  const PreludeIndex* index = nullptr;
  syntax::Parser prelude_parser{environment.arena, diagnostics};  // knows none of the program's notations
  syntax::Parser parser{environment.arena, diagnostics};
  Modules modules{parser, diagnostics};
};

FrontEnd::FrontEnd(const std::string& prelude_directory, Diagnostics& diagnostics)
    : state_(std::make_unique<State>(diagnostics)) {
  // Few programs import `Lean`, and the others must not see its names.
  state_->use_prelude(PreludeIndex::of(prelude_directory, false));
  state_->modules.on_lean_import = [state = state_.get(), prelude_directory] {
    state->use_prelude(PreludeIndex::of(prelude_directory, true));
  };
}

FrontEnd::~FrontEnd() = default;

void FrontEnd::load_text(const std::string& path, std::string_view bytes) {
  Environment& environment = state_->environment;
  Modules& modules = state_->modules;
  environment.sight = std::bind_front(&Modules::sight, &modules);
  modules.load(path, bytes, [&](const SourceFile& file) {
    const auto sees = [&](const SourceFile* other) { return modules.sight(&file, other) != Sight::Nothing; };
    run_commands(
        environment, {.file = &file, .is_private_by_default = modules.is_module(&file)},
        state_->parser.parse(file, sees), state_->diagnostics,
        [&](const Node* command, const CommandPlace& place) { declare_now(environment, command, place); });
  });
  if (state_->diagnostics.failed()) return;
  state_->reporting_errors(
      [&] { environment.replacements.carry_out(std::bind_front(&Modules::imports, &modules)); });
}

void FrontEnd::check_prelude() {
  Environment& environment = state_->environment;
  if (state_->modules.on_lean_import) std::exchange(state_->modules.on_lean_import, nullptr)();
  for (size_t command = 0; command < state_->index->commands.size(); ++command)
    state_->reporting_errors([&] { environment.declare_command(command); });
  for (const core::Declaration& declaration : environment.declarations()) {
    state_->reporting_errors([&] {
      declaration.value();
      if (declaration.is_structure) environment.structures.at(&declaration).defaults();
    });
  }
}

core::Prelude& FrontEnd::prelude() { return state_->environment; }

const core::Declaration* FrontEnd::find(const std::string& name) const {
  return state_->environment.find_users(name, state_->modules.in_order().back());
}

std::vector<const SourceFile*> FrontEnd::sources() const {
  std::vector<const SourceFile*> files;
  for (const SourceFile& file : state_->environment.included_files) files.push_back(&file);
  files.insert(files.end(), state_->modules.in_order().begin(), state_->modules.in_order().end());
  return files;
}

const std::vector<std::string>& FrontEnd::absent_paths() const { return state_->modules.absent_paths(); }

void FrontEnd::set_module_roots(std::vector<std::string> directories) {
  state_->modules.more_roots = std::move(directories);
}

}  // namespace beans::elab
