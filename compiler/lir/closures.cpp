// Closure conversion. A closure is a cell with kClosureTag: a tagged pointer to a table of entries, then its
// captures.
//
// The table has an entry for each way in which the program applies closures of that type: to how many
// arguments, and lending which. An entry takes the closure and the arguments as slots, and does whatever
// their number calls for: it builds a larger closure, calls the function, or calls it and applies the result.
// The whole program is known, so only the entries that some application can reach are written, a call tests
// no arity, and where a type has only one kind of closure the call is direct.
#include <beans/abi/object.h>
#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "compiler/lir/builder.h"
#include "compiler/lir/passes.h"

namespace beans::lir {
namespace {

using Kind = ir::ClosureKind;

class ClosureConverter {
 public:
  explicit ClosureConverter(Translation& translation)
      : translation_(translation),
        source_(translation.source),
        program_(translation.program),
        kinds_(source_, translation.reached) {}

  void run() {
    find_ways();
    for_each_entry([&](ir::TypeId type, Kind kind, Way way) {
      const std::string job = fmt::format("with {} apply {}{}", kind.captured, way.count,
                                          way.lent == 0 ? "" : fmt::format(" lent {}", way.lent));
      std::vector<FunctionId>& table = tables_[kind];
      table.push_back(program_.add(helper_of(
          program_[kind.function], job, translation_.slots_of(source_.types.result_after(type, way.count)))));
      translation_.entries[{type, table.size()}].push_back(table.back());
    });
    for_each_entry([&](ir::TypeId type, Kind kind, Way way) { write_entry(type, kind, way); });
    for (FunctionId id : translation_.reached)
      expand_instrs(program_, program_[id],
                    [&](Builder& out, const Instr& instr) { return convert(out, instr); });
  }

 private:
  struct Way {
    size_t count = 0;   // of arguments
    uint64_t lent = 0;  // as ir::Instr::lent
    bool lends(size_t operand) const { return operand < 64 && (lent >> operand & 1U) != 0; }
    auto operator<=>(const Way&) const = default;  // NOLINT(modernize-use-nullptr): misfires
  };

  // The runtime lends nothing, and nor does an entry that applies its function's result to the arguments that
  // are left.
  void find_ways() {
    for (FunctionId id : translation_.reached) {
      for_each_instr(program_[id], [&](const Instr& instr) {
        if (instr.op == Op::Apply) add_way(instr.closure.type, {instr.number, instr.closure.lent});
        if (instr.op == Op::Adapter) add_way(instr.closure.type, {instr.closure.is_word.size()});
      });
    }
  }

  void add_way(ir::TypeId type, Way way) {
    if (!ways_[type].insert(way).second) return;
    for (Kind kind : kinds_.of(type)) {
      const ir::Function& function = source_[kind.function];
      const size_t missing = function.params.size() - kind.captured;
      if (way.count > missing) add_way(function.result, {way.count - missing});
    }
  }

  uint32_t position_of(ir::TypeId type, Way way) const {
    return std::distance(ways_.at(type).begin(), ways_.at(type).find(way));
  }

  template <class Visit>
  void for_each_entry(Visit visit) const {
    for (const auto& [type, ways] : ways_) {
      for (Kind kind : kinds_.of(type)) {
        for (Way way : ways) visit(type, kind, way);
      }
    }
  }

  bool convert(Builder& out, const Instr& instr) {
    if (instr.op == Op::MakeClosure) out.assign(instr.results, {build(out, *instr.closure.kind, instr.args)});
    if (instr.op == Op::Apply) out.assign(instr.results, apply(out, instr.closure, instr.number, instr.args));
    if (instr.op == Op::Adapter) out.assign(instr.results, {adapter(instr.closure)});
    return info(instr.op).removed_by == "closures";
  }

  // Field 0 is the table, which passes for a small value, and field 1 all the captures.
  const Record& record_of(Kind kind) {
    Slots captures;
    for (size_t i = 0; i < kind.captured; ++i) {
      const Slots& slots = translation_.slots_of(source_[kind.function], i);
      captures.insert(captures.end(), slots.begin(), slots.end());
    }
    return program_.record_of({{Slot::Number}, captures});
  }

  Operand build(Builder& out, Kind kind, const Value& captures) {
    const Record& record = record_of(kind);
    const Operand table =
        program_.intern({.kind = Datum::Kind::Table, .functions = tables_[kind]}, Slot::Number);
    if (captures.empty())
      return program_.intern(
          {.kind = Datum::Kind::Cell, .number = kClosureTag, .slots = record.slots, .contents = {table}},
          Slot::Pointer);
    return out.new_cell(kClosureTag, record, arrange(record, {{table}, captures}));
  }

  // `operands` are the closure, and then the slots of its `count` arguments.
  Value apply(Builder& out, const ClosureUse& closure, size_t count, const Value& operands) {
    const Slots& result = translation_.slots_of(source_.types.result_after(closure.type, count));
    const std::set<Kind>& kinds = kinds_.of(closure.type);
    const uint32_t position = position_of(closure.type, {count, closure.lent});
    if (!closure.kind && kinds.size() != 1) {
      translation_.entries.try_emplace({closure.type, position + 1});
      return out.add({.op = Op::CallEntry, .args = operands, .number = position + 1, .closure = closure},
                     result);
    }
    const Kind kind = closure.kind ? *closure.kind : *kinds.begin();
    return out.add({.op = Op::Call, .args = operands, .callee = tables_.at(kind)[position]}, result);
  }

  void write_entry(ir::TypeId type, Kind kind, Way way) {
    Builder out(program_, program_[tables_[kind][position_of(type, way)]]);
    const BlockId entry = out.function().entry;
    const ir::Function& function = source_[kind.function];
    const size_t arity = function.params.size();
    const bool is_partial = kind.captured + way.count < arity;
    const Operand closure = out.parameters(entry, {Slot::Pointer}, "closure")[0];
    std::vector<Value> args;
    const bool keeps_closure = take_captures(out, kind, closure, is_partial, way.lends(0), args);
    std::vector<bool> is_held(args.size(), !keeps_closure);
    for (size_t i = 0; i < way.count; ++i, type = source_.types[type].args[1]) {
      args.push_back(out.parameters(entry, translation_.slots_of(source_.types[type].args[0])));
      is_held.push_back(!way.lends(i + 1));
    }
    const auto is_borrowed = [&](size_t i) {
      return !is_partial && i < arity && function.params[i].borrowed;
    };
    for (size_t i = 0; i < args.size(); ++i) {
      if (!is_held[i] && !is_borrowed(i)) out.inc(args[i]);
    }
    if (is_partial) return out.ret({build(out, {kind.function, args.size()}, concatenate(args))});

    std::vector<Value> extra(args.begin() + static_cast<ptrdiff_t>(arity), args.end());
    args.resize(arity);
    const Value result = out.add({.op = Op::Call, .args = concatenate(args), .callee = kind.function},
                                 translation_.slots_of(function.result));
    for (size_t i = 0; i < arity; ++i) {
      if (is_held[i] && is_borrowed(i)) out.dec(args[i]);
    }
    if (keeps_closure && !way.lends(0)) out.dec({closure});
    out.ret(extra.empty()
                ? result
                : apply(out, {function.result}, extra.size(), concatenate({result, concatenate(extra)})));
  }

  // Appends the captures to `args`. If the closure is lent, or the function only borrows the objects among
  // them, they stay in the closure and are not counted, and this says so.
  bool take_captures(Builder& out, Kind kind, Operand closure, bool hands_over, bool is_lent,
                     std::vector<Value>& args) {
    const ir::Function& function = source_[kind.function];
    const Record& record = record_of(kind);
    const bool is_static = record.slots.size() == 1;
    if (!is_static) out.run(Op::CheckLive, {closure});
    const Value captures = out.load_field(closure, record, 1);
    bool lends = false;
    auto next = captures.begin();
    for (size_t i = 0; i < kind.captured; ++i) {
      const Slots& slots = translation_.slots_of(function, i);
      args.emplace_back(next, next + std::ssize(slots));
      next += std::ssize(slots);
      if (std::ranges::any_of(slots, repr::may_hold_others))
        (function.params[i].borrowed ? lends : hands_over) = true;
    }
    if (is_lent || (lends && !hands_over)) return true;
    if (!is_static)
      out.open_cell(closure, without_table(record), std::vector<bool>(record.slots.size(), true));
    return false;
  }

  // The table needs no count.
  const Record& without_table(Record record) {
    record.slots[0] = Slot::U64;
    return program_.keep(std::move(record));
  }

  // The function through which the runtime applies a closure.
  Operand adapter(const ClosureUse& closure) {
    const auto [known, is_new] = adapters_.try_emplace({closure.type, closure.kind, closure.is_word});
    if (is_new) {
      known->second = program_.add({.name = fmt::format("run closure {}", adapters_.size()),
                                    .label = "run closure",
                                    .result = {Slot::Word}});
      Builder out(program_, program_[known->second]);
      const BlockId entry = out.function().entry;
      std::vector<Value> operands{out.parameters(entry, {Slot::Pointer}, "closure")};
      ir::TypeId type = closure.type;
      for (const bool is_word : closure.is_word) {
        const Slots& slots = translation_.slots_of(source_.types[type].args[0]);
        operands.push_back(is_word ? out.from_word(slots, out.parameters(entry, {Slot::Word})[0])
                                   : out.parameters(entry, slots));
        type = source_.types[type].args[1];
      }
      out.ret({out.to_word(apply(out, closure, closure.is_word.size(), concatenate(operands)))});
    }
    return program_.intern({.kind = Datum::Kind::Code, .functions = {known->second}}, Slot::Address);
  }

  Translation& translation_;
  const ir::Program& source_;
  Program& program_;
  const ir::ClosureKinds kinds_;
  std::map<ir::TypeId, std::set<Way>> ways_;
  std::map<Kind, std::vector<FunctionId>> tables_;
  std::map<std::tuple<ir::TypeId, std::optional<Kind>, std::vector<bool>>, FunctionId> adapters_;
};

}  // namespace

void closures(Translation& translation) { ClosureConverter(translation).run(); }

}  // namespace beans::lir
