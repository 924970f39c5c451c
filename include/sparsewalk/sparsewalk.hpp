#pragma once

// The whole library, except the headers in interop/, which need other libraries.

#include "sparsewalk/core/array.hpp"
#include "sparsewalk/core/build_info.hpp"
#include "sparsewalk/core/error.hpp"
#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/core/matrix.hpp"
#include "sparsewalk/core/memory_resource.hpp"
#include "sparsewalk/core/memory_space.hpp"
#include "sparsewalk/core/span.hpp"
#include "sparsewalk/graph/csr.hpp"
#include "sparsewalk/graph/feature.hpp"
#include "sparsewalk/graph/graph_batch.hpp"
#include "sparsewalk/io/dense.hpp"
#include "sparsewalk/io/graph_file.hpp"
#include "sparsewalk/io/pair_list.hpp"
#include "sparsewalk/io/tu.hpp"
#include "sparsewalk/io/xyz.hpp"
#include "sparsewalk/kernel/marginalized.hpp"
#include "sparsewalk/kernel/microkernel.hpp"
#include "sparsewalk/kernel/options.hpp"
