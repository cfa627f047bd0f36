// A part is cached as assembly, since its lines and names are put in only afterwards (codegen/debug_info.h).
#include "compiler/driver/native_build.h"

#include <fmt/core.h>

#include "compiler/driver/cache_entries.h"
#include "compiler/driver/files.h"

namespace beans::driver {
namespace {

class NativeBuild {
 public:
  NativeBuild(const Toolchain& toolchain, const std::string& cache, const std::string& scratch)
      : toolchain_(toolchain), tools_(toolchain.identity()), cache_(cache), scratch_(scratch) {}

  void run(const codegen::Sources& sources, const std::vector<std::string>& links,
           const std::string& executable, Progress& progress) {
    for (const codegen::Part& part : sources.parts) add(part);
    assemble(new_stem(), sources.data);
    run_side_by_side(jobs_,
                     [&] { progress.show(fmt::format("Compiled {} of {} parts", compiled_, missing_)); });
    objects_.insert(objects_.end(), links.begin(), links.end());
    jobs_.push_back(job(toolchain_.link(objects_, executable), executable, [] {}));
    run_side_by_side(jobs_, [&] { progress.show("Linking"); });
  }

 private:
  Job job(Command command, const std::string& output, std::function<void()> then) const {
    return {std::move(command), [this, output, then = std::move(then)](const Finished& finished) {
              toolchain_.check(finished, output);
              then();
            }};
  }

  std::string new_stem() {
    std::string stem = fmt::format("{}/{}", scratch_, objects_.size());
    objects_.push_back(stem + ".o");
    return stem;
  }

  // Compilations take longest, so they go before all assembling.
  void add(const codegen::Part& part) {
    const std::string stem = new_stem();
    const std::string entry =
        digest({tools_, std::to_string(static_cast<int>(part.effort)), part.source}) + ".part";
    if (const std::optional<std::string> assembly = read_entry(cache_, entry))
      return assemble(stem, part.debug_info.put_into(*assembly));
    write_file(stem + ".cpp", part.source);
    const std::string output = stem + ".part";
    const auto keep = [this, &part, stem, entry, output] {
      assemble(stem, part.debug_info.put_into(read_file(output)));
      add_entry(output, cache_, entry);
      ++compiled_;
    };
    jobs_.insert(jobs_.begin() + missing_++,
                 job(toolchain_.compile(stem + ".cpp", part.effort, output), output, keep));
  }

  void assemble(const std::string& stem, const std::string& assembly) {
    write_file(stem + ".s", assembly);
    jobs_.push_back(job(toolchain_.assemble(stem + ".s", stem + ".o"), stem + ".o", [] {}));
  }

  const Toolchain& toolchain_;
  const std::string tools_;
  const std::string& cache_;
  const std::string& scratch_;
  std::deque<Job> jobs_;
  std::vector<std::string> objects_;
  int missing_ = 0;
  int compiled_ = 0;
};

}  // namespace

std::string digest_of(const codegen::Sources& sources) {
  std::string all = sources.data;
  for (const codegen::Part& part : sources.parts)
    all += digest({part.source, part.debug_info.identity()}) + static_cast<char>(part.effort);
  return digest({all});
}

void build_executable(const codegen::Sources& sources, const std::vector<std::string>& links,
                      const Toolchain& toolchain, const std::string& cache, const std::string& scratch,
                      const std::string& executable, Progress& progress) {
  NativeBuild(toolchain, cache, scratch).run(sources, links, executable, progress);
}

}  // namespace beans::driver
