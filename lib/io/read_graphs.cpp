#include "io/text_reader.hpp"
#include "sparsewalk/io/tu.hpp"
#include "sparsewalk/io/xyz.hpp"

namespace sparsewalk {
namespace {

bool is_tu(const std::filesystem::path& path) {
  std::error_code failure;
  const auto status = std::filesystem::status(path, failure);
  return is_directory(status) || (!failure && detail::plain_name(path).ends_with("_a.txt"));
}

bool is_xyz(const std::filesystem::path& path) {
  const std::string name = detail::plain_name(path);
  return name.ends_with(".xyz") || name.ends_with(".extxyz");
}

}  // namespace

bool is_graph_collection(const std::filesystem::path& path) { return is_tu(path) || is_xyz(path); }

graph_file read_graphs(const std::filesystem::path& path) {
  if (is_tu(path)) return read_tu(path);
  if (is_xyz(path)) return read_xyz(path);
  std::error_code failure;
  static_cast<void>(std::filesystem::status(path, failure));
  throw io_error(detail::message(
      "cannot read ", path.string(), ": ",
      failure ? failure.message() : "expected the folder of a TU data set, or a .xyz file"));
}

}  // namespace sparsewalk
