// A count whose decrement orders nothing. On x86 it never gives a wrong result.
#include <beans/beans.h>

#include <array>

struct Block {
  beans::Atomic<int> count{2};
  std::array<int, 2> cells{};
};

void use(Block* block, int cell) {
  block->cells[cell] = 1;
  if (block->count.fetch_sub(1, std::memory_order_release) == 1) delete block;  // BUG: no acquire
}

int main() {
  const beans::Runtime runtime;
  auto* block = new Block;
  auto first = beans::spawn([](Block* shared) { use(shared, 0); }, block);
  auto second = beans::spawn([](Block* shared) { use(shared, 1); }, block);
  first.get();
  second.get();
}
