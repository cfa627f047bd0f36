// From source text to commands.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "compiler/support/diagnostics.h"
#include "compiler/support/source.h"
#include "compiler/syntax/syntax.h"

namespace beans::syntax {

class Notations;

// Parses all modules of one program, in dependency order, and carries their notations from one to
// the next. Errors go to the diagnostics, and parsing goes on at the next command.
class Parser {
 public:
  Parser(Arena& arena, Diagnostics& diagnostics);
  ~Parser();

  // Reads only the imports, and what comes before them.
  Header header(const SourceFile& file);
  // Every command after the header. It has the notations of the files that it `sees`.
  std::vector<const Node*> parse(
      const SourceFile& file,
      const std::function<bool(const SourceFile*)>& sees = [](const SourceFile* /*other*/) { return true; });
  // The same of a file of the prelude, whose commands start at the margin and have nothing else there. A
  // definition lacks what does not decide its name or its class, and each command's span begins where it
  // does.
  std::vector<const Node*> outline(const SourceFile& file);
  // All of one command of such an outline.
  const Node* command_at(const SourceFile& file, uint32_t offset, const std::string& current_namespace);
  // A file that holds one term; Error if it does not.
  const Node* parse_term(const SourceFile& file);

 private:
  Arena& arena_;
  Diagnostics& diagnostics_;
  std::unique_ptr<Notations> notations_;
};

}  // namespace beans::syntax
