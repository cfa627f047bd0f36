// Promises the prelude's names and instances from its syntax alone, so that a program pays only
// for the part that it reaches.
#pragma once

#include <unordered_map>

#include "compiler/elab/commands.h"

namespace beans::elab {

class PreludeIndex {
 public:
  explicit PreludeIndex(Environment& environment) : environment_(environment) {}

  void add(const Node* command, const CommandPlace& place);
  // To be called after the last command of a batch of files.
  void promise_instances();

 private:
  void add_member(const Node* member, const Scope& scope, Deferred* work);

  Environment& environment_;
  std::vector<std::pair<std::string, Deferred*>> instances_;  // by the last component of the class
  // An instance of DecidableEq is one of Decidable.
  std::unordered_map<std::string, std::string> abbreviations_;
};

}  // namespace beans::elab
