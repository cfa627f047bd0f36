// Bounds the work between two polls, so that a fiber that computes for long still hands its private
// tasks to idle workers, and gives way to fibers whose turn it is. A program that never spawns has one
// fiber whatever it waits for, and gets none.
//
// Work repeats in four ways, and each has its poll:
// - A recursion polls before the first recursive call of a path, and so after its base case, which is
//   the most frequent path. It may go through closures, tasks and thunks.
// - A recursion that unwinds polls before it does anything long. Brief steps need none there: the
//   stack, which has a fixed size, bounds how many frames can take them in a row.
// - A loop polls in each turn that does anything long, and once in a strip of brief turns (strips.h).
// - Calls with no cycle can still double the work at each level, so a function with very many calls
//   below it polls on entry.
//
// Arithmetic is brief only on small numbers, so it gets a poll that code for those leaves out. A single
// long primitive is the runtime's to deal with. Polls that are there already count, so the pass also
// serves λRC from a file, and changes nothing when it runs again.
#include <algorithm>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/definitions.h"
#include "compiler/scheduling/durations.h"
#include "compiler/scheduling/passes.h"
#include "compiler/scheduling/recursion.h"
#include "compiler/scheduling/strips.h"

namespace beans::scheduling {

using namespace ir;

namespace {

class PollInserter {
 public:
  PollInserter(const Recursion& recursion, Function& function, FunctionId self)
      : recursion_(recursion),
        self_(self),
        function_(function),
        durations_(function),
        loops_(find_loops(function)),
        joins_(function.join_count) {
    for_each_block(function.body, [&](const Block& block) { is_loop_ |= calls_self_last(block); });
  }

  void run() {
    // A base case may be reached while its caller unwinds.
    visit(function_.body, {.unwinds = recurses(function_.body)});
    // A block's polls were noted in the order of their positions.
    for (auto poll = polls_.rbegin(); poll != polls_.rend(); ++poll) {
      std::vector<Instr>& instrs = poll->block->instrs;
      const Span span = poll->position < instrs.size() ? instrs[poll->position].span : poll->block->exit.span;
      instrs.insert(instrs.begin() + poll->position, {.op = Op::Poll, .span = span, .if_big = poll->if_big});
    }
    cut_into_strips(function_, brief_turns_);
  }

 private:
  // What a path has done since it entered the function or its innermost loop.
  struct Path {
    bool polled = false;
    Duration longest = Duration::Brief;  // of the steps that no poll stands for
    Duration excused = Duration::Brief;  // the longest step that a poll on it stands for
    bool unwinds = false;                // it may have come back from a recursive call, and not polled since

    bool needs_poll() const { return !polled && longest == Duration::Long; }
  };

  struct JoinPoint {
    size_t depth = 0;      // the loops around its definition
    bool entered = false;  // the walk has reached its body
    bool is_strip = false;
    bool has_brief_turns = false;
    std::vector<std::pair<Block*, Path>> jumps;
  };

  struct NewPoll {
    Block* block;
    size_t position;
    bool if_big;
  };

  bool calls_self_last(const Block& block) const {
    const Instr* call = tail_call(block);
    return call != nullptr && call->callee == self_;
  }

  // Tail calls of the function itself aside, which are a loop.
  bool recurses(const Block& body) const {
    bool found = false;
    for_each_block(body, [&](const Block& block) {
      const size_t end = block.instrs.size() - (calls_self_last(block) ? 1 : 0);
      for (size_t i = 0; i < end; ++i) found |= recursion_.may_return_to(self_, block.instrs[i]);
    });
    return found;
  }

  static void note_poll(Path& path, bool if_big) {
    if (if_big) {
      path.excused = Duration::LongIfBig;
      if (path.longest == Duration::LongIfBig) path.longest = Duration::Brief;
    } else {
      path = {.polled = true};
    }
  }

  void add_poll(Block& block, size_t position, Path& path, bool if_big = false) {
    polls_.push_back({&block, position, if_big});
    note_poll(path, if_big);
  }

  void visit(Block& block, Path path) {
    const size_t end = block.instrs.size() - (calls_self_last(block) ? 1 : 0);
    for (size_t i = 0; i < end; ++i) visit_instr(block, i, path);
    Exit& exit = block.exit;
    if (calls_self_last(block)) {
      if (path.unwinds) path.longest = Duration::Long;  // or each frame could run a strip
      if (ends_brief_turn(block, end, path, 0)) brief_turns_.push_back(&block);
    } else if (exit.kind == ExitKind::Jump) {
      visit_jump(block, path);
    } else if (exit.kind == ExitKind::Join) {
      visit_join(exit, path);
    } else {
      for (Block& arm : exit.blocks) visit(arm, path);
    }
  }

  void visit_instr(Block& block, size_t position, Path& path) {
    const Instr& instr = block.instrs[position];
    if (instr.op == Op::Poll) return note_poll(path, instr.if_big);
    if (!path.polled && recursion_.needs_poll(self_, instr)) add_poll(block, position, path);
    if (recursion_.may_return_to(self_, instr)) {
      path = {.polled = path.polled, .longest = Duration::Long, .unwinds = true};
      return;
    }
    const Duration duration = durations_.of(instr);
    if (path.unwinds && duration > path.excused) add_poll(block, position, path, duration != Duration::Long);
    if (duration > path.excused) path.longest = std::max(path.longest, duration);
  }

  // The path goes back to the start of a loop that has `depth` loops around its body, itself included.
  // Polls it, or says that a strip may hold it.
  bool ends_brief_turn(Block& block, size_t position, Path path, size_t depth) {
    if (depth != depth_) path.longest = Duration::Long;  // it has run another loop
    if (!path.polled && path.longest != Duration::Brief)
      add_poll(block, position, path, path.longest != Duration::Long);
    return !path.polled;
  }

  void visit_jump(Block& block, Path path) {
    JoinPoint& join = joins_[block.exit.join.index];
    if (!join.entered) {
      if (join.depth != depth_) path.longest = Duration::Long;
      join.jumps.emplace_back(&block, path);
    } else if (!join.is_strip && ends_brief_turn(block, block.instrs.size(), path, join.depth + 1)) {
      join.has_brief_turns = true;
      brief_turns_.push_back(&block);
    }
  }

  void visit_join(Exit& exit, Path path) {
    JoinPoint& join = joins_[exit.join.index];
    join.depth = depth_;
    join.is_strip = exit.is_strip;
    visit(exit.scope(), path);
    join.entered = true;
    if (!loops_[exit.join.index]) return visit(exit.body(), merge(join.jumps));

    const bool unwinds = recurses(exit.body());
    ++depth_;
    visit(exit.body(), {.unwinds = unwinds});
    --depth_;
    // A body that recurses polls as a function does, and the loop around a strip stands for it.
    if ((unwinds && !join.has_brief_turns) || join.is_strip) return;
    for (auto& [block, entry] : join.jumps) {
      if (entry.unwinds) add_poll(*block, block->instrs.size(), entry);
    }
  }

  // In a loop, a long path polls before it meets a brief one, which is then still fit for a strip.
  Path merge(std::vector<std::pair<Block*, Path>>& jumps) {
    const bool some_are_brief = std::any_of(jumps.begin(), jumps.end(), [](const auto& jump) {
      return !jump.second.polled && jump.second.longest != Duration::Long;
    });
    Path merged{.polled = true, .excused = Duration::LongIfBig};
    for (auto& [block, path] : jumps) {
      if (some_are_brief && path.needs_poll() && (is_loop_ || depth_ > 0))
        add_poll(*block, block->instrs.size(), path);
      merged.polled &= path.polled;
      if (!path.polled) merged.longest = std::max(merged.longest, path.longest);
      merged.unwinds |= path.unwinds;
      if (path.unwinds || !path.polled) merged.excused = std::min(merged.excused, path.excused);
    }
    return merged;
  }

  const Recursion& recursion_;
  FunctionId self_;
  Function& function_;
  Durations durations_;
  std::vector<bool> loops_;
  std::vector<JoinPoint> joins_;
  bool is_loop_ = false;  // the function has a tail call of itself
  size_t depth_ = 0;      // the loops of join points around the walk
  std::vector<NewPoll> polls_;
  std::vector<Block*> brief_turns_;
};

void poll_above_many_calls(Program& program) {
  constexpr size_t kMostCalls = 4096;
  const Graph graph = call_graph(program);
  const Components components = find_components(graph);
  std::vector<size_t> calls(graph.size());  // by function: how many it may make in all, unless it polls first
  for (const std::vector<uint32_t>& component : components.members) {
    for (uint32_t index : component) {
      Function& function = program.functions[index];
      std::vector<Instr>& instrs = function.body.instrs;
      size_t below = 0;
      for (uint32_t callee : graph[index]) {
        if (components.of[callee] != components.of[index] && !program.functions[callee].is_constant())
          below += 1 + calls[callee];
      }
      if (below <= kMostCalls) {
        calls[index] = below;
      } else if (instrs.empty() || instrs[0].op != Op::Poll) {
        instrs.insert(instrs.begin(), {.op = Op::Poll, .span = function.span});
      }
    }
  }
}

}  // namespace

void polls(Program& program) {
  if (!ever_spawns(program)) return;
  const Recursion recursion(program);
  for (uint32_t index = 0; index < program.functions.size(); ++index) {
    Function& function = program.functions[index];
    // A guard stands between a function and itself, and that function polls.
    if (function.version != Version::Guard) PollInserter(recursion, function, FunctionId(index)).run();
  }
  poll_above_many_calls(program);
}

}  // namespace beans::scheduling
