#include <stdint.h>

uint64_t step(uint64_t state) { return state * 6364136223846793005U + 1; }
