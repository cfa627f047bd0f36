// A libFuzzer target. Whatever the input, the compiler must report errors or produce checked code.
// BEANS_FUZZ_FILE is the input's file name, whose extension picks the front end.
#include <cstddef>
#include <cstdint>

#include "compiler/core/term.h"
#include "compiler/driver/compilation.h"
#include "compiler/driver/failure.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace beans::driver;
  try {
    compile({BEANS_FUZZ_FILE, {data, data + size}}, {.passes = {.check = true}}, Output::Cpp);
  } catch (const SourceErrors&) {
    // The right answer to most inputs.
  }
  beans::core::release_terms();
  return 0;
}
