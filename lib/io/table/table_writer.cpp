#include "io/table/table_writer.hpp"

#include "io/table/table_reader.hpp"
#include "sparsewalk/io/table.hpp"

namespace sparsewalk::detail {
namespace {

bool has_commas(const std::filesystem::path& path) {
  table_writer::check_extension(path);
  return lower_case(path.extension().string()) == ".csv";
}

void check_name(std::string_view name) {
  if (name.find_first_of("\r\n") != std::string_view::npos || name.empty())
    throw invalid_input("a name cannot be empty or hold a line break");
}

std::string quoted_cell(std::string_view cell) {
  if (cell.empty() ||
      (cell.find_first_of(" \t,;\"{\r\n") == std::string_view::npos && !is_marked(cell)))
    return std::string(cell);
  std::string quoted = "\"";
  for (const char each : cell) quoted.append(each == '"' ? 2 : 1, each);
  return quoted + '"';
}

}  // namespace

table_writer::table_writer(const std::filesystem::path& path)
    : is_csv_(has_commas(path)), file_(path) {}

void table_writer::check_extension(const std::filesystem::path& path, std::string_view others) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".csv" || extension == ".txt" || extension == ".tsv") return;
  throw invalid_input("cannot write ", path.string(), ": it must end in ", others,
                      ".txt, .tsv or .csv");
}

void table_writer::add_name(std::string_view name) {
  check_name(name);
  add_text(name);
}

void table_writer::add_text(std::string_view text) {
  if (!is_csv_ || !is_like_formula(text)) return add_plain(quoted_cell(text));
  ++defused_;
  add_plain(quoted_cell('\'' + std::string(text)));
}

void table_writer::add_plain(std::string_view cell) { (row_ += cell) += is_csv_ ? ',' : '\t'; }

void table_writer::end_row() {
  row_.back() = '\n';
  file_.write(row_);
  row_.clear();
}

std::vector<std::string> table_writer::commit() {
  file_.commit();
  if (defused_ == 0) return {};
  return {message(
      defused_,
      " names begin like formulas, and got an apostrophe; a .tsv file keeps them as they are")};
}

std::string quoted_if_needed(std::string_view cell) {
  check_name(cell);
  return quoted_cell(cell);
}

}  // namespace sparsewalk::detail

namespace sparsewalk {

table_file::table_file(const std::filesystem::path& path)
    : writer_(std::make_unique<detail::table_writer>(path)) {}
table_file::~table_file() = default;

void table_file::add_row(const std::vector<std::string>& cells) {
  if (cells.empty()) throw invalid_input("a table's row needs a cell");
  for (const std::string& cell : cells) writer_->add_text(cell);
  writer_->end_row();
}

std::vector<std::string> table_file::commit() { return writer_->commit(); }

}  // namespace sparsewalk
