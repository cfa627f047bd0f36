// The compiler's stages, from a source file to text.
#include "compiler/driver/compilation.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <chrono>
#include <deque>
#include <fstream>
#include <future>
#include <memory>
#include <optional>

#include "compiler/bytecode/assemble.h"
#include "compiler/codegen/border.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/lean_export.h"
#include "compiler/elab/front_end.h"
#include "compiler/import/import.h"
#include "compiler/ir/check.h"
#include "compiler/ir/guards.h"
#include "compiler/ir/parse.h"
#include "compiler/ir/print.h"
#include "compiler/lir/catalogue.h"
#include "compiler/lir/print.h"
#include "compiler/lower/lower.h"
#include "compiler/support/budget.h"

namespace beans::driver {
namespace {

// The stages recurse over trees. Only the pages that they touch cost memory.
constexpr size_t kLargestStack = size_t{4} << 30;
constexpr size_t kSmallestStack = size_t{64} << 20;
// Of all stages together. It leaves room, below 2 GB, for what is touched between two looks.
constexpr size_t kMostMegabytes = 1700;
constexpr std::chrono::milliseconds kBetweenLooks{10};

// The passes do not say where they are, and their cost is mostly that of this function.
Span largest_function(const ir::Program& program) {
  auto size = [](const ir::Function& function) {
    return function.span.is_users() ? function.vars.size() : 0;
  };
  return std::ranges::max_element(program.functions, {}, size)->span;
}

class Compilation {
 public:
  Compilation(const Source& source, const BuildOptions& options, Output output, Links& links)
      : source_(source), options_(options), output_(output), links_(links) {
    // Counts must be those of the program that ships.
    options_.passes.is_for_debugger = output == Output::Parts && options.optimisation == 0 &&
                                      !options.stats && !options.check_heap &&
                                      options.sanitizer == Sanitizer::None;
    if (source.front.kind == Front::Lean) exported_ = export_with_lean(source);
  }

  Compiled run() {
    budget::renew({});
    try {
      std::optional<ir::Program> program = boost::iends_with(source_.path, ".lrc") ? read_ir() : read_lean();
      if (program) result_.text = finish(*program);
    } catch (const CompileError& error) {
      diagnostics_.report(error);
      if (!diagnostics_.failed()) throw;
    } catch (const budget::Exhausted& exhausted) {
      diagnostics_.report({exhausted.span, exhausted.message});
    } catch (const std::bad_alloc&) {
      diagnostics_.report({budget::place(), "the compiler ran out of memory here"});
    }
    if (diagnostics_.failed()) throw SourceErrors(diagnostics_.render() + advice_);
    return std::move(result_);
  }

 private:
  std::optional<ir::Program> read_ir() {
    budget::renew({&ir_file_.emplace(source_.path, source_.bytes)});
    ir::Program program = ir::parse(*ir_file_);
    named_files_ = program.named_files;
    if (options_.check_heap) ir::add_guards(program);
    if (program.stage == ir::Stage::Rc && (output_ == Output::Lowered || output_ == Output::Pure)) {
      throw Failure("'" + source_.path + "' holds λRC, which comes after that stage");
    }
    return program;
  }

  // These two give `main`, if there is one, and leave the root module last in `files_`.
  const core::Declaration* elaborate() {
    std::vector<std::string> roots = source_.front.module_roots;
    roots.push_back(library_directory());
    front_end_->set_module_roots(std::move(roots));
    front_end_->load_text(source_.path, source_.bytes);
    if (diagnostics_.failed()) {
      advice_ = "beans: note: if Lean accepts this program, --front=lean compiles it\n";
      return nullptr;
    }
    files_ = front_end_->sources();
    for (size_t i = 0; i + 1 < files_.size(); ++i)
      result_.imports.push_back({files_[i]->path(), files_[i]->text()});
    result_.absent_paths = front_end_->absent_paths();
    return front_end_->find("main");
  }

  const core::Declaration* read_export(const Exported& exported) {
    for (size_t i = 0; i < exported.module_count; ++i)
      files_.push_back(&modules_.emplace_back(exported.inputs[i].path, exported.inputs[i].bytes));
    result_.imports = exported.inputs;
    result_.absent_paths = exported.absent_paths;
    imported_.emplace(exported.json, files_, front_end_->prelude());
    return imported_->main_count() != 0 ? &imported_->main_at(0) : nullptr;
  }

  std::optional<ir::Program> read_lean() {
    front_end_ = std::make_unique<elab::FrontEnd>(prelude_directory(), diagnostics_);
    const core::Declaration* main = exported_ ? read_export(*exported_) : elaborate();
    const bool is_library = !options_.library.empty();
    if (diagnostics_.failed() || (main == nullptr && output_ == Output::Nothing && !is_library))
      return std::nullopt;
    if (main == nullptr && !is_library)
      throw CompileError({files_.back()}, "there is no 'main'; define 'def main : IO Unit'");
    budget::renew(is_library ? Span{files_.back()} : main->span);
    using enum lower::Border::Exports;
    const lower::Border border{is_library               ? All
                               : options_.links.empty() ? None
                                                        : ThoseThatFit,
                               [this](const std::string& symbol) { return links_.define(symbol); }};
    ir::Program program = lower::lower_program(is_library ? nullptr : main, front_end_->prelude(), border);
    if (diagnostics_.failed()) return std::nullopt;
    if (options_.passes.check) ir::check(program);
    pipeline::finish_lowering(program, options_.passes);
    return program;
  }

  // The linker would say the same, but not where.
  void check_import(const ir::Program& program, const ir::Instr& call) {
    const std::string symbol(ir::primitive(call.primitive).name);
    if (output_ == Output::Bytecode)
      throw CompileError(
          call.span,
          fmt::format("the interpreter cannot call the C function '{}'; compile the program", symbol));
    if (std::ranges::count(program.exports, symbol, &ir::Export::symbol) == 0 && !links_.define(symbol)) {
      throw CompileError(
          call.span,
          fmt::format("nothing defines the @[extern] symbol '{}'; name its file or library with --link",
                      symbol));
    }
  }

  // An export with the name of a function of the C library would take its place, for the runtime too.
  void check_name_is_free(const ir::Program& program, const ir::Export& exported) const {
    const std::string& name = exported.symbol;
    if (codegen::is_keyword(name) || name == c_name_of_library(options_.library) + "_free" ||
        dlsym(RTLD_DEFAULT, name.c_str()) != nullptr)
      throw CompileError(
          program[exported.function].span,
          fmt::format("cannot export '{}': that name already has a meaning in C or C++", name));
  }

  std::string finish(ir::Program& program) {
    for (const ir::Export& exported : program.exports) check_name_is_free(program, exported);
    if (!options_.library.empty() && program.exports.empty())
      throw Failure(fmt::format("'{}' exports nothing; mark a definition with @[export NAME]", source_.path));
    auto is_in_place = [](const ir::Function& function) { return function.in_place; };
    budget::move_to(largest_function(program));
    if (output_ == Output::Lowered) return ir::print(program, options_.prints_positions);
    program.source_map = ir::SourceMap(program);
    if (output_ == Output::Explanation) return pipeline::explain(program, options_.passes);
    // Only that promise can turn out false in the passes.
    if (output_ == Output::Nothing && !options_.passes.check &&
        std::none_of(program.functions.begin(), program.functions.end(), is_in_place)) {
      return {};
    }
    pipeline::run_passes(program, output_ == Output::Pure ? ir::Stage::Pure : ir::Stage::Rc, options_.passes);
    if (output_ == Output::Nothing) return {};
    if (output_ == Output::Pure || output_ == Output::Rc)
      return ir::print(program, options_.prints_positions);
    for (const ir::Function& function : program.functions) {
      ir::for_each_instr(function.body, [&](const ir::Instr& instr) {
        if (instr.is_import() && (output_ == Output::Parts || output_ == Output::Bytecode))
          check_import(program, instr);
      });
    }
    ir::name_copies_after_their_users(program);
    lir::Program low = pipeline::to_low_level(program, options_.passes,
                                              {.sites = options_.stats || options_.check_heap,
                                               .places_accesses = output_ == Output::Bytecode,
                                               .count_borrows = options_.check_heap});
    if (output_ == Output::Bytecode) {
      return bytecode::assemble(low, {.stats = options_.stats,
                                      .check_heap = options_.check_heap,
                                      .all_atomic = options_.counting == Counting::Atomic,
                                      .all_shared = options_.counting == Counting::Shared});
    }
    if (options_.uses_mpi) low.catalogue = lir::make_catalogue(program, low);
    const std::string library = c_name_of_library(options_.library);
    if (output_ != Output::Parts)
      return output_ == Output::Low ? lir::print(low) : codegen::generate_cpp(low, library);
    // UndefinedBehaviorSanitizer keeps lines in its own data.
    result_.sources = codegen::generate_parts(low, options_.sanitizer != Sanitizer::Address, library);
    for (const ir::Export& exported : program.exports) result_.exports.push_back(exported.symbol);
    return library.empty() ? "" : codegen::write_header(low, library);
  }

  const Source& source_;
  BuildOptions options_;
  Output output_;
  Links& links_;
  Diagnostics diagnostics_;
  std::string advice_;  // follows the errors
  std::optional<SourceFile> ir_file_;
  std::vector<std::shared_ptr<const SourceFile>> named_files_;  // errors outlive the program
  std::unique_ptr<elab::FrontEnd> front_end_;
  std::optional<Exported> exported_;
  std::deque<SourceFile> modules_;  // of the export
  std::optional<import::Program> imported_;
  std::vector<const SourceFile*> files_;
  Compiled result_;
};

using Stages = std::packaged_task<Compiled()>;

size_t resident_megabytes() {
  size_t mapped_pages = 0;
  size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE) >> 20;
}

// Returns when the result is there. The stages cannot be stopped from outside, so if they take too much
// memory the process ends; it has nothing to clean up while they run.
void watch_memory(const std::future<Compiled>& result, const std::function<void()>& meanwhile) {
  while (result.wait_for(kBetweenLooks) != std::future_status::ready) {
    meanwhile();
    if (resident_megabytes() <= kMostMegabytes) continue;
    Diagnostics diagnostics;
    diagnostics.report(
        {budget::place(), fmt::format("compiling this takes more than the limit of {} MB of memory; "
                                      "a term or a type here is too large",
                                      kMostMegabytes)});
    fmt::print(stderr, "{}", diagnostics.render());
    _exit(1);
  }
}

std::optional<pthread_t> start_with_stack(Stages& job, size_t bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  auto start = [](void* pending) -> void* {
    (*static_cast<Stages*>(pending))();
    return nullptr;
  };
  pthread_t thread{};
  bool started = pthread_create(&thread, &attributes, start, &job) == 0;
  pthread_attr_destroy(&attributes);
  return started ? std::optional(thread) : std::nullopt;
}

}  // namespace

Compiled compile(const Source& source, const BuildOptions& options, Output output) {
  Links links(source, options);
  return compile(source, options, output, links, [] {});
}

Compiled compile(const Source& source, const BuildOptions& options, Output output, Links& links,
                 const std::function<void()>& meanwhile) {
  if (source.front.kind == Front::Cpp) throw refusal_of_cpp(source.path);
  // It outlives the job, since the watch may name a place in its files.
  Compilation compilation(source, options, output, links);
  Stages job([&] { return compilation.run(); });
  std::future<Compiled> result = job.get_future();
  for (size_t bytes = kLargestStack; bytes >= kSmallestStack; bytes /= 4) {
    std::optional<pthread_t> thread = start_with_stack(job, bytes);
    if (!thread) continue;
    watch_memory(result, meanwhile);
    pthread_join(*thread, nullptr);
    return result.get();
  }
  throw Failure("there is not enough memory for the compiler's stack");
}

}  // namespace beans::driver
