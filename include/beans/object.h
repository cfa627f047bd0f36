// The first release had this header here.
#pragma once

#include <beans/abi/object.h>
