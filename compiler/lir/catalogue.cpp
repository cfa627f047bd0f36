// Code is judged by all that it names: the functions that it calls, the closures that it makes and the
// constants that it reads. A call of an unknown closure adds nothing. That closure was either made by such
// code, or is part of the task's value, where the runtime meets its table and looks that up.
#include "compiler/lir/catalogue.h"

#include <algorithm>
#include <set>

#include "compiler/ir/analysis/resources.h"
#include "compiler/lir/flow.h"

namespace beans::lir {
namespace {

using Marks = std::vector<bool>;  // by node of find_mentions

class Cataloguer {
 public:
  Cataloguer(const ir::Program& source, const Program& program)
      : source_(source), program_(program), needed_(program), mentions_(find_mentions(program)) {}

  std::vector<Listing> run() {
    list_data();
    const Marks acts = functions_that_act();
    const std::vector<uint32_t> stateful = find_stateful_constants(acts);
    // Their values travel, so their code does not matter.
    for (const uint32_t number : stateful) mentions_[node_of(listings_[number])].clear();
    for (const uint32_t number : stateful) {
      Marks is_constant(mentions_.size());
      is_constant[node_of(listings_[number])] = true;
      for_each_listing(ir::reaching(mentions_, is_constant),
                       [&](Listing& reader) { reader.constants.push_back(number); });
    }
    for_each_listing(find_range_writers(), [](Listing& listing) { listing.tie = Tie::Range; });
    for_each_listing(ir::reaching(mentions_, acts), [](Listing& listing) { listing.tie = Tie::Effects; });
    return listings_;
  }

 private:
  void list_data() {
    std::set<FunctionId> code;
    for (DatumId id : needed_.data) {
      const Datum& datum = program_.data[id.index];
      switch (datum.kind) {
        case Datum::Kind::String:
        case Datum::Kind::Cell:
        case Datum::Kind::Array: listings_.push_back({Listed::Value, id.index}); break;
        case Datum::Kind::Table: listings_.push_back({Listed::Table, id.index}); break;
        case Datum::Kind::Site: listings_.push_back({Listed::Site, id.index}); break;
        case Datum::Kind::Lazy: listings_.push_back({Listed::Constant, id.index}); break;
        case Datum::Kind::Code: code.insert(datum.functions[0]); break;
        case Datum::Kind::ForkKind: code.insert(datum.functions[1]); break;
        case Datum::Kind::Digits: break;
      }
    }
    for (FunctionId id : code) listings_.push_back({Listed::Code, id.index});
  }

  uint32_t node_of(const Listing& listing) const {
    return listing.index + (listing.kind == Listed::Code ? 0 : program_.functions.size());
  }

  template <class Visit>
  void for_each_listing(const Marks& marks, Visit visit) {
    for (Listing& listing : listings_) {
      if (marks[node_of(listing)]) visit(listing);
    }
  }

  template <class Test>
  Marks functions_with(Test test) const {
    Marks marks(mentions_.size());
    for (FunctionId id : needed_.functions) {
      for_each_instr(program_[id], [&](const Instr& instr) {
        if (instr.op == Op::Primitive && test(instr.primitive)) marks[id.index] = true;
      });
    }
    return marks;
  }

  Marks functions_that_call(ir::Prim wanted) const {
    return functions_with([&](ir::Prim called) { return called == wanted; });
  }

  // A pure C function may read what one with effects has set up, or call back.
  Marks functions_that_act() const {
    const Marks act_in_c = functions_with([](ir::Prim called) {
      return ir::primitive(called).is_import && ir::primitive(called).has(ir::kActs);
    });
    const bool c_has_state = !program_.exports.empty() || std::ranges::count(act_in_c, true) != 0;
    return functions_with([&](ir::Prim called) {
      const ir::Primitive& row = ir::primitive(called);
      return row.is_import ? c_has_state : row.has(ir::kActs) && !row.has(ir::kActsWithin);
    });
  }

  // Those that must not be computed twice: they have effects of their own, or make a reference and may keep
  // it.
  std::vector<uint32_t> find_stateful_constants(const Marks& acts) const {
    Marks is_constant(mentions_.size());
    for (const Listing& listing : listings_) is_constant[node_of(listing)] = listing.kind == Listed::Constant;
    ir::Graph own_code = mentions_;
    for (std::vector<uint32_t>& named : own_code)
      std::erase_if(named, [&](uint32_t node) { return is_constant[node]; });
    const Marks has_effects = ir::reaching(own_code, acts);
    const Marks makes_reference = ir::reaching(own_code, functions_that_call(ir::Prim::ref_new));
    const std::vector<bool> is_holder = ir::find_reference_holders(source_);
    const auto gives_holder = [&](uint32_t function) {
      return function < source_.functions.size() && is_holder[source_.functions[function].result.index];
    };
    std::vector<uint32_t> stateful;
    for (uint32_t number = 0; number < listings_.size(); ++number) {
      const uint32_t node = node_of(listings_[number]);
      if (!is_constant[node]) continue;
      // The datum names one function, which calls the constant's own.
      const std::vector<uint32_t>& called = mentions_[mentions_[node][0]];
      if (has_effects[node] || (makes_reference[node] && std::ranges::any_of(called, gives_holder)))
        stateful.push_back(number);
    }
    return stateful;
  }

  // The recursion that splits a range has the array's address in its closures. The function that takes the
  // address waits for all of that, so its callers are free to go.
  Marks find_range_writers() const {
    Marks splits = functions_that_call(ir::Prim::range_should_split);
    const Marks takes_address = functions_that_call(ir::Prim::range_address);
    ir::Graph within = mentions_;
    for (FunctionId id : needed_.functions) {
      if (!takes_address[id.index] || (splits[id.index] && program_[id].recurs)) continue;
      splits[id.index] = false;
      within[id.index].clear();
    }
    return ir::reaching(within, splits);
  }

  const ir::Program& source_;
  const Program& program_;
  const Needed needed_;
  ir::Graph mentions_;
  std::vector<Listing> listings_;
};

}  // namespace

std::vector<Listing> make_catalogue(const ir::Program& source, const Program& program) {
  return Cataloguer(source, program).run();
}

}  // namespace beans::lir
