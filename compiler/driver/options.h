// What the command line says about a program and how to build it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/pipeline/pipeline.h"

namespace beans::driver {

inline constexpr unsigned kMostWorkers = 255;  // as the runtime allows

enum class Sanitizer : uint8_t { None, Thread, Address };

struct BuildOptions {
  pipeline::PassOptions passes;
  bool all_atomic = false;
  bool stats = false;
  bool check_heap = false;
  bool is_for_this_machine = false;
  Sanitizer sanitizer = Sanitizer::None;
  int optimisation = 2;  // of the C++ compiler
};

// A .lean or .lrc file. It is read once, so every variant of it is built from the same text.
struct Source {
  std::string path;
  std::string bytes;
};

// A program with the arguments that it is to run with.
struct Invocation {
  Source source;
  std::vector<std::string> arguments;
  BuildOptions options;
};

}  // namespace beans::driver
