// The primitives that speak of the program as a whole.
#include <beans/abi/io.h>
#include <beans/program.h>

#include "runtime/values/strings.h"

namespace beans {

Word program_arguments() noexcept {
  Word arguments = alloc_array(argument_count(), layout_of<Word>());
  for (int i = 1; i < argument_count(); ++i)
    arguments = array_push<Word>(arguments, make_string(argument(i)));
  return arguments;
}

void process_exit(uint8_t status) noexcept { exit_now(status); }

}  // namespace beans
