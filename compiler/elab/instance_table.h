// The instances of each class, in the order in which search tries them.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/core/declaration.h"
#include "compiler/elab/prelude_index.h"

namespace beans::elab {

// The outermost shape of a type, for ruling an instance out without unifying. Null fits anything.
using TypeKey = const void*;
std::vector<TypeKey> keys_of(const core::Term* class_application);

// Unfolds abbreviations and `let` variables, but no instance.
const core::Term* unfold_abbreviations(const core::Term* type);
// The same, and the user's other definitions too: only those can hide implicit parameters.
const core::Term* expose_binders(const core::Term* type);

// The class that `type` applies, under any binders; else null.
const core::Declaration* class_of(const core::Term* type);

inline constexpr int kDefaultPriority = 1000;

struct Instance {
  const core::Declaration* declaration = nullptr;
  int priority = kDefaultPriority;
  std::optional<int> default_priority;  // @[default_instance]
  // Later instances are tried first. The prelude's are numbered before any is elaborated.
  uint32_t order = 0;
  bool in_prelude = false;
  const SourceFile* file = nullptr;  // which has made it an instance
  bool is_private = false;           // to that `module`
  bool is_parent_projection = false;
  bool expired = false;   // a local instance after its section
  bool erased = false;    // the program's searches pass it over, though it may serve as a default
  std::string scoped_to;  // the namespace that must be open
  std::vector<TypeKey> keys;
};

class InstanceTable {
 public:
  uint32_t next_order() { return ++order_; }
  // Throws if the declaration's type is no class.
  Instance* add(Instance instance);
  // `declare` elaborates a command of the prelude, unless that has begun.
  void use_prelude(const PreludeIndex& index, std::function<void(PreludeIndex::CommandNumber)> declare);
  // The instances of the class. Given `first`, it may leave out those whose first argument has another key.
  std::vector<const Instance*> of(const core::Declaration* type_class, TypeKey first = nullptr);
  // It may leave out those that are no defaults.
  std::vector<const Instance*> defaults_of(const core::Declaration* type_class);
  std::vector<Instance*> made_of(const core::Declaration* declaration);
  // Elaborates the headers of all the prelude's instances.
  void declare_all();

 private:
  // Elaborates the prelude's instances that are `wanted`. `selection` stands for that predicate.
  template <class Wanted>
  std::vector<const Instance*> select(const core::Declaration* type_class, const void* selection,
                                      Wanted wanted);

  std::deque<Instance> instances_;
  std::unordered_map<const core::Declaration*, std::vector<const Instance*>> by_class_;
  const PreludeIndex* index_ = nullptr;
  std::function<void(PreludeIndex::CommandNumber)> declare_;
  // By class of the index and selection: how many of its instances have been looked at.
  std::map<std::pair<const std::string*, const void*>, size_t> begun_;
  uint32_t order_ = 1U << 20U;  // the prelude's instances go by the numbers of their commands
};

}  // namespace beans::elab
