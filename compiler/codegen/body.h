// Translates the control flow of one function.
#pragma once

#include <map>
#include <unordered_map>

#include "compiler/codegen/fast_path.h"

namespace beans::codegen {

struct Surroundings {
  Module& module;
  Closures& closures;
  const StaticConstants& constants;
};

// Somewhere to jump to: a label, and the C++ variables that take the arguments' slots.
struct Target {
  std::string label;
  Expressions variables;
  const std::vector<ir::Param>* params = nullptr;
};

// The functions whose tail calls of one another are jumps.
using Group = std::map<ir::FunctionId, Target>;

class BodyWriter {
 public:
  BodyWriter(const Surroundings& around, Statements& out, ir::FunctionId function, const Group& group);

  // Each writes the function's label and its blocks.
  void write();
  // Gives the points at which the function `general_name` must be able to take over.
  std::vector<ResumePoint> write_fast(const std::string& general_name, bool is_recursive);
  // At point i, which has the label resume<i>, the live slots are taken from saved0, saved1 and so on.
  // Gives the most slots that any point takes.
  size_t write_general(const std::vector<ResumePoint>& points);

 private:
  size_t measure(const ir::Block& block);
  void write_resumption(const ir::Block& block, size_t position);
  void write_block(const ir::Block& block, Span user_span);
  void write_nested(std::string_view head, const ir::Block& block, Span user_span,
                    const ir::Exit* join = nullptr);
  void write_jump(const Target& target, const std::vector<ir::VarId>& args);
  void write_join(const ir::Exit& exit, Span user_span);
  std::string selector(ir::VarId var);
  std::string test(ir::VarId var, uint64_t label);
  void write_case(const ir::Exit& exit, Span user_span);
  void write_switch(const ir::Exit& exit, const ir::Block& last_written, Span user_span);

  Statements& out_;
  Code& code_;
  Module& module_;
  const ir::Function& function_;
  const Group& group_;
  const Target& start_;
  Instructions instructions_;
  std::vector<Target> joins_;
  std::unordered_map<const ir::Block*, size_t> sizes_;
  std::optional<FastPath> fast_;
  std::vector<ResumePoint> resume_points_;
  size_t most_saved_ = 0;
};

}  // namespace beans::codegen
