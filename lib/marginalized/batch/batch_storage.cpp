#include "marginalized/batch/batch_storage.hpp"

#include <algorithm>

#include "marginalized/batch/feature_table.hpp"

namespace sparsewalk::detail {

batch_content::batch_content(batch_arrays unchecked)
    : arrays(std::move(unchecked)), symmetry(check_batch(arrays)), unmerged(arrays) {
  if (auto graphs = merge_graphs(arrays, symmetry.reverse)) {
    merged = std::make_unique<const batch_content>(std::move(*graphs), arrays);
  } else {
    make_layout();
  }
}

batch_content::batch_content(merged_graphs graphs, const batch_arrays& original)
    : arrays(std::move(graphs.arrays)),
      symmetry(check_batch(arrays)),
      unmerged(original),
      origin(std::move(graphs.origin)) {
  make_layout();
}

const walk_layout& batch_content::make_layout() const {
  const std::scoped_lock lock(mutex_);
  if (!owned_layout_)
    owned_layout_ =
        std::make_unique<const walk_layout>(arrays, origin.cell_sizes, symmetry.is_one_way);
  layout_.store(owned_layout_.get(), std::memory_order_release);
  return *owned_layout_;
}

feature_view view_in(arena& memory, const feature& column) {
  const auto share = [&](const auto& values) -> const void* { return memory.share(values); };
  return {std::visit(share, column.values),
          column.is_list() ? memory.share(column.offsets) : nullptr,
          static_cast<std::int32_t>(column.width), column.is_integer()};
}

batch_storage::batch_storage(std::shared_ptr<const batch_content> content,
                             const any_backend& backend)
    : content_(std::move(content)), memory_(backend) {
  if (content_->merged) {
    merged_ = std::make_unique<const batch_storage>(
        std::shared_ptr<const batch_content>(content_, content_->merged.get()), backend);
  } else {
    static_cast<void>(layout());
  }
}

const walk_layout_view& batch_storage::layout(bool is_reversed) const {
  const std::scoped_lock lock(mutex_);
  if (!layouts_) {
    const auto made = content_->layout().views(content_->arrays, memory_);
    memory_.wait();
    layouts_ = made;
  }
  return (*layouts_)[is_reversed ? 1 : 0];
}

const feature& batch_storage::find(item_kind kind, const std::string& name) const {
  const auto& table = kind == item_kind::vertex ? arrays().vertex_features : arrays().edge_features;
  if (const feature* column = find_feature(table, name)) return *column;
  std::vector<std::string> known(table.size());
  std::ranges::transform(table, known.begin(), &feature::name);
  throw invalid_input("there is no ", to_string(kind), " feature ", excerpt(name),
                      "; the graphs have ", printable(feature_names(table)),
                      suggestion(name, known));
}

template <class Arrays, class Make>
const Arrays& batch_storage::find_or_make(by_features<Arrays>& known, item_kind kind,
                                          const feature_set& names, Make make) const {
  const std::scoped_lock lock(mutex_);
  const auto key = std::pair(kind, names);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  Arrays made = make();
  memory_.wait();
  return known.emplace(key, std::move(made)).first->second;
}

const feature_view& batch_storage::values(item_kind kind, const std::string& name) const {
  return find_or_make(values_, kind, {name}, [&] { return view_in(memory_, find(kind, name)); });
}

const feature_classes& batch_storage::classes(item_kind kind, const feature_set& names) const {
  return find_or_make(classes_, kind, names, [&] {
    std::vector<const feature*> columns;
    columns.reserve(names.size());
    for (const std::string& name : names) columns.push_back(&find(kind, name));
    feature_classes made(arrays(), content_->symmetry.reverse, kind, columns, memory_.cpu);
    made.view = made.view_in(memory_);
    return made;
  });
}

const local_classes& batch_storage::classes_by_graph(item_kind kind,
                                                     const feature_set& names) const {
  const feature_classes& in_batch = classes(kind, names);
  return find_or_make(local_classes_, kind, names,
                      [&] { return local_classes(arrays(), kind, in_batch, memory_); });
}

const real_summary& batch_storage::summary(const feature& column) const {
  const std::scoped_lock lock(mutex_);
  return summaries_
      .try_emplace(column.name, std::get<feature::reals>(column.values), content_->symmetry.reverse)
      .first->second;
}

}  // namespace sparsewalk::detail
