#include "io/matrix_readers.hpp"

namespace sparsewalk {

matrix_file read_matrix_market(const std::filesystem::path& path,
                               const matrix_read_options& options) {
  detail::text_reader file(path);
  return detail::parse_matrix_market(file, options);
}

matrix_file read_edge_list(const std::filesystem::path& path, const matrix_read_options& options) {
  detail::text_reader file(path);
  return detail::parse_edge_list(file, options);
}

matrix_file read_matrix(const std::filesystem::path& path, const matrix_read_options& options) {
  detail::text_reader file(path);
  return detail::is_matrix_market(file) ? detail::parse_matrix_market(file, options)
                                        : detail::parse_edge_list(file, options);
}

bool detail::is_matrix_market(text_reader& file) {
  // To an edge list the banner would be a comment, and the size line an edge.
  const bool has_banner =
      file.next_filled_line() && lower_case(file.line()).find("%matrixmarket") != std::string::npos;
  file.rewind();
  return has_banner || plain_name(file.path()).ends_with(".mtx");
}

}  // namespace sparsewalk
