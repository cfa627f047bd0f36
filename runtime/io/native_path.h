// Strings on their way to and from the operating system.
#pragma once

#include <string>

#include "runtime/values/strings.h"

namespace beans {

// The prelude refuses a path that holds a NUL before it gets here.
inline std::string native_path(Word path) { return std::string(view_of(path)); }

// The replies that <beans/abi/io.h> describes.
inline Word reply(std::string_view text) { return make_string(std::string(1, '\0').append(text)); }
inline Word failed_reply(int error) { return string_push(make_ascii_string(""), error); }

}  // namespace beans
