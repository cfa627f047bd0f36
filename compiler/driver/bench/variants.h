// The ways of building and running a program that `beans bench` compares.
#pragma once

#include "compiler/driver/options.h"
#include "compiler/driver/process.h"

namespace beans::driver {

struct Variant {
  std::string name;
  BuildOptions build;
  Environment environment;
};

// The default, and then one for each spelling such as "rc=shared+workers=1", or the usual ones if there is
// none. Throws Failure for a spelling that means nothing.
std::vector<Variant> choose_variants(std::vector<std::string> spellings, const BuildOptions& base,
                                     unsigned workers);

}  // namespace beans::driver
