// What the command line says about a program and how to build it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/pipeline/pipeline.h"

namespace beans::driver {

inline constexpr unsigned kMostWorkers = 255;  // as the runtime allows

enum class Sanitizer : uint8_t { None, Thread, Address };

enum class Counting : uint8_t { Hybrid, Atomic, Shared };

struct BuildOptions {
  pipeline::PassOptions passes;
  Counting counting = Counting::Hybrid;
  bool stats = false;
  bool check_heap = false;
  bool is_for_this_machine = false;
  bool is_explored = false;  // linked with the schedule explorer, which needs the checked heap
  bool uses_mpi = false;
  Sanitizer sanitizer = Sanitizer::None;
  int optimisation = 2;            // of the C++ compiler
  std::vector<std::string> links;  // sources, objects, archives, -lNAME and -LDIR
  std::string library;             // the file name of a shared library; empty for an executable
  bool prints_positions = false;   // in the IR's text
};

enum class Front : uint8_t { Default, BuiltIn, Lean, Cpp };

// Who elaborates a program, and where its modules are.
struct FrontOptions {
  Front kind = Front::Default;
  std::string executable;                 // of a Lake project
  std::vector<std::string> module_roots;  // -I
  std::string mains;  // for a survey of the library: a namespace of definitions like `main`
};

// A .lean, .lrc or C++ file, or the directory of a Lake project. A file is read once, so every variant of a
// Lean program is built from the same text.
struct Source {
  std::string path;
  std::string bytes;
  FrontOptions front;
};

bool is_cpp_file(const std::string& path);
// "my_lib" for libmy-lib.so.
std::string c_name_of_library(const std::string& file);

// Throws if there is no such program, or the options do not fit it.
Source open_source(const std::string& path, FrontOptions front);
// The words that name it on a command line.
std::vector<std::string> spell_source(const Source& source);
// Changes with all that decides how it is read, but for the files that it imports.
std::string identity_of(const Source& source);

// A program with the arguments that it is to run with.
struct Invocation {
  Source source;
  std::vector<std::string> arguments;
  BuildOptions options;
};

}  // namespace beans::driver
