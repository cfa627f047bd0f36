// What an opaque object tells the heap about itself.
#pragma once

#include <array>

#include "runtime/heap/layout.h"

namespace beans {

struct OpaqueKind {
  using References = std::array<Word, 2>;  // each may be a hole

  // What it holds. Only while no other thread can change that.
  References (*references)(Word object);
  // Its last reference has died. It sees to its own memory, and the caller takes over what it gives.
  References (*release)(Word object);
  // It has just been made MT. Says whether `launch` must follow, once all that it reaches is MT too.
  bool (*share)(Word object);
  void (*launch)(Word object);
  // For an ST one: whether what it holds is final, so that it can be made persistent.
  bool (*is_settled)(Word object);
};

namespace detail {

inline bool is_opaque(const Object* object) { return object->tag == kTaskTag || object->tag == kPromiseTag; }
inline const OpaqueKind& kind_of(Word object) { return *static_cast<Opaque*>(object)->kind; }

// As for_each_child, for any object.
template <class Visit>
BEANS_INLINE void for_each_reference(Word object, Visit visit) {
  if (BEANS_LIKELY(!is_opaque(object))) return for_each_child(object, visit);
  for (Word child : kind_of(object).references(object)) {
    if (!is_small(child)) visit(child);
  }
}

}  // namespace detail
}  // namespace beans
