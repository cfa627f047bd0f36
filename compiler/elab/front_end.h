// From source files to typed terms.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/core/declaration.h"
#include "compiler/support/diagnostics.h"

namespace beans::elab {

// Owns the sources and declarations, so it must outlive whatever uses them. Errors go to
// `diagnostics`; nothing may be lowered once it has failed.
class FrontEnd {
 public:
  // The prelude is the .lean files under `prelude_directory`; those in Lean/ only once a module imports from
  // `Lean`. None of it is elaborated yet.
  FrontEnd(const std::string& prelude_directory, Diagnostics& diagnostics);
  ~FrontEnd();

  // Where to look for a module that is not beside or above the root module.
  void set_module_roots(std::vector<std::string> directories);
  // Elaborates a root module, and reads and elaborates the modules that it imports.
  void load_text(const std::string& path, std::string_view bytes);
  // Elaborates all of the prelude, and not only what a program reaches.
  void check_prelude();

  core::Prelude& prelude();
  // The user's declaration of that full name, such as "main", or null.
  const core::Declaration* find(const std::string& name) const;
  // The user's files, each after those that it imports or includes.
  std::vector<const SourceFile*> sources() const;
  // Where modules were looked for in vain: a new file there would change the program.
  const std::vector<std::string>& absent_paths() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace beans::elab
