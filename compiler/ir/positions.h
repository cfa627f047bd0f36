// The positions that a .lrc file gives, as spans. The files that they name are never opened: each is stood in
// for by blanks, with lines as long as its positions need.
#pragma once

#include <map>
#include <memory>

#include "compiler/ir/token_reader.h"

namespace beans::ir {

class Positions {
 public:
  // After `at`: "FILE" LINE COLUMN. Before `make_files` it only takes note, and gives no span.
  Span read(TokenReader& reader);
  std::vector<std::shared_ptr<const SourceFile>> make_files();

 private:
  struct File {
    std::map<uint32_t, uint32_t> widths;  // by line
    const SourceFile* blanks = nullptr;
  };

  std::map<std::string, File> files_;
  uint64_t bytes_ = 0;  // of all blanks
};

}  // namespace beans::ir
