// Takes λpure written as text through the passes to λRC, with the checker after each.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "compiler/ir/check.h"
#include "compiler/ir/parse.h"
#include "compiler/ir/print.h"
#include "compiler/pipeline/pipeline.h"

namespace beans::rc {

inline constexpr const char* kCommonTypes = R"(
data List { nil, cons(nat, List) }
data Tree { leaf, node(Tree, nat, Tree) }
data Pair { mk(array<nat>, nat) }
)";

inline ir::Program parse_pure(const std::string& text) {
  static std::deque<SourceFile> files;  // spans point into them
  ir::Program program =
      ir::parse_fragment(files.emplace_back("test.lrc", "lrc 1 pure" + (kCommonTypes + text)));
  ir::check(program);
  return program;
}

// The passes on λpure are off, so that the text is what the others see.
inline ir::Program compile(const std::string& text, const std::vector<std::string>& also_off = {}) {
  ir::Program program = parse_pure(text);
  pipeline::PassOptions options{.disabled = pipeline::pass_names(pipeline::Stage::Pure), .check = true};
  options.disabled.insert(options.disabled.end(), also_off.begin(), also_off.end());
  pipeline::run_passes(program, ir::Stage::Rc, options);
  return program;
}

inline const ir::Function& function_named(const ir::Program& program, const std::string& name) {
  for (const ir::Function& function : program.functions) {
    if (function.name == name) return function;
  }
  throw std::logic_error("no function " + name);
}

// The λRC of the function `f`.
inline std::string compiled(const std::string& text, const std::vector<std::string>& also_off = {}) {
  const ir::Program program = compile(text, also_off);
  return ir::print(program, function_named(program, "f"));
}

}  // namespace beans::rc
