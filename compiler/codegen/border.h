// The C++ on either side of a call between the program and C, over <beans/abi/border.h>.
#pragma once

#include <set>

#include "compiler/codegen/names.h"
#include "compiler/codegen/text.h"

namespace beans::codegen {

// Of C or C++, so no header can declare it.
bool is_keyword(const std::string& name);

std::string declare_imports(const std::set<ir::Prim>& imports);
std::string call_of_import(ir::Prim import, const Expressions& slots);

// `library` is the C name of a library, or empty in an executable.
std::string write_exports(const Names& names, const std::string& library);
std::string write_header(const lir::Program& program, const std::string& library);

}  // namespace beans::codegen
