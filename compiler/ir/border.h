// What passes between a program and C.
#pragma once

#include "compiler/ir/ir.h"

namespace beans::ir {

// A word that C can have as a name.
bool is_c_name(std::string_view text);

// What an import takes and gives: scalars. An export also takes and gives strings and arrays of numbers.
bool passes_to_c(const TypeTable& types, TypeId type, bool is_export);

// The primitive that calls this C function, or reads this C variable if there is no parameter.
Prim import_of(const std::string& symbol, const std::vector<TypeId>& params, TypeId result, bool can_fail);

// Throws CompileError.
void check_exports(const Program& program);

}  // namespace beans::ir
