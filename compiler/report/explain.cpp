// The report of `beans explain`: a section for each of the user's definitions, wherever its code went.
#include <fmt/core.h>

#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "compiler/ir/analysis/calls.h"
#include "compiler/ir/analysis/closure_kinds.h"
#include "compiler/ir/analysis/definitions.h"
#include "compiler/ir/primitives.h"
#include "compiler/report/costs.h"
#include "compiler/repr/layout.h"

namespace beans::report {

using namespace ir;

namespace {

bool start_together(Span a, Span b) { return a.file == b.file && a.begin == b.begin; }

// As near to Lean's spelling as the IR knows it.
std::string spell_type(const TypeTable& types, TypeId id) {
  static const std::map<TypeKind, std::string> kHeads = {
      {TypeKind::Unit, "Unit"},   {TypeKind::World, "IO.RealWorld"},
      {TypeKind::Bool, "Bool"},   {TypeKind::U8, "UInt8"},
      {TypeKind::U16, "UInt16"},  {TypeKind::U32, "UInt32"},
      {TypeKind::U64, "UInt64"},  {TypeKind::F32, "Float32"},
      {TypeKind::F64, "Float"},   {TypeKind::Nat, "Nat"},
      {TypeKind::Int, "Int"},     {TypeKind::String, "String"},
      {TypeKind::Array, "Array"}, {TypeKind::Task, "Task"},
      {TypeKind::Thunk, "Thunk"}, {TypeKind::Ref, "IO.Ref"}};
  const Type& type = types[id];
  if (type.kind == TypeKind::Data) return type.name.substr(0, type.name.rfind('#'));
  if (type.kind == TypeKind::Function) {
    const bool is_nested = types.kind(type.args[0]) == TypeKind::Function;
    return fmt::format(fmt::runtime(is_nested ? "({}) → {}" : "{} → {}"), spell_type(types, type.args[0]),
                       spell_type(types, type.args[1]));
  }
  std::string text = kHeads.contains(type.kind) ? kHeads.at(type.kind) : type.name;
  for (TypeId argument : type.args) {
    const std::string inner = spell_type(types, argument);
    text += inner.find(' ') == std::string::npos ? ' ' + inner : " (" + inner + ')';
  }
  return text;
}

struct Note {
  Span span;
  std::string text;

  bool operator<(const Note& other) const {
    return std::tie(span.begin, text) < std::tie(other.span.begin, other.text);
  }
};

// Sets, since the copies of a definition mostly say the same.
struct Section {
  std::set<std::string> parameter_lists;
  std::set<Note> notes;
};

class Explainer {
 public:
  Explainer(const Program& program, const rc::OwnershipReasons& reasons)
      : program_(program),
        reasons_(reasons),
        layouts_(program.types),
        closures_(program),
        groups_(tail_call_groups(program)),
        allocations_(find_allocations(program)) {
    find_library_allocations();
  }

  std::string run(const Remarks& remarks) {
    for (const auto& [span, text] : remarks) note(span, text);
    for (uint32_t index = 0; index < program_.functions.size(); ++index) survey(index);
    std::string report;
    for (const SourceDefinition& definition : program_.source_map.definitions()) {
      const Section& section = sections_[&definition];
      report += fmt::format("{}{}: {}{}\n", report.empty() ? "" : "\n", definition.span.location(),
                            definition.name, section.parameter_lists.empty() ? " is inlined" : "");
      const char* separator = "";
      for (const std::string& parameters : section.parameter_lists) {
        if (!parameters.empty()) report += std::exchange(separator, "  in another copy:\n") + parameters;
      }
      for (const Note& note : section.notes)
        report += fmt::format("  {}: {}\n", note.span.location(), note.text);
    }
    return report;
  }

 private:
  // For each function of the library, something that it or those that it calls allocate.
  void find_library_allocations() {
    const Graph calls = call_graph(program_);
    const std::vector<bool> panics = find_panics(program_);
    library_allocations_.resize(calls.size());
    for (const std::vector<uint32_t>& component : find_components(calls).members) {
      std::string found;
      auto is_library = [&](uint32_t index) {
        const Function& function = program_.functions[index];
        return !function.span.is_users() && !function.is_constant() && !panics[index];
      };
      for (uint32_t index : component) {
        if (!is_library(index)) continue;
        if (!allocations_[index].empty()) found = allocations_[index][0].text;
        for (uint32_t callee : calls[index]) {
          if (found.empty()) found = library_allocations_[callee];
        }
      }
      for (uint32_t index : component) {
        if (is_library(index)) library_allocations_[index] = found;
      }
    }
  }

  std::string parameters_of(uint32_t index) const {
    const Function& function = program_.functions[index];
    if (function.is_constant()) return "  a constant: evaluated once, and never counted\n";
    std::string text;
    for (size_t i = 0; i < function.params.size() && !program_.is_way_in(FunctionId(index)); ++i) {
      const Param& param = function.params[i];
      const Variable& variable = function.vars[param.var.index];
      if (layouts_[variable.type].references() == 0) continue;
      text += fmt::format("  parameter {} : {} is {}", variable.name.empty() ? "_" : variable.name,
                          spell_type(program_.types, variable.type), param.borrowed ? "borrowed" : "owned");
      if (function.lender == i) text += ", and lends the result";
      if (index < reasons_.size() && !reasons_[index][i].text.empty()) {
        const rc::OwnershipReason& reason = reasons_[index][i];
        text += ": " + reason.text + (reason.span.is_users() ? " (" + reason.span.location() + ')' : "");
      }
      text += '\n';
    }
    return text;
  }

  std::string describe(const Function& function, const Definitions& definitions, const Instr& instr) const {
    if (instr.op == Op::Construct && instr.token.valid()) {
      const Instr* reset = definitions.of(instr.token);
      if (reset != nullptr && reset->op == Op::Reserve) return {};
      return fmt::format("reuses a cell for {}{}, and writes {} of {} fields",
                         constructor_name(program_.types, function.type_of(instr.result), instr.ctor),
                         reset != nullptr && reset->unique ? " always" : " if it is unique",
                         instr.args.size() - instr.unchanged.size(), instr.args.size());
    }
    if (instr.is(Prim::nat_of_u64) && may_fill_word(definitions, instr.args[0]))
      return "makes a big number if the word's top bit is set";
    if (instr.op == Op::Apply && definitions.of(instr.args[0], Op::Pap) == nullptr) {
      const size_t kinds = closures_.of(function.type_of(instr.args[0])).size();
      return kinds < 2 ? "" : fmt::format("calls a closure that may be any of {} functions", kinds);
    }
    if (effects_of(instr).has(kUpdates)) {
      const char* what = function.type_of(instr.args[0]) == kString ? "a string" : "an array";
      return fmt::format("updates {} in place {}", what,
                         instr.unique ? "always" : "if it is unique, and else copies it");
    }
    if (instr.op == Op::Call && program_[instr.callee].version == Version::Owning &&
        program_[instr.callee].span.is_users())
      return fmt::format("calls a copy of {} that frees what it walks", program_[instr.callee].lean_name);
    if (instr.op == Op::Call && program_[instr.callee].version == Version::Borrowing)
      return "hands what tasks share to a copy that borrows it, and reuses none of it";
    if (instr.op == Op::Call && !library_allocations_[instr.callee.index].empty()) {
      return fmt::format("calls {}, which {}", program_[instr.callee].lean_name,
                         library_allocations_[instr.callee.index]);
    }
    return {};
  }

  // What lies at the entry's own place is the prelude's code that starts `main`.
  void note(Span span, std::string text) {
    const SourceDefinition* definition = program_.source_map.find(span);
    if (definition == nullptr || text.empty() || start_together(span, program_[program_.entry].span)) return;
    sections_[definition].notes.insert({span, std::move(text)});
  }

  void note(const Function& function, Span span, std::string text) {
    note(span.is_users() ? span : function.span, std::move(text));
  }

  void survey(uint32_t index) {
    const Function& function = program_.functions[index];
    if (function.version != Version::Original) return;
    const SourceDefinition* own = program_.source_map.find(function.span);
    if (own != nullptr && own->name == function.lean_name && start_together(own->span, function.span))
      sections_[own].parameter_lists.insert(parameters_of(index));
    if (function.is_constant()) return;

    std::set<const Instr*> allocating;
    for (const Allocation& allocation : allocations_[index]) {
      note(function, allocation.instr->span, allocation.text);
      allocating.insert(allocation.instr);
    }
    const Definitions definitions(function);
    const std::vector<bool> loops = find_loops(function);
    for_each_block(function.body, [&](const Block& block) {
      bool extends = false;
      for (const Instr& instr : block.instrs) {
        if (!allocating.contains(&instr)) note(function, instr.span, describe(function, definitions, instr));
        extends |= instr.op == Op::Extend;
      }
      const Instr* call = tail_call(block);
      if (call != nullptr && groups_.of[call->callee.index] == groups_.of[index]) {
        const bool is_written = own != nullptr && own->name == function.lean_name;
        note(function, is_written ? call->span : function.span,
             is_written ? "a tail call became a loop" : "runs as a loop");
      }
      if (extends) {
        note(function, block.exit.span, "a call under a constructor became a loop");
      } else if (block.exit.kind == ExitKind::Join && loops[block.exit.join.index]) {
        note(function, block.exit.span, "runs as a loop");
      }
    });
  }

  const Program& program_;
  const rc::OwnershipReasons& reasons_;
  repr::Layouts layouts_;
  ClosureKinds closures_;
  Components groups_;
  std::vector<std::vector<Allocation>> allocations_;
  std::vector<std::string> library_allocations_;
  std::map<const SourceDefinition*, Section> sections_;
};

}  // namespace

std::string explain(const Program& program, const rc::OwnershipReasons& reasons, const Remarks& remarks) {
  return Explainer(program, reasons).run(remarks);
}

}  // namespace beans::report
