// How long one instruction may take.
#pragma once

#include <vector>

#include "compiler/ir/ir.h"

namespace beans::scheduling {

// A scale: the longer has the greater number.
enum class Duration : uint8_t {
  Brief = 0,      // a constant bounds it. So is a release, since each cell is freed once
  LongIfBig = 1,  // arithmetic that has a small form
  Long = 2,       // it grows with its operands, waits, or runs other code
};

class Durations {
 public:
  explicit Durations(const ir::Function& function);

  Duration of(const ir::Instr& instr) const;

 private:
  std::vector<bool> stays_shared_;  // by variable: an update may copy it each time that it runs
};

}  // namespace beans::scheduling
