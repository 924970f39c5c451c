#pragma once

namespace sparsewalk {

/// The library's version, as "major.minor.patch".
const char* version();

/// The CUDA version that the library was built with, or an empty string for a CPU-only build.
const char* cuda_version();

/// The version of RDKit's C++ library, or an empty string for a build that has none.
const char* rdkit_version();

}  // namespace sparsewalk
