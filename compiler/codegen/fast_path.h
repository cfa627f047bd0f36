// Speculation that Nats and Ints are small.
//
// A function that computes with them is written twice. The fast version tests each number once,
// where arithmetic first meets it. From there on it is a machine integer: an operation costs one
// overflow check, a release nothing, and a loop carries that knowledge from turn to turn. When a test
// fails, the function calls its general version, which is cold and finishes the work.
//
// The general version resumes not at the failed test but at the last point that follows an effect,
// and computes the plain steps since then again. So a function has few such points.
#pragma once

#include "compiler/codegen/instructions.h"
#include "compiler/ir/analysis/liveness.h"

namespace beans::codegen {

// Before the instruction at `position` of `block`, or before its exit.
struct ResumePoint {
  const ir::Block* block = nullptr;
  size_t position = 0;
  std::vector<ir::VarId> live;
};

// The slots of these values that are not constants. Both versions find as many.
std::vector<std::pair<repr::Slot, std::string>> variables_of(Instructions& instructions,
                                                             const std::vector<ir::VarId>& live);

bool gains_from_speculation(const ir::Function& function, bool is_recursive);

// Writes the arithmetic of the fast version, as the function's blocks are walked from the top.
class FastPath {
 public:
  FastPath(Statements& out, Instructions& instructions, const ir::Function& function,
           std::string general_name, bool is_recursive);

  // What holds at a place, to be restored for the next branch that starts there.
  struct State {
    size_t checkpoint = 0;
    size_t known_small = 0;
    bool active = false;  // the place runs often enough to speculate
  };
  State save() const;
  void restore(const State& state);

  // At the function's entry, before the label that its tail calls jump to.
  void enter_function();
  void enter_join(const ir::Exit& definition);
  // Tests the arguments whose parameters are assumed to be small.
  void prepare_jump(const std::vector<ir::Param>& params, const std::vector<ir::VarId>& args);
  void write(const ir::Block& block, size_t position);
  void set_checkpoint(const ir::Block& block, size_t position);
  // Gives up if `block` panics, so that a loop whose only calls are panics saves no registers.
  bool leaves_to_general(const ir::Block& block);

  const std::vector<ResumePoint>& resume_points() const { return resume_points_; }

 private:
  struct Checkpoint {
    const ir::Block* block = nullptr;
    size_t position = 0;
    std::string label;  // of the code that gives up, once that is written
  };

  void choose_small_parameters();

  void give_up_if(const std::string& condition);
  void require_small(const std::vector<ir::VarId>& numbers);
  void assume_small(const std::vector<ir::Param>& params);
  void write_arithmetic(const ir::Instr& instr, bool may_overflow);

  Statements& out_;
  Instructions& instructions_;
  const ir::Function& function_;
  std::string general_name_;
  std::vector<bool> loops_;
  std::vector<bool> every_variable_;
  ir::Liveness liveness_;
  std::vector<bool> small_parameters_;  // by variable
  std::vector<Checkpoint> checkpoints_;
  std::vector<ResumePoint> resume_points_;
  size_t checkpoint_ = 0;
  bool active_;
};

}  // namespace beans::codegen
