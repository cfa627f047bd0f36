// The driver's mpi.cpp and stream_server.cpp are the other end.
#include "runtime/ranks/launcher.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>

#include "runtime/program/runtime.h"

namespace beans::detail {
namespace {

// It is removed, for it does not hold for a child process.
std::string take_variable(const char* name) {
  std::string value(environment_variable(name));
  unsetenv(name);
  return value;
}

// Says whether there was one. Its number comes as the message's one byte.
bool receive_stream(int connection) {
  char number = 0;
  iovec data{&number, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
  if (recvmsg(connection, &message, 0) != 1 || CMSG_FIRSTHDR(&message) == nullptr) return false;
  int stream = 0;
  std::memcpy(&stream, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof stream);
  fcntl(number, F_DUPFD_CLOEXEC, 3);  // a launcher may take the end of its pipe for the end of the rank
  dup2(stream, number);
  close(stream);
  return true;
}

}  // namespace

void unmark_arguments(int argc, char** argv) {
  if (take_variable("BEANS_MARKED_ARGUMENTS").empty()) return;
  for (int i = 1; i < argc; ++i) argv[i] += *argv[i] != '\0' ? 1 : 0;
}

void adopt_streams() {
  const std::string name = take_variable("BEANS_STREAMS_SOCKET");
  if (name.empty()) return;
  sockaddr_un address{.sun_family = AF_UNIX};
  const size_t length = name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  const int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  if (connect(connection, reinterpret_cast<sockaddr*>(&address),
              offsetof(sockaddr_un, sun_path) + 1 + length) != 0)
    fatal("rank 0 cannot reach the standard streams of `beans run`; is it on another machine?");
  while (receive_stream(connection)) {
  }
  close(connection);
}

void check_launcher(int ranks) {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const std::string_view started = environment_variable(name);
    if (started.empty()) continue;
    if (ranks > 1 || started == "1") return;
    fatal(
        "the launcher has started several processes, but MPI sees only one; use the launcher of the library "
        "that this program was built with");
  }
}

}  // namespace beans::detail
