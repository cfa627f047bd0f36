// Hands this process's standard streams to rank 0. Through a launcher they would be pipes or a terminal of
// its own, which hide write errors, and MPICH's gives up on input that is not read at once.
#pragma once

#include <string>

namespace beans::driver {

// Gives the name of an abstract Unix socket. A process of the same user that connects to it gets the streams,
// one to a message. The offer ends then, or with this process, which may meanwhile become the launcher.
//
// Standard input is then no longer this process's. But a terminal stays, since a rank in the background
// cannot read it.
std::string offer_streams();

}  // namespace beans::driver
