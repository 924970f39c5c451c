#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "graph/feature_classes.hpp"
#include "graph/walk_layout.hpp"

namespace sparsewalk::detail {

/// Validated graphs in host memory. A batch on a GPU keeps them too, to plan work and name faults.
struct batch_content {
  explicit batch_content(batch_arrays unchecked);

  batch_arrays arrays;
  std::vector<std::int64_t> reverse_edges;
  walk_layout layout;
};

/// Feature classes on the host, and as the batch's backend reads them.
struct placed_classes {
  placed_classes(feature_classes classes, const std::optional<cuda_executor>& gpu);

  feature_classes host;
  mirror copies;
  feature_classes_view view;
};

class batch_storage;

/// Some graphs of a storage, by their numbers in it.
struct batch_selection {
  const batch_storage& storage;
  const std::vector<std::int32_t>& members;
};

/// What the copies and selections of one batch share.
class batch_storage {
 public:
  batch_storage(std::shared_ptr<const batch_content> content,
                const std::optional<cuda_executor>& gpu);

  [[nodiscard]] const std::shared_ptr<const batch_content>& content() const { return content_; }
  [[nodiscard]] const batch_arrays& arrays() const { return content_->arrays; }
  [[nodiscard]] const graph_shape& shape(std::int32_t graph) const {
    return content_->layout.shapes[graph];
  }
  [[nodiscard]] const std::optional<cuda_executor>& gpu() const { return gpu_; }
  [[nodiscard]] const walk_layout_view& layout() const { return layout_; }

  /// Throws `invalid_input` for an unknown name, listing the features that exist.
  [[nodiscard]] const feature& find(item_kind kind, const std::string& name) const;

  /// The classes under the named features. They are worked out and uploaded on first use, and kept.
  [[nodiscard]] const placed_classes& classes(item_kind kind,
                                              const std::vector<std::string>& names) const;

  template <class Space>
  static graph_batch<Space> make_handle(std::shared_ptr<const batch_content> content,
                                        const std::optional<cuda_executor>& gpu,
                                        std::vector<std::int32_t> members) {
    return {std::make_shared<const batch_storage>(std::move(content), gpu), std::move(members)};
  }

  template <class Space>
  static batch_selection selection_of(const graph_batch<Space>& batch) {
    return {*batch.storage_, *batch.members_};
  }

 private:
  std::shared_ptr<const batch_content> content_;
  std::optional<cuda_executor> gpu_;
  mirror copies_;
  walk_layout_view layout_;

  mutable std::mutex classes_mutex_;
  mutable std::map<std::pair<item_kind, std::vector<std::string>>, placed_classes> classes_;
};

}  // namespace sparsewalk::detail
