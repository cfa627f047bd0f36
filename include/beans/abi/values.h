// The primitives for numbers, strings, and input and output.
#pragma once

#include <beans/abi/fixed_width.h>
#include <beans/abi/floating.h>
#include <beans/abi/io.h>
