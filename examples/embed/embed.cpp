// The runtime in a C++ program: a persistent tree that tasks share, and a vector handed between them.
#include <beans/beans.h>

#include <cstdio>
#include <stdexcept>
#include <utility>

namespace {

struct Node;
using Tree = beans::Owned<Node>;

struct Node : beans::Fields<Tree, long, Tree> {
  const Tree& left() const { return at<0>(); }
  long key() const { return at<1>(); }
  const Tree& right() const { return at<2>(); }
};

Tree build(long first, long last) {
  if (first > last) return {};
  long middle = (first + last) / 2;
  return beans::make<Node>(build(first, middle - 1), middle, build(middle + 1, last));
}

// Copies one path. The rest is shared with `tree`, which stays as it was.
Tree insert(const Tree& tree, long key) {
  if (!tree) return beans::make<Node>({}, key, {});
  if (key < tree->key()) return beans::make<Node>(insert(tree->left(), key), tree->key(), tree->right());
  return beans::make<Node>(tree->left(), tree->key(), insert(tree->right(), key));
}

// A task at every node, with no cutoff. What a task needs is an argument, never a capture.
long sum(const Tree& tree) {
  if (!tree) return 0;
  beans::Future<long> left = beans::spawn([](const Tree& part) { return sum(part); }, tree->left());
  long right = sum(tree->right());
  return std::move(left).get() + tree->key() + right;
}

void show_tasks() {
  Tree before = build(1, 100'000);
  Tree after = insert(before, -50'000);
  std::printf("sums: %ld before the insert, %ld after\n", sum(before), sum(after));

  // Each stage is the vector's only owner, so it is updated in place.
  using Numbers = beans::Vector<long>;
  auto append = [](Numbers numbers, long number) {
    numbers.push_back(number);
    return numbers;
  };
  auto start = beans::Promise<Numbers>::create();
  beans::Future<Numbers> pipeline = start.future().map(append, 2L).map(append, 3L);
  start.resolve({1});
  for (long number : std::move(pipeline).get()) std::printf("stage %ld\n", number);

  beans::spawn([]() -> long { throw std::runtime_error("an exception comes out of get"); }).get();
}

}  // namespace

int main() {
  try {
    beans::Runtime runtime;
    show_tasks();
  } catch (const std::exception& error) {
    std::printf("caught: %s\n", error.what());
  }
}
