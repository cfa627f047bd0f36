// Lowers a program given as text, and checks the result.
#pragma once

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "compiler/elab/front_end.h"
#include "compiler/ir/check.h"
#include "compiler/ir/print.h"
#include "compiler/lower/lower.h"

namespace beans::lower {

class Lowered {
 public:
  // `main` prints `shown`, in which `n` is a number that only the running program knows.
  Lowered(const std::string& definitions, const std::string& shown) {
    front_end_.load_text("test.lean", definitions + "\ndef main (args : List String) : IO Unit :=\n" +
                                          "  let n := args.length\n  IO.println (" + shown + ")\n");
    if (diagnostics_.failed()) throw std::invalid_argument(diagnostics_.render());
    program = lower_program(front_end_.find("main"), front_end_.prelude());
    ir::check(program);
  }

  // The specialisations of a definition, and its lambdas.
  std::vector<const ir::Function*> functions_of(const std::string& definition) const {
    std::vector<const ir::Function*> found;
    for (const ir::Function& function : program.functions) {
      if (function.lean_name == definition) found.push_back(&function);
    }
    return found;
  }

  // The function that makes each call of the definition.
  std::vector<const ir::Function*> callers_of(const std::string& definition) const {
    std::vector<const ir::Function*> found;
    for (const ir::Function& function : program.functions) {
      ir::for_each_instr(function.body, [&](const ir::Instr& instr) {
        if (instr.op == ir::Op::Call && program[instr.callee].lean_name == definition)
          found.push_back(&function);
      });
    }
    return found;
  }

  // Of the first specialisation of a definition.
  std::vector<std::string> parameter_types(const std::string& definition) const {
    const ir::Function& function = *functions_of(definition).at(0);
    std::vector<std::string> types;
    types.reserve(function.params.size());
    for (const ir::Param& param : function.params)
      types.push_back(ir::print_type(program.types, function.type_of(param.var)));
    return types;
  }

  bool has_box() const {
    for (size_t type = 0; type < program.types.size(); ++type) {
      if (program.types[ir::TypeId(type)].name == "Box") return true;
    }
    return false;
  }

  ir::Program program;

 private:
  Diagnostics diagnostics_;
  elab::FrontEnd front_end_{BEANS_SOURCE_DIR "/compiler/prelude", diagnostics_};
};

}  // namespace beans::lower
