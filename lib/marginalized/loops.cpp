#include "primitives/loops.hpp"

#include "marginalized/gradient/contraction.hpp"
#include "marginalized/microkernel/table_job.hpp"

namespace sparsewalk::detail {

void run_table_job(const host_executor& exec, const table_job& job) {
  visit_table_job(job, [&](const auto& body) { for_each_index(exec, job.size(), body); });
}

void run_contraction(const host_executor& exec, const tile_contraction& work) {
  for_each_index(exec, work.size(), work);
}

}  // namespace sparsewalk::detail
