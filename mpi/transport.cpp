// The runtime's transport, on MPI. `beans build --mpi` compiles it for the library that the user has.
#include <beans/abi/object.h>
#include <beans/abi/transport.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <list>
#include <string>

#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace beans {
namespace {

// A message of this size may not fit the library's buffers, and then moves in pieces.
constexpr size_t kStreamedWords = 512;

#ifdef OMPI_HAVE_MPI_EXT_FTMPI
bool tells_of_loss(int kind) { return kind == MPIX_ERR_PROC_FAILED || kind == MPIX_ERR_PROC_FAILED_PENDING; }

// The barrier in MPI_Finalize may wait for a lost rank for ever, and the runtime has its own.
void prepare_for_losses() { setenv("OMPI_MCA_async_mpi_finalize", "1", 0); }

// Until a loss is acknowledged, every receive from any rank fails.
std::vector<int> acknowledge_losses() {
  MPI_Group failed = MPI_GROUP_NULL;
  MPI_Group all = MPI_GROUP_NULL;
  MPIX_Comm_failure_ack(MPI_COMM_WORLD);
  MPIX_Comm_failure_get_acked(MPI_COMM_WORLD, &failed);
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  int count = 0;
  MPI_Group_size(failed, &count);
  std::vector<int> ranks(count);
  for (int i = 0; i != count; ++i) MPI_Group_translate_ranks(failed, 1, &i, all, &ranks[i]);
  MPI_Group_free(&failed);
  MPI_Group_free(&all);
  return ranks;
}
#else
// Such a library ends the job instead.
bool tells_of_loss(int /*kind*/) { return false; }
void prepare_for_losses() {}
std::vector<int> acknowledge_losses() { return {}; }
#endif

class MpiTransport : public Transport {
 public:
  MpiTransport() {
    prepare_for_losses();
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    is_lost_.resize(size_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  // Synchronous, so that a flushed rank has left no message behind in the library.
  void send(int to, Words words) override {
    if (is_lost_[to]) return;
    Transfer& sent = sending_.emplace_back(Transfer{to, std::move(words)});
    const int code = MPI_Issend(sent.words.data(), static_cast<int>(sent.words.size()), MPI_UINT64_T, to, 0,
                                MPI_COMM_WORLD, &sent.request);
    if (!succeeded(code, to)) sending_.pop_back();
  }

  std::optional<Delivery> receive() override {
    if (ready_.empty()) {
      while (begin_receipt()) {
      }
      finish_receipts();
      sending_.remove_if([&](Transfer& sent) { return is_over(sent); });
    }
    if (ready_.empty()) return std::nullopt;
    Delivery delivery = std::move(ready_.front());
    ready_.pop_front();
    return delivery;
  }

  bool is_flushed() const override {
    return std::all_of(sending_.begin(), sending_.end(),
                       [&](const Transfer& sent) { return is_lost_[sent.peer]; });
  }

  bool is_streaming() const override {
    const auto streams = [&](const Transfer& one) {
      return one.words.size() >= kStreamedWords && !is_lost_[one.peer];
    };
    return std::any_of(sending_.begin(), sending_.end(), streams) ||
           std::any_of(receiving_.begin(), receiving_.end(), streams);
  }

  void leave() override { MPI_Finalize(); }

 private:
  struct Transfer {
    int peer;
    Words words;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  // A loss is noted, and any other error ends the program.
  bool succeeded(int code, int peer) {
    if (code == MPI_SUCCESS) return true;
    int kind = 0;
    MPI_Error_class(code, &kind);
    if (!tells_of_loss(kind)) {
      std::string text(MPI_MAX_ERROR_STRING, '\0');
      int length = 0;
      MPI_Error_string(code, text.data(), &length);
      fatal(("rank " + std::to_string(rank_) + ": MPI has failed: " + text).c_str());
    }
    if (peer != MPI_ANY_SOURCE) note_loss(peer);
    for (const int lost : acknowledge_losses()) note_loss(lost);
    return false;
  }

  void note_loss(int peer) {
    if (!is_lost_[peer]) ready_.push_back({.from = peer, .is_loss = true});
    is_lost_[peer] = true;
  }

  bool begin_receipt() {
    int is_there = 0;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status status;
    const int code = MPI_Improbe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &is_there, &message, &status);
    if (!succeeded(code, MPI_ANY_SOURCE) || is_there == 0) return false;
    int count = 0;
    MPI_Get_count(&status, MPI_UINT64_T, &count);
    // For part of a word the count is negative, and MPI then reports a truncated message.
    count = std::max(count, 0);
    Transfer& receipt = receiving_.emplace_back(Transfer{status.MPI_SOURCE, Words(count)});
    if (!succeeded(MPI_Imrecv(receipt.words.data(), count, MPI_UINT64_T, &message, &receipt.request),
                   receipt.peer))
      receiving_.pop_back();
    return true;
  }

  // A message waits for the earlier ones of its sender.
  void finish_receipts() {
    std::vector<int> delayed;
    receiving_.remove_if([&](Transfer& receipt) {
      if (std::count(delayed.begin(), delayed.end(), receipt.peer) != 0) return false;
      if (!is_over(receipt)) return delayed.push_back(receipt.peer), false;
      if (!is_lost_[receipt.peer]) ready_.push_back({receipt.peer, std::move(receipt.words)});
      return true;
    });
  }

  bool is_over(Transfer& transfer) {
    int is_done = 0;
    return !succeeded(MPI_Test(&transfer.request, &is_done, MPI_STATUS_IGNORE), transfer.peer) ||
           is_done != 0;
  }

  int rank_ = 0;
  int size_ = 0;
  std::vector<bool> is_lost_;
  std::list<Transfer> sending_;
  std::list<Transfer> receiving_;
  std::deque<Delivery> ready_;
};

}  // namespace

std::unique_ptr<Transport> join_ranks() { return std::make_unique<MpiTransport>(); }

}  // namespace beans
