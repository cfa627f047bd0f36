/* Calls two libraries. It compiles as C and as C++. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>

#include "libkernels.h"
#include "libother.h"

static volatile sig_atomic_t caught;
static void note(int number) { caught += number == SIGSEGV || number == SIGPIPE; }

static void* compute(void* total) {
  for (uint32_t n = 0; n != 18; ++n) {
    *(uint64_t*)total += fibonacci(n) + other_fibonacci(n);
    count_call();
  }
  return NULL;
}

static void print_parsed(const char* text, size_t bytes) {
  uint32_t* numbers = NULL;
  size_t size = 0;
  char* error = parse_all(text, bytes, &numbers, &size);
  if (error != NULL) printf("error: %s\n", error);
  if (error == NULL) printf("%zu numbers, the last %d\n", size, (int32_t)numbers[size - 1]);
  kernels_free(error);
  kernels_free(numbers);
}

int main(void) {
  signal(SIGSEGV, note);
  signal(SIGPIPE, note);
  uint64_t totals[4] = {0};
  pthread_t threads[4];
  for (int round = 0; round != 2; ++round) {
    for (int i = 0; i != 4; ++i) pthread_create(&threads[i], NULL, compute, &totals[i]);
    for (int i = 0; i != 4; ++i) pthread_join(threads[i], NULL);
  }
  printf("%d %d\n", (int)(totals[0] + totals[1] + totals[2] + totals[3]), (int)count_call());

  size_t size = 0;
  const double numbers[] = {1, 2, 3};
  double* squared = squares(numbers, 3, &size);
  printf("%g of %zu, from %g\n", squared[2], size, numbers[2]);
  kernels_free(squared);
  char* text = shout("h\xc3\xa9\xff", 4, 2, NULL);
  puts(text);
  kernels_free(text);
  kernels_free(reversed(NULL, 0, &size));
  const uint8_t flags[] = {0, 1, 200};
  printf("%zu %u\n", size, count_true(flags, 3));
  print_parsed("1,2,-3", 6);
  print_parsed("1,x", 3);
  raise(SIGSEGV);
  raise(SIGPIPE);
  printf("%d signals\n", (int)caught);
  return 0;
}
