// A string as the operating system takes it.
#pragma once

#include <string>

#include "runtime/values/strings.h"

namespace beans {

// The prelude refuses a path that holds a NUL before it gets here.
inline std::string native_path(Word path) { return std::string(view_of(path)); }

}  // namespace beans
