// The primitives for numbers, strings, and input and output.
#pragma once

#include <beans/fixed_width.h>
#include <beans/floating.h>
#include <beans/io.h>
