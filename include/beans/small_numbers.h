// The first release had this header here.
#pragma once

#include <beans/abi/small_numbers.h>
