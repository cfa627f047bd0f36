// A C name reaches C++ only as an assembler label, so it cannot clash with a keyword or with the runtime.
#include "compiler/codegen/border.h"

#include "compiler/ir/border.h"

namespace beans::codegen {

using namespace lir;

namespace {

std::string c_type_of(const ir::TypePattern& scalar) {
  if (scalar.name == "unit") return "void";
  if (scalar.name[0] == 'f') return scalar.name == "f32" ? "float" : "double";
  return scalar.name == "bool" ? "uint8_t" : "uint" + scalar.name.substr(1) + "_t";
}

std::string name_of_import(ir::Prim import) {
  const ir::Primitive& row = ir::primitive(import);
  return fmt::format("c_{}_{:x}", row.name,
                     stable_hash(fmt::format("{}{}", row.signature, row.can_fail)) & 0xFFFFFFU);
}

bool is_buffer(const Passage& passage) { return passage.kind >= Passage::Kind::String; }

// Of the scalar, or of an element.
std::string c_type_of(const Passage& passage) {
  if (passage.kind == Passage::Kind::Nothing) return "void";
  return passage.kind == Passage::Kind::String ? "char" : std::string(cpp_type(passage.slot));
}

// Parameters are named p0, p1 and so on; a header has their Lean names in comments, where no macro reaches.
std::string prototype(const Export& exported, const std::string& name, bool is_for_header) {
  Expressions params;
  const auto add = [&](const std::string& type, const std::string& own, const std::string& shown) {
    params.push_back(!is_for_header  ? type + ' ' + own
                     : shown.empty() ? type
                                     : fmt::format("{} /* {} */", type, shown));
  };
  for (size_t i = 0; i < exported.params.size(); ++i) {
    const Passage& param = exported.params[i];
    const std::string shown = ir::is_c_name(param.name) ? param.name : "";
    add(is_buffer(param) ? "const " + c_type_of(param) + '*' : c_type_of(param), fmt::format("p{}", i),
        shown);
    if (is_buffer(param))
      add("size_t", fmt::format("n{}", i), shown.empty() ? "its size" : "size of " + shown);
  }
  const std::string result = c_type_of(exported.result) + (is_buffer(exported.result) ? "*" : "");
  if (exported.can_fail && exported.result.kind != Passage::Kind::Nothing)
    add(result + '*', "given", "result");
  if (is_buffer(exported.result)) add("size_t*", "size", "size of the result");
  return fmt::format("{} {}({})", exported.can_fail ? "char*" : result, name,
                     params.empty() ? "void" : join(params));
}

std::string argument_from_c(const Passage& param, size_t position) {
  if (param.kind == Passage::Kind::Scalar)
    return fmt::format("p{}{}", position, param.is_bool ? " != 0" : "");
  return fmt::format("{0}_from_c(p{1}, n{1})",
                     param.kind == Passage::Kind::String ? "string"
                     : param.is_bool                     ? "bools"
                                                         : "array",
                     position);
}

std::string declare_inner(const Names& names, FunctionId id, const std::string& name) {
  const Function& function = names.program[id];
  Expressions types;
  for (Slot slot : function.parameter_slots()) types.emplace_back(cpp_type(slot));
  return fmt::format("[[gnu::visibility(\"hidden\")]] {} {}({}) asm({});\n",
                     function.result.empty() ? "void" : cpp_type(function.result[0]), name, join(types),
                     quote(names.symbol(id)));
}

std::string write_export(const Names& names, const Export& exported) {
  const std::string inner = "inner_" + exported.symbol;
  const std::string outer = prototype(exported, "export_" + exported.symbol, false);
  Expressions args;
  for (const Passage& param : exported.params) args.push_back(argument_from_c(param, args.size()));
  std::string call = fmt::format("{}({})", inner, join(args));
  if (exported.result.kind == Passage::Kind::String) call = fmt::format("string_to_c({}, size)", call);
  if (exported.result.kind == Passage::Kind::Array)
    call = fmt::format("array_to_c<{}>({}, size)", c_type_of(exported.result), call);
  const bool gives_through_pointer = exported.can_fail && exported.result.kind != Passage::Kind::Nothing;
  return fmt::format(
      "{0}extern \"C\" {1} asm({2});\n{1} {{ return call_{3}export(library, {4}[&] {{ return {5}; }}); }}\n",
      declare_inner(names, exported.function, inner), outer, quote(exported.symbol),
      exported.can_fail ? "failing_" : "", gives_through_pointer ? "given, " : "", call);
}

}  // namespace

bool is_keyword(const std::string& name) {
  constexpr std::string_view kKeywords =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t"
      " char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
      " constinit continue decltype default delete do double dynamic_cast else enum explicit export extern"
      " false float for friend goto if inline int long main mutable namespace new noexcept not not_eq"
      " nullptr operator or or_eq private protected public register reinterpret_cast requires restrict"
      " return short signed sizeof static static_assert static_cast struct switch template this"
      " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void"
      " volatile wchar_t while xor xor_eq _Bool ";
  return kKeywords.find(' ' + name + ' ') != std::string_view::npos;
}

std::string declare_imports(const std::set<ir::Prim>& imports) {
  std::string text = imports.empty() ? "" : "#include <beans/abi/border.h>\n";
  for (ir::Prim import : imports) {
    const ir::Primitive& row = ir::primitive(import);
    Expressions params;
    for (const ir::TypePattern& param : row.params) {
      if (param.name != "world") params.push_back(param.name == "unit" ? "Word" : c_type_of(param));
    }
    const bool is_void_variable = row.params.empty() && row.result.name == "unit";
    text += fmt::format(
        "extern \"C\" {} {}{} asm({});\n", row.can_fail || is_void_variable ? "void*" : c_type_of(row.result),
        name_of_import(import), row.params.empty() ? "" : '(' + join(params) + ") noexcept", quote(row.name));
  }
  return text;
}

std::string call_of_import(ir::Prim import, const Expressions& slots) {
  const ir::Primitive& row = ir::primitive(import);
  auto next = slots.begin();
  Expressions args;
  for (const ir::TypePattern& param : row.params) {
    if (param.name != "world") args.push_back(param.name == "unit" ? "BEANS_SMALL(0)" : *next++);
  }
  std::string call = name_of_import(import);
  if (row.has(ir::kActs)) call = "call_that_may_block<" + call + '>';
  if (!row.params.empty()) call += '(' + join(args) + ')';
  if (row.can_fail) call = fmt::format("open_outcome<{}>({})", c_type_of(row.result), call);
  return row.result.name == "bool" ? call + " != 0" : call;
}

std::string write_exports(const Names& names, const std::string& library) {
  std::string text = "#include <beans/abi/border.h>\n";
  if (library.empty()) {
    text += "static Library library{.has_started = true};\n";
  } else {
    text += declare_inner(names, names.program.entry, "library_entry");
    text += fmt::format(R"(static Library library{{library_entry, compiled_observation, {0}}};
extern "C" void free_for_host(void* memory) asm("{1}_free");
void free_for_host(void* memory) {{ __builtin_free(memory); }}
)",
                        names.program.keeps_tasks_apart, library);
  }
  for (const Export& exported : names.program.exports) text += write_export(names, exported);
  return text;
}

std::string write_header(const Program& program, const std::string& library) {
  std::string functions;
  for (const Export& exported : program.exports) {
    functions += fmt::format("{};{}\n", prototype(exported, exported.symbol, true),
                             exported.can_fail ? " /* returns the error */" : "");
  }
  return fmt::format(R"(/* Generated by beans. Any thread may call these functions, at any time.
 *
 * A string or an array passes as a pointer and its size, in bytes of UTF-8 or in elements.
 * Arguments stay yours: they are copied before the work starts, and may be NULL if their size is 0.
 * A result that is a pointer is yours: give it to {0}_free. A string also ends in a zero byte.
 * A function that returns the error gives NULL if it succeeds, and only then stores its result.
 * Else it gives the message, which is yours to free in the same way.
 * A pointer for a result or its size may be NULL if you do not want that.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

{1}
void {0}_free(void*);

#ifdef __cplusplus
}}
#endif
)",
                     library, functions);
}

}  // namespace beans::codegen
