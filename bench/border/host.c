/* Makes the same chain of calls in one of five ways. */
#include <stdio.h>
#include <stdlib.h>

#include "libcalls.h"

uint64_t step(uint64_t state);

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const char way = arguments[1][0];
  const uint32_t calls = (uint32_t)strtoul(arguments[2], NULL, 10);
  uint64_t state = way == 'p' ? call_c(calls) : way == 'i' ? call_c_in_io(calls) : 1;
  for (uint32_t i = 0; way == 'c' && i != calls; ++i) state = step(state);
  for (uint32_t i = 0; way == 'e' && i != calls; ++i) state = lean_step(state);
  for (uint32_t i = 0; way == 'f' && i != calls; ++i) lean_step_in_io(state, &state);
  printf("%llu\n", (unsigned long long)state);
  return 0;
}
