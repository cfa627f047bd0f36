// What a closure may call, as far as its type tells.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "compiler/ir/ir.h"

namespace beans::ir {

// A function with its first arguments.
struct ClosureKind {
  FunctionId function;
  size_t captured = 0;
  auto operator<=>(const ClosureKind&) const = default;  // NOLINT(modernize-use-nullptr): misfires
};

// The kinds that a program can build: by a Pap, or by applying a closure to too few arguments.
class ClosureKinds {
 public:
  explicit ClosureKinds(const Program& program);
  // As if the program had only these functions.
  ClosureKinds(const Program& program, const std::vector<FunctionId>& functions);

  const std::map<TypeId, std::set<ClosureKind>>& by_type() const { return kinds_; }
  const std::set<ClosureKind>& of(TypeId type) const;
  // With how many arguments the program, or a primitive, applies closures of this type.
  const std::set<size_t>& argument_counts(TypeId type) const;

  // The functions that an application to `count` arguments may enter: also those of a closure that is
  // returned, if arguments are left for it.
  std::set<FunctionId> callees(TypeId type, size_t count) const;
  std::set<FunctionId> callees(ClosureKind kind, size_t count) const;

 private:
  void survey(const Function& function);
  void add_kind(TypeId type, ClosureKind kind);
  void add_application(TypeId type, size_t count);
  void follow(TypeId type, ClosureKind kind, size_t count);

  const Program& program_;
  std::map<TypeId, std::set<ClosureKind>> kinds_;
  std::map<TypeId, std::set<size_t>> counts_;
};

}  // namespace beans::ir
