/* For a C file that `--link` names: the few functions by which an @[extern] function gives a Unit or an IO
 * result. They have the names of Lean's, so the same file serves under both. The objects are not Lean's, and
 * nothing else can be done with them. */
#pragma once

/* NOLINTBEGIN(modernize-*): this is C too */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LEAN_EXPORT __attribute__((visibility("default")))

/* A number too wide to stand in a pointer, or a text. beans frees the one that a function returns. */
typedef struct lean_object {
  uint64_t bits;
  char* text;
} lean_object;
typedef lean_object* lean_obj_arg;
typedef lean_object* b_lean_obj_arg;
typedef lean_object* lean_obj_res;

static inline lean_obj_res lean_box(size_t number) { return (lean_object*)(number * 2 + 1); }
static inline size_t lean_unbox(b_lean_obj_arg boxed) { return (size_t)boxed / 2; }
static inline lean_obj_res lean_box_uint32(uint32_t number) { return lean_box(number); }

static inline lean_obj_res lean_box_uint64(uint64_t number) {
  lean_object* boxed = (lean_object*)calloc(1, sizeof(lean_object));
  if (boxed == NULL) abort();
  boxed->bits = number;
  return boxed;
}

static inline lean_obj_res lean_box_usize(size_t number) { return lean_box_uint64(number); }

static inline lean_obj_res lean_box_float(double number) {
  uint64_t bits = 0;
  memcpy(&bits, &number, sizeof number);
  return lean_box_uint64(bits);
}

static inline lean_obj_res lean_box_float32(float number) {
  uint32_t bits = 0;
  memcpy(&bits, &number, sizeof number);
  return lean_box(bits);
}

static inline lean_obj_res lean_mk_string(const char* text) {
  lean_object* string = lean_box_uint64(strlen(text));
  string->text = (char*)malloc(string->bits + 1);
  if (string->text == NULL) abort();
  memcpy(string->text, text, string->bits + 1);
  return string;
}

/* A text is an error, since no result is a string. */
static inline lean_obj_res lean_mk_io_user_error(lean_obj_arg text) { return text; }
static inline lean_obj_res lean_io_result_mk_error(lean_obj_arg error) { return error; }
static inline lean_obj_res lean_io_result_mk_ok(lean_obj_arg value) { return value; }
/* NOLINTEND(modernize-*) */
