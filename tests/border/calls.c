#include <lean/lean.h>
#include <math.h>
#include <string.h>

uint32_t lean_product(uint32_t a, uint32_t b);

static uint32_t ticks;

uint64_t mix(uint8_t a, uint16_t b, uint32_t c, uint64_t d, size_t e) {
  return a + 10 * b + 100 * c + 1000 * d + 10000 * e;
}
float halve(float x) { return x / 2; }
uint32_t negate(uint32_t x) { return -x; }
uint8_t is_vowel(uint32_t c, uint8_t wants_y) { return strchr(wants_y ? "aeiouy" : "aeiou", (int)c) != NULL; }
uint8_t next_colour(uint8_t colour) { return (colour + 1) % 3; }
double twice_as_far(double length) { return 2 * length; }
uint32_t divide(uint32_t a, uint32_t b) { return a / b; }
uint32_t answer(lean_obj_arg unit) { return 42 + lean_unbox(unit); }
uint32_t linked(uint32_t x) { return x + 1000; }
uint32_t square_in_c(uint32_t x) { return lean_product(x, x); }
uint32_t tick(void) { return ++ticks; }

lean_obj_res reset(uint32_t to) {
  ticks = to;
  return lean_io_result_mk_ok(lean_box(0));
}

lean_obj_res checked_root(double x) {
  if (x < 0) return lean_io_result_mk_error(lean_mk_io_user_error(lean_mk_string("it is negative")));
  return lean_io_result_mk_ok(lean_box_float(sqrt(x)));
}
