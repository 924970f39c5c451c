#pragma once

#include <string>

namespace sparsewalk::detail {

/// One of the CUDA toolkit's large libraries. They are loaded on first use, so that a program
/// starts quickly, and starts at all where they are missing.
class shared_library {
 public:
  /// Converts to whichever function pointer it is assigned to.
  struct symbol {
    void* address;

    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };

  // Both throw `device_error`.
  shared_library(const char* name, int major_version);
  symbol operator[](const char* function) const;

 private:
  std::string file_;
  void* handle_;
};

}  // namespace sparsewalk::detail
