// Loads an image and runs it: `beans_interpret IMAGE [ARGS...]`. The `beans` command starts this.
#include <ffi.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <span>

#include "interpreter/machine.h"
#include "runtime/base/kernel_files.h"
#include "runtime/base/source_lines.h"

namespace beans::interpreter {
namespace {

using bytecode::Header;
using bytecode::Relocation;

constexpr Code kMostParameters = 2;

// Calls as an instruction would (format.h): the arguments are the first registers, and the result goes to
// register 0.
uint64_t call(const Code* function, Code parameters, std::array<uint64_t, kMostParameters> registers) {
  std::array<Code, kMostParameters + 3> lists{parameters, 1, 0, 1};
  lists.at(2 + parameters) = 0;
  execute(function, lists.data(), registers.data());
  return registers[0];
}

void receive_call(ffi_cif* signature, void* result, void** arguments, void* function) {
  std::array<uint64_t, kMostParameters> words{};
  for (unsigned i = 0; i < signature->nargs; ++i) words.at(i) = *static_cast<uint64_t*>(arguments[i]);
  *static_cast<uint64_t*>(result) =
      call(static_cast<Code*>(function), static_cast<Code>(signature->nargs), words);
}

// The runtime runs tasks, thunks and constants through plain C functions.
uint64_t callback_for(Code* function, unsigned parameters) {
  static std::array<ffi_type*, kMostParameters> types{&ffi_type_pointer, &ffi_type_pointer};
  static std::array<ffi_cif, kMostParameters + 1> signatures;
  ffi_cif* signature = &signatures.at(parameters);
  void* address = nullptr;
  auto* closure = static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &address));
  if (closure == nullptr ||
      ffi_prep_cif(signature, FFI_DEFAULT_ABI, parameters, &ffi_type_pointer, types.data()) != FFI_OK ||
      ffi_prep_closure_loc(closure, signature, receive_call, function, address) != FFI_OK)
    fatal("the interpreter cannot make the functions through which the runtime calls it");
  return save(address);
}

// Never freed: other threads may use it while the process ends.
Header* image = nullptr;

const char* names = nullptr;

std::string_view name_of(const void* address) {
  if (address < loaded.code || address >= loaded.code + image->code) return {};
  std::string_view found;
  for (std::string_view rest(names, image->names); !rest.empty();) {
    std::string_view name = detail::take_field(rest, '\0');
    const size_t start = detail::leading_number(detail::take_field(name, ' ')).value_or(0);
    if (loaded.code + start > address) break;
    found = name;
  }
  return found;
}

void load_image(const char* path) {
  std::error_code error;
  const uintmax_t bytes = std::filesystem::file_size(path, error);
  if (error || bytes < sizeof(Header)) fatal("the interpreter cannot find its program");
  image = static_cast<Header*>(operator new(bytes));
  if (!std::ifstream(path, std::ios::binary)
           .read(reinterpret_cast<char*>(image), static_cast<std::streamsize>(bytes)))
    fatal("the interpreter cannot read its program");

  uint64_t* data = reinterpret_cast<uint64_t*>(image + 1) + image->constants;
  auto* relocations = reinterpret_cast<Relocation*>(data + image->data);
  auto* code = reinterpret_cast<Code*>(relocations + image->relocations);
  for (const Relocation& relocation : std::span(relocations, image->relocations)) {
    uint64_t& word = data[relocation.word];
    word = relocation.kind == Relocation::Kind::Data ? word + save(data)
                                                     : callback_for(code + word, relocation.parameters);
  }
  loaded = {code, data};
  names = reinterpret_cast<const char*>(code + image->code);
  detail::name_of_interpreted = name_of;
}

uint32_t start_program() { return call(loaded.code + image->entry, 1, {save(program_arguments())}); }

}  // namespace
}  // namespace beans::interpreter

int main(int argc, char** argv) {
  using beans::interpreter::image;
  if (argc < 2) beans::fatal("this interpreter is for `beans run --interpret` to start");
  beans::interpreter::load_image(argv[1]);
  if (image->keeps_tasks_apart) beans::keep_tasks_apart();
  return beans::run_program(argc - 1, argv + 1, beans::interpreter::start_program,
                            {image->stats, image->check_heap, image->all_atomic, image->all_shared});
}
