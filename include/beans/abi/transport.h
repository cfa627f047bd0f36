// What the runtime needs of MPI. Its libraries differ in their binary interfaces, so mpi/transport.cpp is
// compiled with each program, and the runtime knows only this.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace beans {

// The thread that has joined makes every call, and none but `leave` waits.
class Transport {
 public:
  using Words = std::vector<uint64_t>;
  static constexpr size_t kMostWords = size_t{1} << 30U;

  struct Delivery {
    int from;
    Words words;
    bool is_loss = false;  // of that rank; there are no words then
  };

  virtual ~Transport() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  // What one rank sends to another arrives in order.
  virtual void send(int to, Words words) = 0;
  // Messages move only while this is being called.
  virtual std::optional<Delivery> receive() = 0;
  // Whether all that was sent has been received, or its rank lost.
  virtual bool is_flushed() const = 0;
  // Whether a large message is on its way, which frequent calls of `receive` speed up.
  virtual bool is_streaming() const = 0;
  virtual void leave() = 0;
};

std::unique_ptr<Transport> join_ranks();

}  // namespace beans
