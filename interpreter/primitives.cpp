// An instruction for each row of the table of primitives.
#include <string_view>

#include "interpreter/arrays.h"

namespace beans::interpreter {
namespace {

// One function for each name that has several in <beans/abi>, or a parameter that is no operand.
Word debug_report(Word message, Word value) { return beans::debug_report(message, value); }
Word debug_panic(Word message, Word value) { return beans::debug_panic(message, value); }
Word debug_bad_index(Word index, Word size, Word value) { return beans::debug_bad_index(index, size, value); }
Word debug_report_if_shared(Word label, Word value) { return beans::debug_report_if_shared(label, value); }
void fatal(Word message) { beans::fatal(message); }
void world_new() {}

// The compiler goes by the signature, and the interpreter by the function.
template <class Result, class... Parameters>
constexpr bool results_agree(Result (* /*type*/)(Parameters...), std::string_view name,
                             std::string_view signature) {
  return std::is_same_v<Result, bool> == signature.ends_with("-> bool") &&
         std::is_void_v<Result> ==
             (signature.ends_with("-> unit") || signature.ends_with("-> world") || name == "fatal");
}

#define BEANS_ONLY_FUNCTIONS
#define BEANS_PRIMITIVE(name, signature, ...) \
  static_assert(results_agree(decltype (&name)(), #name, signature));
#include "compiler/ir/primitives.def"
#undef BEANS_PRIMITIVE

template <auto Function>
const Code* outlined_step(const Code* operands, Frame frame) {
  return step<Function>(operands, frame);
}

}  // namespace

const Step kPrimitives[] = {
#define BEANS_PRIMITIVE(name, ...) outlined_step<name>,
#include "compiler/ir/primitives.def"
#undef BEANS_PRIMITIVE
};

}  // namespace beans::interpreter
