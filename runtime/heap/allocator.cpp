// The slow paths of allocation.
//
// A thread frees every cell to its own list, whoever allocated it, and takes the latest first, which
// is still in its cache. Lists are short: a full one returns its cells to their blocks. So cells
// that one task allocates and another frees flow back.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/heap/large_objects.h"
#include "runtime/heap/layout.h"
#include "runtime/heap/observed.h"
#include "runtime/heap/thread.h"
#include "runtime/heap/write_log.h"

namespace beans {
namespace detail {
namespace {

constexpr size_t kListBytes = 4 * kBlockBytes;

size_t list_capacity(size_t words) { return kListBytes / 8 / words; }

// Some cells stay, so that no short loop empties and refills the list at each turn.
void shed_cells(Thread& thread, size_t words) {
  FreeList& list = thread.free_cells[words];
  const size_t kept = list_capacity(words) / 64;
  Word last_kept = list.head;
  for (size_t i = kept; i != 1; --i) last_kept = fields(last_kept)[0];
  thread.blocks.give(std::exchange(fields(last_kept)[0], nullptr), words);
  // While a large structure dies the list stays short, since each cell left in it may keep a block.
  list.room = thread.blocks.is_shrinking() ? kept : list_capacity(words) - kept;
}

bool comes_from_malloc() { return !kObserved || !observed::settings.check_heap; }

Word start_large(void* block, size_t bytes) {
  if (block == nullptr) out_of_memory();
  auto* prefix = static_cast<LargePrefix*>(block);
  prefix->bytes = bytes;
  return reinterpret_cast<Word>(prefix + 1);
}

}  // namespace

Word refill_and_take(size_t words) noexcept {
  Thread& thread = this_thread();
  FreeList& list = thread.free_cells[words];
  const Chain chain = thread.blocks.take(words);
  list = {chain.first, list_capacity(words) - chain.length};
  return take_cell(words);
}

void spill_and_give(Word cell, size_t words) noexcept {
  Thread& thread = this_thread();
  FreeList& list = thread.free_cells[words];
  if (list.head == nullptr) list.room = list_capacity(words);  // it has never been used
  if (list.room == 0) shed_cells(thread, words);
  give_cell(cell, words);
}

Word alloc_large(size_t bytes, uint16_t tag, size_t refs) noexcept {
  if (bytes > SIZE_MAX / 2) out_of_memory();
  if (comes_from_malloc()) note_malloc(bytes);
  const Object header{first_count(), tag, static_cast<uint8_t>(std::min<size_t>(refs, kManyRefs)), 0};
  Word object = nullptr;
  if constexpr (kObserved) {
    object = observed::alloc(bytes, header);
  } else {
    object = start_large(std::malloc(sizeof(LargePrefix) + bytes), bytes);
    *object = header;
  }
  *large_prefix(object) = {bytes, {refs}};
  return object;
}

void free_large(Word object) noexcept {
  const size_t bytes = large_prefix(object)->bytes;
  std::free(large_prefix(object));
  note_free(bytes);
}

}  // namespace detail

Word resize_object(Word object, size_t bytes) noexcept {
  const size_t old_bytes = detail::object_bytes(object);
  if (object->words == 0 && detail::comes_from_malloc() && bytes > kMaxSmallWords * 8 &&
      bytes <= SIZE_MAX / 2) {
    if (bytes > old_bytes) detail::note_malloc(bytes - old_bytes);
    if (bytes < old_bytes) detail::note_free(old_bytes - bytes);
    return detail::start_large(
        std::realloc(detail::large_prefix(object), sizeof(detail::LargePrefix) + bytes), bytes);
  }
  Word moved = alloc_object(object->tag, bytes, detail::field_count(object));
  std::memcpy(moved + 1, object + 1, std::min(bytes, old_bytes) - sizeof(Object));
  if (detail::has_log(object)) detail::move_log(object, moved);
  free_memory(object);
  return moved;
}

}  // namespace beans
