// The rules of the border, for lowering and for .lrc files alike.
#include "compiler/ir/border.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/ir/print.h"
#include "compiler/support/diagnostics.h"

namespace beans::ir {

bool is_c_name(std::string_view text) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto fits = [&](char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, fits);
}

bool passes_to_c(const TypeTable& types, TypeId type, bool is_export) {
  if (types.kind(type) != TypeKind::Array)
    return is_scalar(types.kind(type)) || (is_export && type == kString);
  const TypeId element = types[type].args[0];
  return is_export && is_scalar(types.kind(element)) && element != kUnit && element != kWorld;
}

Prim import_of(const std::string& symbol, const std::vector<TypeId>& params, TypeId result, bool can_fail) {
  static const TypeTable scalars;
  std::string signature;
  for (TypeId param : params) signature += (signature.empty() ? "" : ", ") + print_type(scalars, param);
  return add_import(symbol, fmt::format("({}) -> {}", signature, print_type(scalars, result)), can_fail);
}

void check_exports(const Program& program) {
  std::set<std::string_view> symbols;
  for (const auto& [symbol, id, can_fail] : program.exports) {
    const Function& function = program[id];
    const auto demand = [&, &symbol = symbol](bool holds, const char* rule) {
      if (!holds) throw CompileError(function.span, fmt::format("cannot export '{}': {}", symbol, rule));
    };
    const auto is_fit = [&](const Param& param) {
      return !param.borrowed && passes_to_c(program.types, function.type_of(param.var), true);
    };
    demand(is_c_name(symbol), "C allows only ASCII letters, digits and '_' in a name");
    demand(symbols.insert(symbol).second, "another function has that name");
    demand(!function.is_constant() && id != program.entry, "it is a constant, or the entry");
    demand(std::ranges::all_of(function.params, is_fit) && passes_to_c(program.types, function.result, true),
           "it must own and give only scalars, strings and arrays of numbers");
  }
}

}  // namespace beans::ir
