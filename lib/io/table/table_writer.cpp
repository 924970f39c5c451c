#include "io/table/table_writer.hpp"

#include "io/table/table_reader.hpp"

namespace sparsewalk::detail {
namespace {

bool has_commas(const std::filesystem::path& path) {
  table_writer::check_extension(path);
  return lower_case(path.extension().string()) == ".csv";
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
  if (!is_csv_ || !is_like_formula(name)) return add_plain(quoted_if_needed(name));
  ++defused_;
  add_plain(quoted_if_needed('\'' + std::string(name)));
}

void table_writer::add_plain(std::string_view cell) {
  if (!row_.empty()) row_ += is_csv_ ? ',' : '\t';
  row_ += cell;
}

void table_writer::end_row() {
  file_.write(row_ += '\n');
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
  if (cell.find_first_of("\r\n") != std::string_view::npos || cell.empty())
    throw invalid_input("a name cannot be empty or hold a line break");
  if (cell.find_first_of(" \t,;\"{") == std::string_view::npos && !is_marked(cell))
    return std::string(cell);
  std::string quoted = "\"";
  for (const char each : cell) quoted.append(each == '"' ? 2 : 1, each);
  return quoted + '"';
}

}  // namespace sparsewalk::detail
