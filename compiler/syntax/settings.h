// Lean's attributes and options, and what becomes of each here.
#pragma once

#include <cstdint>
#include <string_view>

#include "compiler/support/source.h"

namespace beans::syntax {

enum class Setting : uint8_t { Attribute, Option };

// Throws CompileError at `span` unless Lean has that setting, and it is honoured or cannot matter.
void admit_setting(Setting kind, std::string_view name, Span span);

// The options that are honoured. Each holds to the end of its section.
struct Options {
  bool extracts_closed = true;
  bool debug_assertions = false;
  bool hygiene = true;
};

// Where the option of that name is kept; null if its value cannot matter.
bool Options::*honoured_option(std::string_view name);

}  // namespace beans::syntax
