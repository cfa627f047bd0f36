// Closures. One is an ordinary cell: a tagged pointer to a table of entries, then its captures.
//
// Entry n of the table takes the closure and n arguments, unboxed, and does whatever that number
// calls for: it builds a larger closure, calls the function, or calls it and applies the result. The
// whole program is known, so only the entries that some application can reach are written, a call
// tests no arity, and where a type has only one kind of closure the call is direct.
#pragma once

#include <map>

#include "compiler/codegen/statements.h"
#include "compiler/ir/analysis/closure_kinds.h"
#include "compiler/ir/primitives.h"

namespace beans::codegen {

class Closures {
 public:
  // Writes the tables for every kind of closure that these functions can build.
  Closures(Module& module, const std::vector<ir::FunctionId>& functions);

  Value build(Statements& out, ir::FunctionId function, const std::vector<Value>& captures) const;
  // An expression that applies a closure of `type`; `origin` is the Pap that built it, if known.
  std::string apply(ir::TypeId type, const std::string& closure, const std::vector<Value>& args,
                    const ir::Instr* origin = nullptr) const;
  // The function through which the runtime applies a closure, for a primitive's parameter of this shape.
  std::string adapter(ir::TypeId type, const ir::TypePattern& shape, const ir::Instr* origin);
  // The ForkKind through which the runtime makes a closure for a fork of `callee`. In forks.cpp.
  std::string fork_kind(ir::FunctionId callee, const std::string& site);

  // Prototypes and tables.
  std::string declarations() const { return declarations_.text(); }
  std::string definitions() const { return definitions_.text(); }

 private:
  using Kind = ir::ClosureKind;

  std::string name_of(Kind kind) const;
  repr::Record record_of(Kind kind) const;
  void write_entry(ir::TypeId type, Kind kind, size_t count);
  void write_call(Statements& out, Kind kind, const std::vector<Value>& given);

  Module& module_;
  const ir::ClosureKinds kinds_;
  std::map<std::string, std::string> adapters_;
  std::map<std::pair<ir::FunctionId, std::string>, std::string> fork_kinds_;
  Code declarations_;
  Code definitions_;
};

}  // namespace beans::codegen
