// `lean_survey FILE` lowers each definition of the namespace `Survey` as if it were `main`, through Lean.
// It prints a JSON object with each one's error, or null.
#include <iostream>
#include <nlohmann/json.hpp>

#include "compiler/driver/installation.h"
#include "compiler/driver/lean_export.h"
#include "compiler/elab/front_end.h"
#include "compiler/import/import.h"
#include "compiler/ir/check.h"
#include "compiler/lower/lower.h"
#include "compiler/support/budget.h"

namespace beans {
namespace {

nlohmann::json error_of(const core::Declaration& main, core::Prelude& prelude) {
  try {
    budget::renew(main.span);
    ir::check(lower::lower_program(&main, prelude));
    return nullptr;
  } catch (const budget::Exhausted& exhausted) {
    return exhausted.message;
  } catch (const std::exception& error) {
    return error.what();
  }
}

nlohmann::json survey(const std::string& path) {
  const driver::Exported exported =
      driver::export_with_lean(driver::open_source(path, {.kind = driver::Front::Lean, .mains = "Survey"}));
  const SourceFile file(path, exported.inputs.at(0).bytes);
  Diagnostics diagnostics;
  budget::renew({});
  elab::FrontEnd front_end(driver::prelude_directory(), diagnostics);
  import::Program program(exported.json, {&file}, front_end.prelude());
  nlohmann::json errors;
  for (size_t i = 0; i < program.main_count(); ++i)
    errors[program.main_at(i).name] = error_of(program.main_at(i), front_end.prelude());
  return errors;
}

}  // namespace
}  // namespace beans

int main(int count, char** arguments) {
  try {
    if (count != 2) throw std::runtime_error("usage: lean_survey FILE");
    std::cout << beans::survey(arguments[1]).dump(1) << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
