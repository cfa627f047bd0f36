// Reads what the exporter has written of a program that Lean has elaborated, as typed terms.
// docs/through-lean.md has the format.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "compiler/core/declaration.h"

namespace beans::import {

// Owns the declarations, so it must outlive whatever uses them.
class Program {
 public:
  // `files` are those that the export lists, in its order. The program's initializers go to `prelude`.
  Program(std::string_view exported, std::vector<const SourceFile*> files, core::Prelude& prelude);
  ~Program();

  // None if there is no `main`. A survey of the library has many.
  size_t main_count() const;
  const core::Declaration& main_at(size_t index);

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace beans::import
