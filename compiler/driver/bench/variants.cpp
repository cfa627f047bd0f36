// A variant is named as saved results name it: what changes the build has its option's dashes.
#include "compiler/driver/bench/variants.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <set>

#include "compiler/driver/failure.h"

namespace beans::driver {
namespace {

constexpr unsigned kEveryWorkerCountUpTo = 8;

std::vector<std::string> usual_spellings(unsigned workers) {
  std::vector<std::string> spellings = {"rc=atomic", "rc=shared",       "no-reuse",
                                        "no-borrow", "promotion=spawn", "promotion=lazy"};
  for (unsigned count = 1; count < workers; count += count < kEveryWorkerCountUpTo ? 1 : count)
    spellings.push_back(fmt::format("workers={}", count));
  return spellings;
}

// These two say whether the word was theirs.
bool change_build(BuildOptions& build, const std::string& word) {
  if (word == "rc=atomic" || word == "rc=shared") {
    build.counting = word == "rc=atomic" ? Counting::Atomic : Counting::Shared;
    return true;
  }
  std::vector<std::string> passes = pipeline::pass_names();
  passes.emplace_back("all");
  for (const std::string& pass : passes) {
    if (word != "no-" + pass && word != "no-pass=" + pass) continue;
    build.passes.disabled.push_back(pass);
    return true;
  }
  return false;
}

bool change_environment(Environment& environment, const std::string& word) {
  const std::string value = word.substr(word.find('=') + 1);
  unsigned count = 0;
  if (word == "promotion=spawn" || word == "promotion=lazy") {
    environment.emplace_back("BEANS_PROMOTION", value);
  } else if (word.starts_with("workers=") && boost::conversion::try_lexical_convert(value, count) &&
             count >= 1 && count <= kMostWorkers) {
    environment.emplace_back("BEANS_WORKERS", value);
  } else {
    return false;
  }
  return true;
}

Variant changed(Variant variant, const std::string& spelling) {
  std::vector<std::string> words;
  boost::split(words, spelling, [](char c) { return c == '+'; });
  std::set<std::string> settings;
  for (std::string& word : words) {
    word.erase(0, word.find_first_not_of('-'));
    if (!word.starts_with("no-") && !settings.insert(word.substr(0, word.find('='))).second)
      throw Failure(fmt::format("the variant '{}' sets one thing twice", spelling));
    if (change_build(variant.build, word)) {
      word.insert(0, "--");
    } else if (!change_environment(variant.environment, word)) {
      throw Failure(fmt::format(
          "'{}' is no variant; join any of rc=atomic, rc=shared, no-reuse, no-borrow, no-pass=PASS, "
          "promotion=spawn, promotion=lazy and workers=1 to {} with '+'; `beans passes` lists the passes",
          word, kMostWorkers));
    }
  }
  variant.name = boost::join(words, "+");
  return variant;
}

}  // namespace

std::vector<Variant> choose_variants(std::vector<std::string> spellings, const BuildOptions& base,
                                     unsigned workers) {
  if (spellings.empty()) spellings = usual_spellings(workers);
  std::vector<Variant> variants = {{"default", base, {{"BEANS_WORKERS", std::to_string(workers)}}}};
  for (const std::string& spelling : spellings) {
    if (spelling == "default") continue;
    Variant variant = changed(variants[0], spelling);
    if (std::ranges::count(variants, variant.name, &Variant::name) == 0)
      variants.push_back(std::move(variant));
  }
  return variants;
}

}  // namespace beans::driver
