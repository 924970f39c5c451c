// A model file is the line "sparsewalk model 2", a portable binary archive of cereal's, and the
// CRC-32 of both in four bytes, lowest first. The functions here list the archive's fields in their
// order, so a change to one of them needs a new version. Version 1 has fewer of them.

#include <zlib.h>

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include "marginalized/microkernel/syntax.hpp"
#include "model/archive_reader.hpp"
#include "model/matrices.hpp"
#include "model/model.hpp"

namespace sparsewalk {

// cereal finds these by their arguments' namespaces.
template <class Archive>
void serialize(Archive& archive, feature& each) {
  archive(each.name, each.values, each.width, each.offsets, each.record_bytes, each.is_text);
}
template <class Archive>
void serialize(Archive& archive, batch_arrays& each) {
  archive(each.vertex_offsets, each.edge_offsets, each.targets, each.weights, each.vertex_features,
          each.edge_features, each.start_weights);
}
template <class Archive>
void serialize(Archive& archive, model_target& each) {
  archive(each.name, each.values, each.classes);
}
template <class Archive>
void serialize(Archive& archive, prediction& each) {
  archive(each.values, each.deviations, each.probabilities);
}
template <class Archive>
void serialize(Archive& archive, graph_read_options& each) {
  archive(each.explicit_hydrogens, each.geometry, each.distances.cutoff, each.distances.weight.a,
          each.distances.weight.b);
}
template <class Archive>
void serialize(Archive& archive, microkernel& each) {
  std::string text = each.is_given() ? to_string(each) : "";
  archive(text);
  if (Archive::is_loading::value && !text.empty()) each = parse_microkernel(text);
}
template <class Archive>
void serialize(Archive& archive, marginalized_kernel& each) {
  archive(each.vertex, each.edge, each.start, each.q, each.lmin, each.normalize, each.q_bounds.low,
          each.q_bounds.high, each.q_bounds.fixed);
}

namespace detail {

template <class Archive>
void serialize(Archive& archive, input_recipe& each) {
  archive(each.name, each.kind, each.width, each.kernel, each.vertex_labels, each.edge_labels);
}
template <class Archive>
void serialize(Archive& archive, input_scaling& each) {
  archive(each.means, each.inverse_deviations, each.median_distance, each.mean_self);
}
template <class Archive>
void serialize(Archive& archive, streamed_rows& each) {
  archive(each.targets, each.keys, each.left_out);
}

namespace {

constexpr int model_version = 2;

std::string checksum_of(std::string_view bytes) {
  const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return {static_cast<char>(sum), static_cast<char>(sum >> 8), static_cast<char>(sum >> 16),
          static_cast<char>(sum >> 24)};
}

void require_fit(bool holds, const char* what) {
  if (!holds) throw invalid_input(what, " do not fit together");
}

/// The fields that version 2 adds, for reading or writing.
template <class Archive, class Model>
void take_later_fields(Archive& archive, Model& model) {
  archive(model.reading.directed, model.streamed);
  for (auto& input : model.recipe.inputs) archive(input.kernel.size_scale);
  for (auto& items : model.items) archive(items.solved_pairs);
  for (auto& target : model.fitted) archive(target.offsets, target.spread, target.variance_scale);
}

void write_model(cereal::PortableBinaryOutputArchive& archive, const model_state& model) {
  archive(model.recipe.inputs, model.recipe.form.text, model.targets, model.rows, model.given_rows,
          model.scalings, model.reading, model.toolkit.version);
  for (std::size_t at = 0; at < model.items.size(); ++at) {
    const input_items& items = model.items[at];
    archive(items.item_of, items.numbers, items.selves);
    if (!model.recipe.inputs[at].has_graphs()) continue;
    const batch_arrays arrays = items.graphs_on(model.backend.cpu).arrays();
    archive(arrays, arrays.directed);
  }
  for (const target_model& target : model.fitted) {
    archive(target.parameters, target.weights, target.precisions, target.calibration,
            SPARSEWALK_ON(model.backend, packed_triangle, target.factor, target.rows.size()));
  }
  take_later_fields(archive, model);
}

input_items read_items(archive_reader& archive, const model_state& model, std::size_t input,
                       int version) {
  const input_recipe& recipe = model.recipe.inputs[input];
  input_items items;
  archive(items.item_of, items.numbers, items.selves);
  items.count = items.item_of.size();
  require_fit(recipe.kind >= input_kind::numbers && recipe.kind <= input_kind::structures &&
                  (!recipe.has_graphs() || recipe.width == 0 ||
                   recipe.width == num_size_descriptors || recipe.needs_toolkit()),
              "its inputs");
  if (recipe.has_graphs()) {
    batch_arrays arrays;
    archive(arrays);
    if (version > 1) archive(arrays.directed);
    items.set_graphs(model.backend, recipe, make_batch(std::move(arrays)));
  }
  const input_scaling& scaling = model.scalings[input];
  require_fit(
      items.item_of.size() == model.rows.size() &&
          items.numbers.size() == checked_product(items.count, recipe.width) &&
          items.selves.size() == (model.recipe.solves_kernel(input) ? items.count : 0) &&
          scaling.means.size() == recipe.width &&
          scaling.inverse_deviations.size() == recipe.width &&
          std::ranges::all_of(items.item_of, [&](std::size_t item) { return item < items.count; }),
      "its rows and their values");
  return items;
}

target_model read_target(archive_reader& archive, const model_state& model,
                         const model_target& given) {
  check_values(given, model.rows.size());
  target_model target(given, all_rows(model.rows.size()));
  std::vector<double> triangle;
  archive(target.parameters, target.weights, target.precisions, target.calibration, triangle);
  const std::size_t size = target.rows.size();
  require_fit(
      target.parameters.size() == model.recipe.form.parameter_names.size() &&
          target.weights.size() == size * target.outputs() && target.precisions.size() == size &&
          triangle.size() == triangle_size(size) &&
          target.calibration.size() == (given.classes.empty() ? 0 : given.classes.size() + 1),
      "a target's arrays");
  target.memory = std::make_shared<arena>(model.backend);
  target.factor = square_on(*target.memory, triangle, size);
  return target;
}

void check_later_fields(const model_state& model) {
  for (const input_items& items : model.items)
    require_fit(
        items.solved_pairs.empty() || items.solved_pairs.size() == triangle_size(items.count),
        "its graphs and pairs");
  for (const target_model& target : model.fitted)
    require_fit(target.offsets.size() == target.outputs(), "a target's arrays");
  if (!model.streamed) return;
  const auto& [targets, keys, left_out] = *model.streamed;
  // An unfinished fit has no keys yet.
  require_fit(targets.size() == model.targets.size() &&
                  keys.size() == (left_out.empty() ? 0 : model.given_rows) &&
                  left_out.size() == (keys.empty() ? 0 : targets.size()),
              "its landmarks and rows");
  for (const model_target& target : targets) check_values(target, model.given_rows);
}

void read_model(archive_reader& archive, model_state& model, int version) {
  std::string covariance;
  archive(model.recipe.inputs, covariance, model.targets, model.rows, model.given_rows,
          model.scalings, model.reading, model.toolkit.version);
  require_fit(
      !model.targets.empty() && model.scalings.size() == model.recipe.inputs.size() &&
          std::ranges::all_of(model.rows, [&](std::size_t row) { return row < model.given_rows; }),
      "its parts");
  model.recipe.set_covariance(covariance);
  for (std::size_t input = 0; input < model.scalings.size(); ++input)
    model.items.push_back(read_items(archive, model, input, version));
  for (const model_target& target : model.targets)
    model.fitted.push_back(read_target(archive, model, target));
  if (version == 1) return;
  take_later_fields(archive, model);
  check_later_fields(model);
}

/// Another version of RDKit must give the training molecules their descriptors again. Versions
/// perceive the rings of a rare molecule differently, so one in a hundred may differ.
void check_descriptors(const model_state& model, std::size_t input,
                       const descriptor_toolkit& toolkit) {
  const input_recipe& recipe = model.recipe.inputs[input];
  if (!recipe.needs_toolkit()) return;
  if (!toolkit.describe)
    throw io_error(
        "it needs descriptors from RDKit, which is not installed or not part of this build");
  if (toolkit.version == model.toolkit.version) return;
  const input_items& items = model.items[input];
  const std::size_t step = divide_up(items.count, 500);
  const auto sample = items.graphs_on(model.backend.cpu).slice(0, items.count, step);
  const std::vector<double> numbers =
      describe_graphs(model.backend.cpu, recipe, sample, toolkit, {});
  for (std::size_t column = 0; column < num_descriptors; ++column) {
    std::size_t unlike = 0;
    for (std::size_t row = 0; row < sample.size(); ++row) {
      const double now = numbers[row * num_descriptors + column];
      const double then = items.numbers[row * step * num_descriptors + column];
      // Versions differ in the last digits of atomic weights.
      unlike +=
          std::isnan(now) != std::isnan(then) || std::abs(now - then) > 1e-6 + 1e-4 * std::abs(then)
              ? 1
              : 0;
    }
    if (100 * unlike <= sample.size()) continue;
    throw io_error(
        "it was fitted with RDKit ", printable(model.toolkit.version), ", and RDKit ",
        toolkit.version, " gives other values of descriptor ", column,
        column < rdkit_properties.size() ? message(" (", rdkit_properties[column], ')') : "",
        " for ", unlike, " of ", sample.size(), " training molecules; fit it again");
  }
}

/// The version, and the archive.
std::pair<int, std::string_view> archive_in(std::string_view bytes, std::string_view banner) {
  if (!bytes.starts_with(banner)) throw io_error("it is no model file of sparsewalk's");
  const std::string_view body = bytes.substr(0, bytes.size() - 4);
  if (body.size() < banner.size() || checksum_of(body) != bytes.substr(body.size()))
    throw io_error("it is damaged or cut short: its checksum is wrong");
  const std::string_view rest = body.substr(banner.size());
  for (int version = 1; version <= model_version; ++version) {
    if (const std::string line = message(version, '\n'); rest.starts_with(line))
      return {version, rest.substr(line.size())};
  }
  throw io_error("it has the format ", excerpt(rest.substr(0, rest.find('\n'))),
                 " of a later release; upgrade sparsewalk");
}

}  // namespace

std::string model_to_bytes(const model_state& model, std::string_view banner) {
  for (const input_recipe& input : model.recipe.inputs) {
    for (const microkernel* part : {&input.kernel.vertex, &input.kernel.edge}) {
      if (holds(microkernel_access::postfix(*part), operation::custom))
        throw invalid_input("the kernel of ", excerpt(input.name),
                            " holds a callable, and a model file holds no code");
    }
  }
  std::ostringstream stream;
  stream.exceptions(std::ios::badbit);
  stream << banner << model_version << '\n';
  cereal::PortableBinaryOutputArchive archive(stream);
  write_model(archive, model);
  stream << checksum_of(stream.view());
  return std::move(stream).str();
}

std::shared_ptr<const model_state> model_from_bytes(const any_executor& exec,
                                                    std::string_view bytes, std::string_view banner,
                                                    const descriptor_toolkit& descriptors) {
  const auto model = std::make_shared<model_state>();
  model->backend = any_backend::of(exec);
  const auto [version, content] = archive_in(bytes, banner);
  try {
    archive_reader archive(content);
    read_model(archive, *model, version);
  } catch (const device_error&) {
    throw;
  } catch (const out_of_memory&) {
    throw;
  } catch (const std::exception& fault) {
    throw io_error("it is damaged: ", fault.what());
  }
  for (std::size_t input = 0; input < model->items.size(); ++input)
    check_descriptors(*model, input, descriptors);
  model->toolkit.describe = descriptors.describe;
  return model;
}

}  // namespace detail
}  // namespace sparsewalk
