#include <bit>
#include <optional>
#include <string>

#include "io/output/output_file.hpp"
#include "sparsewalk/io/dense.hpp"

namespace sparsewalk {
namespace {

using text::message;

bool is_npy(const std::filesystem::path& path) {
  const std::string extension = text::lower_case(path.extension().string());
  if (extension != ".npy" && extension != ".csv") {
    throw invalid_input("cannot write ", path.string(), ": it must end in .npy or .csv");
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

void write_csv(detail::output_file& file, matrix_view<const double> values) {
  std::string line;
  for (std::size_t row = 0; row < values.rows(); ++row) {
    line.clear();
    for (const double value : values.row(row))
      (line += line.empty() ? "" : ",") += text::exact_text(value);
    file.write(line += '\n');
  }
}

/// Column 0 of each row is its number, from 1.
void write_libsvm(detail::output_file& file, matrix_view<const double> values,
                  const std::vector<double>& labels) {
  std::string line;
  for (std::size_t row = 0; row < values.rows(); ++row) {
    line = text::exact_text(labels[row]) + " 0:" + std::to_string(row + 1);
    for (std::size_t column = 0; column < values.columns(); ++column) {
      (((line += ' ') += std::to_string(column + 1)) += ':') +=
          text::exact_text(values(row, column));
    }
    file.write(line += '\n');
  }
}

void write_rows(const std::filesystem::path& path, matrix_view<const double> values,
                std::string_view shape) {
  const bool binary = is_npy(path);
  detail::output_file file(path);
  if (binary) {
    file.write(npy_header(shape));
    for (std::size_t row = 0; row < values.rows(); ++row) {
      file.write({reinterpret_cast<const char*>(values.row(row).data()),
                  values.columns() * sizeof(double)});
    }
  } else {
    write_csv(file, values);
  }
  file.commit();
}

}  // namespace

void write_dense(const std::filesystem::path& path, matrix_view<const double> values) {
  write_rows(path, values, message(values.rows(), ", ", values.columns()));
}

void write_dense(const std::filesystem::path& path, std::span<const double> values) {
  write_rows(path, {values.data(), values.size(), 1}, message(values.size(), ','));
}

void check_dense_output(const std::filesystem::path& path) {
  is_npy(path);
  const detail::output_file probe(path);
}

bool is_libsvm_output(const std::filesystem::path& path) {
  const std::string extension = text::lower_case(path.extension().string());
  return extension == ".libsvm" || extension == ".svm";
}

struct dense_file::state {
  explicit state(const std::filesystem::path& path) : file(path) {}

  detail::output_file file;
  matrix_view<double> view;
  /// The values in memory, unless the file is mapped.
  std::optional<array<double>> held;
  std::optional<std::vector<double>> libsvm_labels;
};

dense_file::dense_file(const std::filesystem::path& path, const std::vector<std::size_t>& shape,
                       std::vector<double> labels) {
  const bool is_libsvm = is_libsvm_output(path);
  const bool binary = !is_libsvm && is_npy(path);
  if (is_libsvm && (shape.size() != 2 || labels.size() != shape[0])) {
    throw invalid_input("cannot write ", path.string(),
                        ": LIBSVM's format holds a matrix with a label for each row");
  }
  const std::size_t most_axes = binary ? 32 : 2;
  if (shape.empty() || shape.size() > most_axes) {
    throw invalid_input("cannot write ", path.string(), ": it holds 1 to ", most_axes,
                        " axes, and the array has ", shape.size(), binary ? "" : "; use .npy");
  }
  const std::size_t columns = shape.size() == 1 ? 1 : shape.back();
  std::size_t rows = shape.front();
  std::string shape_text = message(rows, ',');
  for (std::size_t axis = 1; axis < shape.size(); ++axis) {
    if (axis + 1 < shape.size()) rows = detail::checked_product(rows, shape[axis]);
    shape_text += message(axis == 1 ? " " : ", ", shape[axis]);
  }
  const std::size_t size = detail::checked_product(rows, columns);
  state_ = std::make_unique<state>(path);
  detail::output_file& file = state_->file;
  if (!binary) {
    state_->view = {state_->held.emplace(host_executor{}, size).data(), rows, columns};
    // Most computed values take 16 or 17 digits.
    constexpr std::size_t number_bytes = 18;
    file.reserve(size * (number_bytes + (is_libsvm ? std::to_string(columns).size() + 1 : 0)));
    if (is_libsvm) state_->libsvm_labels = std::move(labels);
    return;
  }
  const std::string header = npy_header(shape_text);

  file.write(header);
  // Checking twice the size shows that adding the header cannot overflow.
  std::byte* bytes =
      file.map(header.size() + detail::checked_product(size, 2 * sizeof(double)) / 2);
  state_->view = {reinterpret_cast<double*>(bytes + header.size()), rows, columns};
}

dense_file::dense_file(dense_file&&) noexcept = default;
dense_file& dense_file::operator=(dense_file&&) noexcept = default;
dense_file::~dense_file() = default;

matrix_view<double> dense_file::view() const& {
  return state_ ? state_->view : matrix_view<double>{};
}

void dense_file::commit() {
  if (!state_) throw invalid_input("the file was committed already");
  const std::unique_ptr<state> last = std::move(state_);
  if (last->libsvm_labels) {
    write_libsvm(last->file, last->view, *last->libsvm_labels);
  } else if (last->held) {
    write_csv(last->file, last->view);
  }
  last->file.commit();
}

}  // namespace sparsewalk
