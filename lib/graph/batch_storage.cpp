#include "graph/batch_storage.hpp"

#include "graph/batch_arrays.hpp"
#include "graph/feature_table.hpp"

namespace sparsewalk::detail {

batch_content::batch_content(batch_arrays unchecked)
    : arrays(std::move(unchecked)), reverse_edges(check_undirected(arrays)), layout(arrays) {}

placed_classes::placed_classes(feature_classes classes, const std::optional<cuda_executor>& gpu)
    : host(std::move(classes)), copies(gpu), view(host.view(copies)) {
  copies.wait();
}

batch_storage::batch_storage(std::shared_ptr<const batch_content> content,
                             const std::optional<cuda_executor>& gpu)
    : content_(std::move(content)),
      gpu_(gpu),
      copies_(gpu),
      layout_(content_->layout.view(content_->arrays, copies_)) {
  copies_.wait();
}

const feature& batch_storage::find(item_kind kind, const std::string& name) const {
  const auto& table = kind == item_kind::vertex ? arrays().vertex_features : arrays().edge_features;
  if (const feature* column = find_feature(table, name)) return *column;
  throw invalid_input(message("there is no ", to_string(kind), " feature '", name,
                              "'; the graphs have ", feature_names(table)));
}

const placed_classes& batch_storage::classes(item_kind kind,
                                             const std::vector<std::string>& names) const {
  const std::scoped_lock lock(classes_mutex_);
  const auto key = std::pair(kind, names);
  if (const auto known = classes_.find(key); known != classes_.end()) return known->second;

  std::vector<const feature*> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back(&find(kind, name));
  feature_classes found(arrays(), content_->reverse_edges, kind, columns);
  return classes_.try_emplace(key, std::move(found), gpu_).first->second;
}

}  // namespace sparsewalk::detail
