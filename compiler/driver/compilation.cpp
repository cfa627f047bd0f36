// The compiler's stages, from a source file to text.
#include "compiler/driver/compilation.h"

#include <pthread.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <future>
#include <memory>
#include <optional>

#include "compiler/codegen/codegen.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/installation.h"
#include "compiler/elab/front_end.h"
#include "compiler/ir/check.h"
#include "compiler/ir/parse.h"
#include "compiler/ir/print.h"
#include "compiler/lower/lower.h"

namespace beans::driver {
namespace {

// The stages recurse over trees. Only the pages that they touch cost memory.
constexpr size_t kLargestStack = size_t{4} << 30;
constexpr size_t kSmallestStack = size_t{64} << 20;

class Compilation {
 public:
  Compilation(const Source& source, const BuildOptions& options, Output output)
      : source_(source), options_(options), output_(output) {}

  Compiled run() {
    try {
      std::optional<ir::Program> program = boost::iends_with(source_.path, ".lrc") ? read_ir() : read_lean();
      if (program) result_.text = finish(*program);
    } catch (const CompileError& error) {
      diagnostics_.report(error);
      if (!diagnostics_.failed()) throw;
    }
    if (diagnostics_.failed()) throw SourceErrors(diagnostics_.render());
    return std::move(result_);
  }

 private:
  std::optional<ir::Program> read_ir() {
    ir::Program program = ir::parse(ir_file_.emplace(source_.path, source_.bytes));
    ir::check(program);
    if (program.stage == ir::Stage::Rc && (output_ == Output::Lowered || output_ == Output::Pure)) {
      throw Failure("'" + source_.path + "' holds λRC, which comes after that stage");
    }
    return program;
  }

  std::optional<ir::Program> read_lean() {
    front_end_ = std::make_unique<elab::FrontEnd>(prelude_directory(), diagnostics_);
    front_end_->set_library_directory(library_directory());
    front_end_->load_text(source_.path, source_.bytes);
    if (diagnostics_.failed()) return std::nullopt;
    std::vector<const SourceFile*> files = front_end_->sources();
    for (size_t i = 0; i + 1 < files.size(); ++i)
      result_.imports.push_back({files[i]->path(), files[i]->text()});
    result_.absent_paths = front_end_->absent_paths();

    const core::Declaration* main = front_end_->find("main");
    if (main == nullptr && output_ == Output::Nothing) return std::nullopt;
    if (main == nullptr)
      throw CompileError({files.back()}, "there is no 'main'; define 'def main : IO Unit'");
    ir::Program program = lower::lower_program(*main, front_end_->prelude());
    if (diagnostics_.failed()) return std::nullopt;
    if (options_.passes.check) ir::check(program);
    return program;
  }

  std::string finish(ir::Program& program) const {
    auto is_in_place = [](const ir::Function& function) { return function.in_place; };
    if (output_ == Output::Lowered) return ir::print(program);
    program.source_map = ir::SourceMap(program);
    if (output_ == Output::Explanation) return pipeline::explain(program, options_.passes);
    // Only that promise can turn out false in the passes.
    if (output_ == Output::Nothing && !options_.passes.check &&
        std::none_of(program.functions.begin(), program.functions.end(), is_in_place)) {
      return {};
    }
    pipeline::run_passes(program, output_ == Output::Pure ? ir::Stage::Pure : ir::Stage::Rc, options_.passes);
    if (output_ == Output::Nothing) return {};
    if (output_ != Output::Cpp) return ir::print(program);
    ir::name_copies_after_their_users(program);
    return pipeline::generate_cpp(
        program, options_.passes,
        {.sites = options_.stats || options_.check_heap, .count_borrows = options_.check_heap});
  }

  const Source& source_;
  const BuildOptions& options_;
  Output output_;
  Diagnostics diagnostics_;
  std::optional<SourceFile> ir_file_;
  std::unique_ptr<elab::FrontEnd> front_end_;
  Compiled result_;
};

using Job = std::packaged_task<Compiled()>;

bool run_with_stack(Job& job, size_t bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  auto start = [](void* pending) -> void* {
    (*static_cast<Job*>(pending))();
    return nullptr;
  };
  pthread_t thread{};
  bool started = pthread_create(&thread, &attributes, start, &job) == 0;
  pthread_attr_destroy(&attributes);
  if (started) pthread_join(thread, nullptr);
  return started;
}

}  // namespace

Compiled compile(const Source& source, const BuildOptions& options, Output output) {
  Job job([&] { return Compilation(source, options, output).run(); });
  std::future<Compiled> result = job.get_future();
  for (size_t bytes = kLargestStack; bytes >= kSmallestStack; bytes /= 4) {
    if (run_with_stack(job, bytes)) return result.get();
  }
  throw Failure("there is not enough memory for the compiler's stack");
}

}  // namespace beans::driver
