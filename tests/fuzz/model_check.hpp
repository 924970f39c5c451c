#pragma once

// What must hold for any bytes under a model file's checksum, which stops only accidental damage.

#include <zlib.h>

#include "model/model.hpp"

namespace sparsewalk::test {

/// With the checksum that its other bytes call for.
inline std::string resealed(std::string bytes) {
  const std::size_t end = bytes.size() - 4;
  const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), end);
  for (std::size_t at = 0; at < 4; ++at) bytes[end + at] = static_cast<char>(sum >> (8 * at));
  return bytes;
}

/// The model works, or throws one of the library's errors. Returns whether it worked.
inline bool check_model(std::string_view bytes) try {
  if (bytes.size() < 4) return false;
  const host_executor cpu({.threads = 1});
  const std::string file = resealed(std::string(bytes));
  // Rows without a target take no room in the file, but do in each list of all rows.
  if (detail::model_from_bytes(cpu, file, "sparsewalk model ", {})->given_rows > 1000) return false;
  const gaussian_process model(cpu, file);
  static_cast<void>(model.description());
  const std::vector<model_target> targets = model.targets();
  const std::vector<prediction> left_out = model.leave_one_out();
  for (std::size_t at = 0; at < targets.size(); ++at) assess(targets[at], left_out.at(at));
  const labelled_graph path{.num_vertices = 3,
                            .edges = {{0, 1}, {1, 2}},
                            .vertex_features = {integer_feature("label", {0, 0, 1})}};
  std::vector<model_input> row = model.inputs();
  for (model_input& input : row) {
    if (input.graphs) input.graphs = make_batch({path});
    input.numbers.assign(input.graphs ? 0 : input.width, 0.5);
  }
  static_cast<void>(model.predict(row));
  static_cast<void>(model.explain(row));
  static_cast<void>(model.suggest(row, 1));
  static_cast<void>(model.updated(row, {{targets[0].name, {1}, targets[0].classes}}).to_bytes());
  return true;
} catch (const error&) {
  return false;
}

}  // namespace sparsewalk::test
