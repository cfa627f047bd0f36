// The catalogue of a program that runs on several ranks. Each process has its code and static data at other
// addresses, so a message names them by their numbers here. The compiler writes it.
#pragma once

#include <beans/program.h>

namespace beans {

enum class Listed : uint32_t {
  Value,  // a static object
  Table,  // a closure's, as the closure holds it
  Code,   // what runs a task or a thunk
  Site,
  Constant,  // a LazyConstant
};

// Why code must run in the process where its closure was made.
enum class Tie : uint32_t {
  None,
  Effects,  // it may read or change the outside world
  Range,    // it may write into an array that it knows only by address: see ranges.h
};

struct CatalogueEntry {
  const void* address;
  Listed kind;
  Tie tie;  // of all the code that this leads to
  // The constants that such code may read and that have effects, as one from `initialize` does. Only rank 0
  // may compute those, so their values travel along.
  const uint64_t* constants;
  size_t constant_count;
};

struct Catalogue {
  const CatalogueEntry* entries;
  size_t size;
};

extern "C" const Catalogue beans_catalogue;

// As run_program on rank 0. The other ranks run its pure tasks until it ends.
int run_on_ranks(int argc, char** argv, uint32_t (*entry)(), Observation observation,
                 const Catalogue& catalogue) noexcept;

}  // namespace beans
