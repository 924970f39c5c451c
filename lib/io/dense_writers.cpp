#include <bit>
#include <string>

#include "io/output_file.hpp"
#include "io/text_reader.hpp"
#include "sparsewalk/io/dense.hpp"

namespace sparsewalk {
namespace {

using detail::message;

bool is_npy(const std::filesystem::path& path) {
  const std::string extension = detail::lower_case(path.extension().string());
  if (extension != ".npy" && extension != ".csv") {
    throw invalid_input(message("cannot write ", path.string(), ": it must end in .npy or .csv"));
  }
  return extension == ".npy";
}

/// Version 1.0 of NumPy's format: a magic string, a length, and a dictionary padded to 64 bytes.
std::string npy_header(std::string_view shape) {
  constexpr std::string_view magic("\x93NUMPY\x01\x00", 8);
  std::string fields =
      message("{'descr': '", std::endian::native == std::endian::little ? '<' : '>',
              "f8', 'fortran_order': False, 'shape': (", shape, "), }");
  fields.append(63 - (magic.size() + 2 + fields.size()) % 64, ' ');
  fields += '\n';
  return message(magic, static_cast<char>(fields.size() % 256),
                 static_cast<char>(fields.size() / 256), fields);
}

void write_rows(const std::filesystem::path& path, matrix_view<const double> values,
                std::string_view shape) {
  const bool binary = is_npy(path);
  detail::output_file file(path);
  if (binary) file.write(npy_header(shape));
  std::string line;
  for (std::size_t index = 0; index < values.rows(); ++index) {
    const span<const double> row = values.row(index);
    if (binary) {
      file.write({reinterpret_cast<const char*>(row.data()), row.size() * sizeof(double)});
      continue;
    }
    line.clear();
    for (const double value : row) (line += line.empty() ? "" : ",") += detail::exact_text(value);
    file.write(line += '\n');
  }
  file.commit();
}

}  // namespace

void write_dense(const std::filesystem::path& path, matrix_view<const double> values) {
  write_rows(path, values, message(values.rows(), ", ", values.columns()));
}

void write_dense(const std::filesystem::path& path, span<const double> values) {
  write_rows(path, {values.data(), values.size(), 1}, message(values.size(), ','));
}

void check_dense_output(const std::filesystem::path& path) {
  is_npy(path);
  const detail::output_file probe(path);
}

}  // namespace sparsewalk
