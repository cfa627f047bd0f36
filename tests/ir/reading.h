// Reading IR text as the command does, for the tests of the parser and the checker.
#pragma once

#include <string>

#include "compiler/ir/check.h"
#include "compiler/ir/parse.h"
#include "compiler/support/diagnostics.h"

namespace beans::ir {

// "LINE: message" for the first fault, or "accepted".
inline std::string verdict(const std::string& text) {
  SourceFile file("test.lrc", text);
  try {
    check(parse_fragment(file));
    return "accepted";
  } catch (const CompileError& error) {
    return std::to_string(error.span.file->locate(error.span.begin).line) + ": " + error.message;
  }
}

}  // namespace beans::ir
