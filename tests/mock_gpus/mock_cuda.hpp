#pragma once

// Five GPUs, of which only the last two work. As in CUDA, a call of the runtime with no current
// context takes GPU 0.

#include <set>
#include <vector>

namespace mock {

enum gpu { busy, without_pools, without_code, working, also_working, count };

struct machine {
  /// The GPUs on which a context was asked for.
  std::set<int> touched{};
  /// The current context is the last.
  std::vector<int> contexts{};
  int live_handles = 0;
  int calls_on_another_gpu = 0;
};

extern machine state;

}  // namespace mock
