// Panics and traces, on standard error.
#include "runtime/io/panics.h"

#include <beans/abi/io.h>
#include <beans/abi/nat.h>

#include <cstdlib>
#include <string>

#include "runtime/base/exit.h"
#include "runtime/heap/reports.h"
#include "runtime/heap/thread.h"
#include "runtime/values/strings.h"

namespace beans::detail {
namespace {

void report(std::string_view text, bool is_panic) {
  (divert_report != nullptr ? divert_report : write_report)(text, is_panic);
}

void panic_with(const std::string& text) { report(text, true); }

std::string decimal_of(Word nat) {
  Word digits = nat_to_string(nat);
  std::string text(view_of(digits));
  dec_object(digits);
  return text;
}

}  // namespace

void write_report(std::string_view text, bool is_panic) {
  Word line = make_string(text);
  handle_write_text(handle_standard(2), line, true);
  dec_object(line);
  // As in Lean, any value counts, even an empty one.
  if (!is_panic || std::getenv("LEAN_ABORT_ON_PANIC") == nullptr) return;
  claim_exit();
  flush_everything();
  write_error({"beans: aborted at a panic, since LEAN_ABORT_ON_PANIC is set\n"});
  std::abort();
}

void report_line(Word message) noexcept { report(view_of(message), false); }

void report_panic(Word message) noexcept {
  const Site* site = this_thread().site;
  const std::string text(view_of(message));
  // `panic!` and `assert!` name their own line, as in Lean.
  const bool has_place =
      site == nullptr || text.find(':' + std::to_string(site->line) + ':') != std::string::npos;
  panic_with(has_place ? text : text + "\n  at " + describe_with_function(site));
}

void report_bad_index(Word index, Word size) noexcept {
  const Site* site = this_thread().site;
  panic_with("PANIC: index out of bounds: index " + decimal_of(index) + ", size " + decimal_of(size) +
             (site != nullptr ? ", at " + describe_with_function(site) : ""));
}

void report_if_shared(Word label, Word value) noexcept {
  // As in Lean, all that is not ST counts as shared.
  if (!is_small(value) && !is_only_reference(value))
    report("shared RC " + std::string(view_of(label)), false);
}

void fail(Word message) noexcept { fatal(std::string(view_of(message)).c_str()); }

}  // namespace beans::detail
