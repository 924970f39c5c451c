#pragma once

// Every header reaches this one first. A missing file ends the compilation, whereas `#error` would
// be followed by thousands of other errors.
#if __cplusplus < 202002L
#include "sparsewalk needs C++20: compile with -std=c++20"
#endif
