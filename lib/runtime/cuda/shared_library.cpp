#include "sparsewalk/detail/cuda/shared_library.hpp"

#include <dlfcn.h>

#include "sparsewalk/core/error.hpp"

namespace sparsewalk::detail {

shared_library::shared_library(const char* name, int major_version)
    : file_(message("lib", name, ".so.", major_version)), handle_(dlopen(file_.c_str(), RTLD_NOW)) {
  if (handle_ != nullptr) return;
  const std::string cause = dlerror();
  handle_ = dlopen(message(SPARSEWALK_TOOLKIT_LIBRARIES, '/', file_).c_str(), RTLD_NOW);
  if (handle_ == nullptr) {
    throw device_error("this call needs ", file_,
                       " of the CUDA toolkit on the library path: ", cause);
  }
}

shared_library::symbol shared_library::operator[](const char* function) const {
  void* address = dlsym(handle_, function);
  if (address == nullptr) throw device_error(file_, " has no function ", function);
  return {address};
}

}  // namespace sparsewalk::detail
