// The table of every attribute and option of Lean 4.33.
#include "compiler/syntax/settings.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <string>

#include "compiler/support/diagnostics.h"

namespace beans::syntax {
namespace {

using enum Setting;

enum class Treatment : uint8_t {
  Honoured,     // an attribute by elab/modifiers.cpp or elab/attributes.cpp, an option through `field`
  Harmless,     // changes neither what a program prints nor its order of cost
  PreludeOnly,  // honoured there, and refused elsewhere
  Refused,
};
using enum Treatment;

struct Row {
  Setting kind;
  Treatment treatment;
  std::string_view names;  // separated by spaces; `*` stands for any text
  std::string_view reason = {};
  bool Options::*field = nullptr;
};

// The first row that has a name decides.
constexpr Row kSettings[] = {
    {Attribute, Honoured, "inline noinline macro_inline specialize never_extract"},
    {Attribute, Honoured, "csimp implemented_by init builtin_init"},
    {Attribute, Honoured, "class instance default_instance match_pattern elab_without_expected_type"},
    {Attribute, Honoured, "reducible semireducible irreducible"},
    {Attribute, Honoured, "extern export"},
    {Attribute, PreludeOnly, "builtin", "it belongs to the prelude"},
    {Attribute, Refused, "computed_field", "computed fields are outside the fragment"},
    {Attribute, Refused,
     "cpass macro term_elab command_elab doElem_elab doElem_control_info inductive_elab *_parser",
     "it runs code at compile time"},
    // Hints to Lean's optimiser.
    {Attribute, Harmless, "always_inline inline_if_reduce nospecialize weak_specialize unbox tagged_return"},
    // These help Lean to accept a program, and do not choose between meanings.
    {Attribute, Harmless,
     "coe coe_decl elab_as_elim expose no_expose implicit_reducible instance_reducible unification_hint "
     "univ_out_params gen_constructor_elims partial_fixpoint_monotone wf_preprocess"},
    // Proofs and tactics.
    {Attribute, Harmless,
     "simp seval simproc sevalproc simprocAttr sevalprocAttr congr ext refl symm defeq backward_defeq "
     "recursor "
     "norm_cast push_cast grind grind! grind? grind!? lia lia! lia? lia!? cases_eliminator "
     "induction_eliminator "
     "bitvec_to_nat bool_to_prop bv_normalize bv_normalize_proc int_toBitVec int_toBitVec_meta "
     "int_toBitVec_sym "
     "cbv_eval cbv_opaque cbv_simproc cbvSimprocAttr method_specs method_specs_simp spec spec_invariant_type "
     "frameproc mvcgen_simp sym_simp sym_simproc sym_dsimproc sym_discharger tactic tactic_alt tactic_name "
     "tactic_tag grind_tactic try_tactic try_suggestion library_suggestions no_fallback incremental "
     "Std.Internal.tree_tac"},
    // Messages, documentation and editors.
    {Attribute, Harmless,
     "deprecated deprecated_arg suggest_for inherit_doc pp_nodot pp_using_anonymous_constructor "
     "app_unexpander "
     "app_delab delab formatter parenthesizer category_parenthesizer combinator_formatter "
     "combinator_parenthesizer run_parser_attribute_hooks quot_precheck doc_block_md doc_code_block "
     "doc_code_block_suggestions doc_code_suggestions doc_command doc_directive doc_inline_md doc_role "
     "deferred_doc_check missing_docs_handler unused_variables_ignore_fn code_action_provider "
     "command_code_action hole_code_action server_rpc_method widget_module"},
    // These take effect only in a build of Lean itself.
    {Attribute, Harmless, "builtin_* *BuiltinAttr run_builtin_parser_attribute_hooks"},

    {Option, Honoured, "compiler.extract_closed", {}, &Options::extracts_closed},
    {Option, Honoured, "debugAssertions", {}, &Options::debug_assertions},
    {Option, Honoured, "hygiene", {}, &Options::hygiene},
    // Checks and thresholds of Lean's compiler, and the shape of the code that it derives.
    {Option, Harmless,
     "compiler.check compiler.checkMeta compiler.checkTypes compiler.ignoreBorrowAnnotation "
     "compiler.inLeanIR "
     "compiler.maxRecInline compiler.maxRecInlineIfReduce compiler.maxRecSpecialize compiler.postponeCompile "
     "compiler.relaxedMetaCheck compiler.reuse compiler.small compiler.traceUnnormalized "
     "interpreter.prefer_native cleanup.letToHave deriving.*.linear_construction_threshold"},
    // Which programs Lean accepts, and how long it tries.
    {Option, Harmless,
     "autoImplicit relaxedAutoImplicit autoLift allowUnsafeReducibility checkBinderAnnotations "
     "smartUnfolding "
     "genCtorIdx genInjectivity genSizeOf genSizeOfSpec inductive.autoPromoteIndices match.ignoreUnusedAlts "
     "quotPrecheck quotPrecheck.allowSectionVars structure.strictResolutionOrder deprecated.oldSectionVars "
     "experimental.module exponentiation.threshold maxHeartbeats maxRecDepth maxSynthPendingDepth "
     "maxUniverseOffset max_memory timeout synthInstance.checkSynthOrder synthInstance.maxHeartbeats "
     "synthInstance.maxSize warningAsError backward.* bootstrap.* internal.* Elab.async Elab.inServer"},
    // Proofs and tactics.
    {Option, Harmless,
     "autoTry.* cbv.* debug.* grind.* tactic.* mvcgen.warning sat.solver simp.rfl.checkTransparency simprocs "
     "sym.debug wf.preprocess"},
    // Messages, documentation and editors.
    {Option, Harmless,
     "linter.* pp.* trace.* warn.* warning.* doc.* eval.* format.* diagnostics diagnostics.* profiler "
     "profiler.threshold guard_msgs.diff match.maxCounterExamples maxErrors maxTraceChildren "
     "printMessageEndPos "
     "server.reportDelayMs showInferredTerminationBy showPartialSyntaxErrors showTacticDiff stderrAsMessages "
     "structureDiamondWarning verbose"},
};

bool has_name(std::string_view names, std::string_view name) {
  while (!names.empty()) {
    const std::string_view pattern = names.substr(0, names.find(' '));
    if (pattern == name || (pattern.find('*') != std::string_view::npos &&
                            fnmatch(std::string(pattern).c_str(), std::string(name).c_str(), 0) == 0)) {
      return true;
    }
    names.remove_prefix(std::min(pattern.size() + 1, names.size()));
  }
  return false;
}

const Row* find_row(Setting kind, std::string_view name) {
  const Row* row = std::ranges::find_if(kSettings, [&](const Row& candidate) {
    return candidate.kind == kind && has_name(candidate.names, name);
  });
  return row == std::end(kSettings) ? nullptr : row;
}

}  // namespace

void admit_setting(Setting kind, std::string_view name, Span span) {
  const Row* row = find_row(kind, name);
  const char* noun = kind == Attribute ? "attribute" : "option";
  if (row == nullptr) throw CompileError(span, fmt::format("unknown {} '{}'", noun, name));
  if (row->treatment == Refused || (row->treatment == PreludeOnly && span.is_users()))
    throw CompileError(span, fmt::format("the {} '{}' is not supported: {}", noun, name, row->reason));
}

bool Options::*honoured_option(std::string_view name) {
  const Row* row = find_row(Option, name);
  return row == nullptr ? nullptr : row->field;
}

}  // namespace beans::syntax
