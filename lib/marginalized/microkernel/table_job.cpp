#include "marginalized/microkernel/table_job.hpp"

#include "runtime/instantiate.hpp"
#include "sparsewalk/primitives/loops.hpp"

namespace sparsewalk::detail {

template <class Executor, class Evaluator>
void fill_entries(const Executor& exec, const table_job& job, const Evaluator& evaluator) {
  for_each(exec, job.size(), [=] SPARSEWALK_LAMBDA(std::size_t at) { job.fill(at, evaluator); });
}

template <class Space>
void fill_table(const executor_for<Space>& exec, const table_job& job) {
  visit_evaluator(job.program, [&](const auto& evaluator) { fill_entries(exec, job, evaluator); });
}

SPARSEWALK_INSTANTIATE(fill_table)

}  // namespace sparsewalk::detail
