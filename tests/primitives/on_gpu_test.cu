// NOLINTBEGIN(bugprone-suspicious-include): nvcc makes GPU tests of them
#include "primitives/edge_functors_test.cpp"
#include "primitives/frontier_test.cpp"
#include "primitives/vectors_test.cpp"
// NOLINTEND(bugprone-suspicious-include)
