// The decrement itself says who was last.
#include <beans/beans.h>
#include <atomic>
#include <cstdio>
struct Block {
  std::atomic<int> count{2};
  std::atomic<int> frees{0};
};
void release(Block* block) {
  if (block->count.fetch_sub(1) == 1) ++block->frees;
}
int main() {
  const beans::Runtime runtime;
  Block block;
  auto first = beans::spawn([](Block* b) { release(b); }, &block);
  auto second = beans::spawn([](Block* b) { release(b); }, &block);
  first.get(), second.get();
  return block.frees != 1;
}
