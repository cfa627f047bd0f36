// Where the arguments of a tail call wait while the stack unwinds.
#include <beans/abi/trampoline.h>

#include <vector>

namespace beans {
namespace {

thread_local std::vector<Word> pending_arguments;

}  // namespace

Word* put_off_call(uint32_t kind, size_t words) noexcept {
  if (pending_arguments.size() < words) pending_arguments.resize(words);
  this_worker()->pending_call = kind;
  return pending_arguments.data();
}

Word* take_pending_call() noexcept {
  this_worker()->pending_call = 0;
  return pending_arguments.data();
}

}  // namespace beans
