// Parses text and shows the tree in one line, for tests to compare.
#pragma once

#include <string>

namespace beans::syntax::testing {

// An application is `(f a b)`, a Group is `[a b]`, null is `-`, and other nodes are `(Kind:text kids)`.
// Parentheses in the source, and the numbers of made-up names, are left out. On errors: their text.
std::string term(const std::string& source);
std::string commands(const std::string& source);
// The expansion of a `do` block at the type `M R`, without the named arguments that carry those.
std::string expansion(const std::string& source);
// "LINE:COL: message" for each error in a file, one to a line.
std::string errors(const std::string& source);

}  // namespace beans::syntax::testing
