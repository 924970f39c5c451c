#include "marginalized/batch/local_classes.hpp"
#include "runtime/instantiate.hpp"
#include "sparsewalk/primitives/loops.hpp"

namespace sparsewalk::detail {

template <class Space>
void search_classes(const executor_for<Space>& exec, const class_search& job) {
  for_each(exec, job.graphs, [=] SPARSEWALK_LAMBDA(std::size_t graph) {
    std::int32_t* met = job.classes + job.offsets[graph];
    std::int32_t count = 0;
    for (std::int64_t item = job.offsets[graph]; item < job.offsets[graph + 1]; ++item) {
      std::int32_t number = 0;
      while (number < count && met[number] != job.batch_class_of[item]) ++number;
      if (number == count) met[count++] = job.batch_class_of[item];
      job.class_of[item] = number;
    }
    job.counts[graph] = count;
  });
}

SPARSEWALK_INSTANTIATE(search_classes)

}  // namespace sparsewalk::detail
