// Runs the optimiser on λpure text, checking the program after every pass.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "compiler/ir/check.h"
#include "compiler/ir/parse.h"
#include "compiler/ir/print.h"
#include "compiler/pipeline/pipeline.h"
#include "compiler/support/diagnostics.h"
#include "tests/ir/printed.h"

namespace beans::opt {

// What is left of the function `test`, which may use the types below, and of all that it reaches.
class Optimised {
 public:
  // With no pass named, all run.
  explicit Optimised(const std::string& functions, const std::vector<std::string_view>& passes = {})
      : file_("test.lrc",
              "lrc 1 pure data List { nil, cons(nat, List) } data Pair { mk(nat, nat) }"
              " data Result { error(string), ok(nat) } data Step { done(Pair), yield(Pair) }\n" +
                  functions),
        program_(ir::parse_fragment(file_)) {
    check("parsing");
    program_.entry = ir::FunctionId(find("test") - program_.functions.begin());
    pipeline::PassOptions options{.after = [&](std::string_view pass) { check(pass); }};
    for (const std::string& pass : pipeline::pass_names()) {
      if (!passes.empty() && std::ranges::count(passes, pass) == 0) options.disabled.push_back(pass);
    }
    pipeline::run_passes(program_, ir::Stage::Pure, options);
  }

  size_t function_count() const { return program_.functions.size(); }

  // The functions' text with single spaces between its words.
  std::string text() const {
    std::string all;
    for (const ir::Function& function : program_.functions) all += ir::print(program_, function);
    return ir::on_one_line(all);
  }

  size_t count(std::string_view part) const { return ir::count_occurrences(text(), part); }

 private:
  std::deque<ir::Function>::const_iterator find(std::string_view name) const {
    return std::find_if(program_.functions.begin(), program_.functions.end(),
                        [&](const ir::Function& function) { return function.name == name; });
  }

  void check(std::string_view after) const {
    try {
      for (const ir::Function& function : program_.functions) ir::check_types(program_, function);
    } catch (const CompileError& error) {
      throw std::logic_error("after " + std::string(after) + ": " + error.message + '\n' +
                             ir::print(program_));
    }
  }

  SourceFile file_;
  ir::Program program_;
};

inline void PrintTo(const Optimised& optimised, std::ostream* out) { *out << optimised.text(); }

MATCHER_P2(Has, times, part, "") { return arg.count(part) == static_cast<size_t>(times); }
MATCHER_P(Matches, pattern, "") { return testing::Value(arg.text(), testing::ContainsRegex(pattern)); }

}  // namespace beans::opt
