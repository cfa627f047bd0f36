// The files that come with the command. They are found from its own path, so the whole can be moved.
#pragma once

#include <string>

namespace beans::driver {

std::string own_executable();
std::string prelude_directory();
std::string library_directory();  // of the modules that any program may import
std::string include_directory();
// The archive of a variant of the runtime, such as "beans_runtime_tsan".
std::string runtime_archive(const std::string& variant);

}  // namespace beans::driver
