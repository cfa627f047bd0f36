// Shares a list between two tasks, with markMT left out if the argument is "unmarked". It shows that
// ThreadSanitizer sees a missing promotion, and that the same program is clean with it.
#include "stress/scenario.h"

int main(int argc, char** argv) {
  using namespace beans;
  using namespace beans::stress;
  const bool marks = argc < 2 || std::string_view(argv[1]) != "unmarked";
  run_as_main({.workers = 3}, [&] {
    for (int round = 0; round != 20; ++round) {
      const List list = iota(10);
      if (marks) mark_mt(list.word());
      // Lost updates must not free the cells, or the program would crash before its report.
      for (const List* rest = &list; *rest; rest = &(*rest)->tail()) inc_by(rest->word(), 1000);
      // As a number, the pointer gets past the marking that a spawn does.
      race(
          2,
          [](unsigned, uintptr_t hidden) {
            inc(from_bits(hidden));
            return sum(Handle::adopt<List>(from_bits(hidden)));
          },
          bits_of(list.word()));
    }
  });
}
