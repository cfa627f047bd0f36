// Which command of the prelude declares which names and instances. It comes from an outline of the files, so
// a program pays for parsing and elaborating only the commands that it reaches.
#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/elab/scope.h"

namespace beans::elab {

struct Namespaces {
  std::unordered_set<std::string> names;
  std::unordered_multimap<std::string, std::string> exports;  // each name's targets
};

struct PreludeIndex {
  using CommandNumber = uint32_t;

  struct Command {
    const Scope* scope;
    uint32_t offset;  // in the scope's file
  };

  struct Name {
    CommandNumber command;
    bool is_private;
    bool is_protected;
  };

  struct Instance {
    CommandNumber command;
    // The last component of the class's first argument, if that is sure to be a plain type; else empty.
    std::string subject;
    bool is_default = false;
  };

  // Of the .lean files under `directory`, with or without those in Lean/, whose commands come last. It is
  // made once in a process, by whichever thread compiles. Throws if a file is faulty.
  static const PreludeIndex& of(const std::string& directory, bool with_lean);

  std::vector<Command> commands;
  std::unordered_map<std::string, Name> names;
  std::unordered_map<std::string, std::vector<Instance>> instances;  // by the last component of the class
  Namespaces namespaces;
};

}  // namespace beans::elab
