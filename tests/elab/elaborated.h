// Elaborates a program given as text, for tests.
#pragma once

#include <string>

#include "compiler/core/print.h"
#include "compiler/elab/front_end.h"

namespace beans::elab {

class Elaborated {
 public:
  explicit Elaborated(const std::string& source, const std::string& path = "test.lean") {
    front_end_.load_text(path, source);
  }

  std::string errors() const { return diagnostics_.render(); }
  size_t error_count() const { return diagnostics_.errors().size(); }

  const core::Declaration& operator[](const std::string& name) const { return *front_end_.find(name); }

  std::string type_of(const std::string& name) const {
    const core::Declaration* declaration = front_end_.find(name);
    return diagnostics_.failed() || declaration == nullptr ? errors() : core::to_string(declaration->type);
  }

 private:
  Diagnostics diagnostics_;
  FrontEnd front_end_{BEANS_SOURCE_DIR "/compiler/prelude", diagnostics_};
};

}  // namespace beans::elab
