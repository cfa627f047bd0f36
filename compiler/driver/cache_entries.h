// The files of the cache, each named by a digest of all that decides its contents.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace beans::driver {

std::string digest(std::initializer_list<std::string_view> parts);

// The user's cache, which may be read-only or impossible to make. Empty for a user without a home.
std::string configured_cache_directory();
// Where new entries go. Created if need be.
std::string writable_cache_directory();

// Nothing if it is missing or damaged.
std::optional<std::string> read_entry(const std::string& directory, const std::string& name);
// Moves `file`, which is in a scratch directory of the cache, into it.
void add_entry(const std::string& file, const std::string& directory, const std::string& name);
// Those that have long been unused, and the scratch directories of runs that were killed.
void remove_stale_entries(const std::string& directory);

}  // namespace beans::driver
