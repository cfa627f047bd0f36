// What a rank makes of the command that has started it.
#pragma once

namespace beans::detail {

// `beans run` puts a character before each argument, to hide it from the launcher.
void unmark_arguments(int argc, char** argv);

// For rank 0: takes the standard streams of `beans run` in the place of the launcher's pipes.
void adopt_streams();

// Under the launcher of another library each process is a job of its own, and would run `main`.
void check_launcher(int ranks);

}  // namespace beans::detail
