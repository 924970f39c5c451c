#include "io/text_reader.hpp"
#include "sparsewalk/io/tu.hpp"
#include "sparsewalk/io/xyz.hpp"

namespace sparsewalk {

graph_file read_graphs(const std::filesystem::path& path) {
  std::error_code failure;
  const auto status = std::filesystem::status(path, failure);
  const std::string name = detail::plain_name(path);
  if (is_directory(status) || (!failure && name.ends_with("_a.txt"))) return read_tu(path);
  if (name.ends_with(".xyz") || name.ends_with(".extxyz")) return read_xyz(path);
  throw io_error(detail::message(
      "cannot read ", path.string(), ": ",
      failure ? failure.message() : "expected the folder of a TU data set, or a .xyz file"));
}

}  // namespace sparsewalk
