// Which of the user's definitions each place in the source belongs to. The passes move code between
// functions and copy it into the library's, so a report cannot go by the function that holds it.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compiler/support/source.h"

namespace beans::ir {

struct Program;

struct SourceDefinition {
  std::string name;
  Span span;             // of its name
  bool is_cold = false;  // not worth much of the C++ compiler's time
};

class SourceMap {
 public:
  SourceMap() = default;
  // Of a program that no pass has changed yet.
  explicit SourceMap(const Program& program);

  // Those that the entry reaches, by file and line.
  const std::vector<SourceDefinition>& definitions() const { return definitions_; }
  // Null for a place in the prelude.
  const SourceDefinition* find(Span span) const;
  // Empty for a place in the prelude.
  std::string name_at(Span span) const;

 private:
  std::vector<SourceDefinition> definitions_;
  // Where a stretch of a definition's code starts. A local definition splits the one around it.
  std::map<std::pair<const SourceFile*, uint32_t>, size_t> stretches_;
};

// Names each copy of a library function after the definition that it was made for, as `walk/loopUp`.
void name_copies_after_their_users(Program& program);

}  // namespace beans::ir
