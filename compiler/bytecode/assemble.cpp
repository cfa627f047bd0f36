// Puts together the data and the functions that the program's entry needs.
#include "compiler/bytecode/assemble.h"

#include "compiler/bytecode/assembler.h"

namespace beans::bytecode {

std::string assemble(const lir::Program& program, Header switches) {
  const lir::Needed needed(program);
  Image image(program);
  for (lir::DatumId id : needed.data) image.add_datum(id);
  for (lir::FunctionId id : needed.functions) {
    image.start_function(id);
    Assembler(image, program[id]).write();
  }
  switches.keeps_tasks_apart = program.keeps_tasks_apart;
  return image.finish(switches);
}

}  // namespace beans::bytecode
