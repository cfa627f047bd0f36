// Runs passes on λpure written as text, with the checker after each.
#pragma once

#include <deque>
#include <initializer_list>
#include <string>

#include "compiler/ir/check.h"
#include "compiler/ir/parse.h"
#include "compiler/ir/print.h"
#include "compiler/rc/passes.h"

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

inline void borrow(ir::Program& program) { infer_borrowing(program, true); }

inline ir::Program compile(const std::string& text) {
  ir::Program program = parse_pure(text);
  for (auto pass : std::initializer_list<void (*)(ir::Program&)>{
           hoist_literals, loop_under_constructors, hoist_projections, borrow, insert_counts, reuse_cells,
           specialise_drops, specialise_reuse, prove_uniqueness, insert_polls}) {
    pass(program);
    ir::check(program);
  }
  return program;
}

inline const ir::Function& function_named(const ir::Program& program, const std::string& name) {
  for (const ir::Function& function : program.functions) {
    if (function.name == name) return function;
  }
  throw std::logic_error("no function " + name);
}

// The λRC of the function `f`.
inline std::string compiled(const std::string& text) {
  const ir::Program program = compile(text);
  return ir::print(program, function_named(program, "f"));
}

}  // namespace beans::rc
