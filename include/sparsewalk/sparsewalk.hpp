#pragma once

// Throughout the library, the executor comes first. A function that allocates its result may be
// called without one, and then uses that of its first owner, or a new one for a view. Besides what
// each function names, any may throw `invalid_input` for sizes that do not agree or a broken graph,
// `out_of_memory`, and on a GPU `device_error`. It then leaks nothing, and the executor stays
// usable unless CUDA itself has failed. Device memory must be on the executor's GPU, and aligned to
// its elements.
//
// The accessors of containers and views neither wait nor check an index.
//
// This is the whole library, except the headers in interop/, which need other libraries, and
// kernel/device_microkernel.cuh, which needs nvcc.

#include "sparsewalk/algorithm/aggregate.hpp"
#include "sparsewalk/algorithm/independent_set.hpp"
#include "sparsewalk/algorithm/reverse.hpp"
#include "sparsewalk/algorithm/spmv.hpp"
#include "sparsewalk/chem/atom_graph.hpp"
#include "sparsewalk/core/array.hpp"
#include "sparsewalk/core/build_info.hpp"
#include "sparsewalk/core/error.hpp"
#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/core/matrix.hpp"
#include "sparsewalk/core/memory_resource.hpp"
#include "sparsewalk/core/memory_space.hpp"
#include "sparsewalk/core/operators.hpp"
#include "sparsewalk/core/span.hpp"
#include "sparsewalk/core/view_of.hpp"
#include "sparsewalk/features/class_statistics.hpp"
#include "sparsewalk/features/covariance.hpp"
#include "sparsewalk/features/feature_matrix.hpp"
#include "sparsewalk/features/labels.hpp"
#include "sparsewalk/features/naive_bayes.hpp"
#include "sparsewalk/features/row_transforms.hpp"
#include "sparsewalk/graph/convert.hpp"
#include "sparsewalk/graph/coo.hpp"
#include "sparsewalk/graph/csr.hpp"
#include "sparsewalk/graph/feature.hpp"
#include "sparsewalk/graph/gallery.hpp"
#include "sparsewalk/graph/graph_batch.hpp"
#include "sparsewalk/graph/padded.hpp"
#include "sparsewalk/graph/transform.hpp"
#include "sparsewalk/graph/validate.hpp"
#include "sparsewalk/io/any_file.hpp"
#include "sparsewalk/io/dense.hpp"
#include "sparsewalk/io/feature_file.hpp"
#include "sparsewalk/io/format.hpp"
#include "sparsewalk/io/graph_file.hpp"
#include "sparsewalk/io/graphml.hpp"
#include "sparsewalk/io/matrix_file.hpp"
#include "sparsewalk/io/output_group.hpp"
#include "sparsewalk/io/pair_list.hpp"
#include "sparsewalk/io/sdf.hpp"
#include "sparsewalk/io/tu.hpp"
#include "sparsewalk/io/unfinished.hpp"
#include "sparsewalk/io/xyz.hpp"
#include "sparsewalk/kernel/definition.hpp"
#include "sparsewalk/kernel/distance.hpp"
#include "sparsewalk/kernel/dual.hpp"
#include "sparsewalk/kernel/evaluate.hpp"
#include "sparsewalk/kernel/gradient.hpp"
#include "sparsewalk/kernel/host_microkernel.hpp"
#include "sparsewalk/kernel/hyperparameter.hpp"
#include "sparsewalk/kernel/marginalized.hpp"
#include "sparsewalk/kernel/microkernel.hpp"
#include "sparsewalk/kernel/options.hpp"
#include "sparsewalk/kernel/pairing.hpp"
#include "sparsewalk/kernel/presets.hpp"
