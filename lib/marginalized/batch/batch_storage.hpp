#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "marginalized/batch/batch_arrays.hpp"
#include "marginalized/batch/local_classes.hpp"
#include "marginalized/batch/merged_graphs.hpp"
#include "marginalized/batch/real_summary.hpp"
#include "marginalized/batch/recent_results.hpp"
#include "marginalized/batch/walk_layout.hpp"
#include "sparsewalk/detail/graph/feature_view.hpp"

namespace sparsewalk::detail {

/// Validated graphs in host memory. A batch on a GPU keeps them too, to plan work and name faults.
struct batch_content {
  explicit batch_content(batch_arrays unchecked);
  batch_content(merged_graphs graphs, const batch_arrays& original);
  batch_content(const batch_content&) = delete;
  batch_content& operator=(const batch_content&) = delete;

  /// Most calls solve the merged graphs, so where there are some, this is made on first use.
  [[nodiscard]] const walk_layout& layout() const {
    const walk_layout* made = layout_.load(std::memory_order_acquire);
    return made != nullptr ? *made : make_layout();
  }

  batch_arrays arrays;
  edge_symmetry symmetry;
  /// The graphs as the user knows them: `arrays`, unless those are merged.
  const batch_arrays& unmerged;
  merge_origin origin;
  /// Null if there is nothing to merge.
  std::unique_ptr<const batch_content> merged;

 private:
  const walk_layout& make_layout() const;

  mutable std::mutex mutex_;
  mutable std::unique_ptr<const walk_layout> owned_layout_;
  mutable std::atomic<const walk_layout*> layout_ = nullptr;
};

feature_view view_in(arena& memory, const feature& column);

class batch_storage;

/// Some graphs of a storage, by their numbers in it.
struct batch_selection {
  const batch_storage& storage;
  const std::vector<std::int32_t>& members;
};

/// What the copies and selections of one batch share.
class batch_storage {
 public:
  using feature_set = std::vector<std::string>;

  batch_storage(std::shared_ptr<const batch_content> content, const any_backend& backend);

  [[nodiscard]] const std::shared_ptr<const batch_content>& content() const { return content_; }
  [[nodiscard]] const batch_arrays& arrays() const { return content_->arrays; }
  [[nodiscard]] const graph_shape& shape(std::int32_t graph) const {
    return content_->layout().shapes[graph];
  }
  [[nodiscard]] const any_backend& backend() const { return memory_; }
  /// With `is_reversed`, all edges lead the other way.
  [[nodiscard]] const walk_layout_view& layout(bool is_reversed = false) const;

  /// The same graphs with their equivalent vertices merged, or else this storage.
  [[nodiscard]] const batch_storage& merged() const { return merged_ ? *merged_ : *this; }

  /// Throws `invalid_input` for an unknown name, listing the features that exist.
  [[nodiscard]] const feature& find(item_kind kind, const std::string& name) const;

  // Each of these three is worked out and uploaded on first use, and kept.
  [[nodiscard]] const feature_view& values(item_kind kind, const std::string& name) const;
  [[nodiscard]] const feature_classes& classes(item_kind kind, const feature_set& names) const;
  [[nodiscard]] const local_classes& classes_by_graph(item_kind kind,
                                                      const feature_set& names) const;

  /// The summary of an edge feature of single reals, which is also made once and kept.
  [[nodiscard]] const real_summary& summary(const feature& column) const;

  /// A cache for results that depend on a kernel as well, such as self-similarities.
  [[nodiscard]] recent_results& recent() const { return recent_; }

  template <class Space>
  static graph_batch<Space> make_handle(std::shared_ptr<const batch_content> content,
                                        const any_backend& backend,
                                        std::vector<std::int32_t> members) {
    return {std::make_shared<const batch_storage>(std::move(content), backend), std::move(members)};
  }

  template <class Space>
  static batch_selection selection_of(const graph_batch<Space>& batch) {
    return {*batch.storage_, *batch.members_};
  }

 private:
  std::shared_ptr<const batch_content> content_;
  mutable arena memory_;
  mutable std::optional<std::array<walk_layout_view, 2>> layouts_;
  std::unique_ptr<const batch_storage> merged_;

  template <class Arrays>
  using by_features = std::map<std::pair<item_kind, feature_set>, Arrays>;

  template <class Arrays, class Make>
  const Arrays& find_or_make(by_features<Arrays>& known, item_kind kind, const feature_set& names,
                             Make make) const;

  mutable std::mutex mutex_;
  mutable by_features<feature_view> values_;
  mutable by_features<feature_classes> classes_;
  mutable by_features<local_classes> local_classes_;
  mutable std::map<std::string, real_summary> summaries_;
  mutable recent_results recent_;
};

}  // namespace sparsewalk::detail
