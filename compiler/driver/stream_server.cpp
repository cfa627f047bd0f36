// The other end is runtime/ranks/launcher.cpp.
#include "compiler/driver/stream_server.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "compiler/driver/failure.h"

namespace beans::driver {
namespace {

void send_stream(int connection, int stream) {
  char number = static_cast<char>(stream);
  iovec data{&number, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
  *CMSG_FIRSTHDR(&message) = {
      .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), &stream, sizeof stream);
  sendmsg(connection, &message, MSG_NOSIGNAL);
}

[[noreturn]] void serve_streams(int listener, int owner, int first_stream) {
  std::array<pollfd, 2> events{{{listener, POLLIN, 0}, {owner, POLLIN, 0}}};
  while (poll(events.data(), events.size(), -1) > 0 && events[1].revents == 0) {
    const int connection = accept(listener, nullptr, nullptr);
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid()) {
      for (int stream = first_stream; stream <= STDERR_FILENO; ++stream) send_stream(connection, stream);
      break;
    }
    close(connection);
  }
  _exit(0);
}

}  // namespace

std::string offer_streams() {
  const int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  const int owner = static_cast<int>(syscall(SYS_pidfd_open, getpid(), 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t length = sizeof address;
  // With no name to bind to, the kernel picks one.
  if (owner < 0 || bind(listener, generic, sizeof(sa_family_t)) != 0 || listen(listener, 1) != 0 ||
      getsockname(listener, generic, &length) != 0)
    throw Failure(fmt::format("cannot offer the standard streams to rank 0: {}", std::strerror(errno)));
  const bool passes_input = isatty(STDIN_FILENO) == 0;
  // A grandchild, since the launcher takes every child for one of its own.
  const pid_t child = fork();
  if (child == 0) {
    if (fork() == 0) serve_streams(listener, owner, passes_input ? STDIN_FILENO : STDOUT_FILENO);
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  if (passes_input) dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  return {address.sun_path + 1, length - offsetof(sockaddr_un, sun_path) - 1};
}

}  // namespace beans::driver
