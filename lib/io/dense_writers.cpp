#include <bit>
#include <optional>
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

struct dense_file::state {
  std::filesystem::path path;
  matrix_view<double> view;
  std::optional<detail::output_file> mapped;
  std::optional<array<double>> held;
};

dense_file::dense_file(const std::filesystem::path& path, const std::vector<std::size_t>& shape)
    : state_(std::make_unique<state>()) {
  const bool binary = is_npy(path);
  const std::size_t most_axes = binary ? 32 : 2;
  if (shape.empty() || shape.size() > most_axes) {
    throw invalid_input(message("cannot write ", path.string(), ": it holds 1 to ", most_axes,
                                " axes, and the array has ", shape.size(),
                                binary ? "" : "; use .npy"));
  }
  const std::size_t columns = shape.size() == 1 ? 1 : shape.back();
  std::size_t rows = shape.front();
  std::string shape_text = message(rows, ',');
  for (std::size_t axis = 1; axis < shape.size(); ++axis) {
    if (axis + 1 < shape.size()) rows = detail::checked_product(rows, shape[axis]);
    shape_text += message(axis == 1 ? " " : ", ", shape[axis]);
  }
  const std::size_t size = detail::checked_product(rows, columns);
  state_->path = path;
  if (!binary) {
    check_dense_output(path);
    state_->view = {state_->held.emplace(host_executor{}, size).data(), rows, columns};
    return;
  }
  const std::string header = npy_header(shape_text);
  detail::output_file& file = state_->mapped.emplace(path);
  file.write(header);
  // Twice the size, so that adding the header cannot overflow.
  std::byte* bytes =
      file.map(header.size() + detail::checked_product(size, 2 * sizeof(double)) / 2);
  state_->view = {reinterpret_cast<double*>(bytes + header.size()), rows, columns};
}

dense_file::dense_file(dense_file&&) noexcept = default;
dense_file& dense_file::operator=(dense_file&&) noexcept = default;
dense_file::~dense_file() = default;

matrix_view<double> dense_file::view() const {
  return state_ ? state_->view : matrix_view<double>{};
}

void dense_file::commit() {
  if (!state_) throw invalid_input("the file was committed already");
  const std::unique_ptr<state> last = std::move(state_);
  if (last->mapped) return last->mapped->commit();
  write_dense(last->path, last->view);
}

}  // namespace sparsewalk
