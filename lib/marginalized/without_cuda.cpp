// In a CPU-only build no cuda_executor can be made, so these only let programs link.

#include "marginalized/gradient/contraction.hpp"
#include "marginalized/microkernel/table_job.hpp"
#include "marginalized/schedule/pass.hpp"
#include "primitives/loops.hpp"

namespace sparsewalk::detail {

pass_totals run_pass(const cuda_executor& /*exec*/, const pass& /*work*/) { refuse_cuda(); }
void run_table_job(const cuda_executor& /*exec*/, const table_job& /*job*/) { refuse_cuda(); }
void run_contraction(const cuda_executor& /*exec*/, const tile_contraction& /*work*/) {
  refuse_cuda();
}

}  // namespace sparsewalk::detail
