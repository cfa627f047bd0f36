// Takes λRC written as text to the low-level IR, with the checker after each pass.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "compiler/ir/check.h"
#include "compiler/ir/parse.h"
#include "compiler/lir/print.h"
#include "compiler/pipeline/pipeline.h"
#include "tests/ir/printed.h"

namespace beans::lir {

// The function `test` is the entry, whatever its type is.
class Lowered {
 public:
  explicit Lowered(const std::string& functions, std::vector<std::string> passes_off = {})
      : file_("test.lrc",
              "lrc 1 rc data List { nil, cons(nat, List) } data Pair { mk(nat, u8) }"
              " data Tree { leaf, node(Tree, nat, Tree) }\n" +
                  functions),
        source_(ir::parse_fragment(file_)) {
    ir::check(source_);
    source_.entry = ir::FunctionId(std::ranges::find(source_.functions, "test", &ir::Function::name) -
                                   source_.functions.begin());
    program = pipeline::to_low_level(source_, {.disabled = std::move(passes_off), .check = true}, {});
  }

  // One function, with single spaces between its words.
  std::string function(const std::string& name = "test") const {
    const std::string all = print(program);
    const size_t start = all.find("\ndef " + name + " ->");
    if (start == std::string::npos) return {};
    return ir::on_one_line(all.substr(start, all.find("\ndef ", start + 1) - start));
  }

  Program program;

 private:
  SourceFile file_;
  ir::Program source_;
};

MATCHER_P2(Has, times, part, "") { return ir::count_occurrences(arg, part) == static_cast<size_t>(times); }

}  // namespace beans::lir
