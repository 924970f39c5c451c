#include "sparsewalk/io/graph_table.hpp"

#include <set>

#include "io/graph_readers.hpp"

namespace sparsewalk {

struct graph_table::content {
  content(const std::filesystem::path& path, const graph_read_options& options,
          molecule_toolkit parser)
      : toolkit(std::move(parser)), opened(detail::open_graphs(path, options)) {
    if (const detail::molecule_file* file = molecules()) {
      size = file->size();
      columns = file->columns;
      smiles_column = file->smiles_column;
      notices = file->notices;
    } else {
      tabulate(std::get<graph_file>(opened));
    }
  }

  [[nodiscard]] const detail::molecule_file* molecules() const {
    return opened.index() == 0 ? std::get<0>(opened).get() : nullptr;
  }

  /// Graph features become properties too.
  void tabulate(const graph_file& file) {
    size = file.graphs.size();
    notices = file.notices;
    descriptions = file.descriptions;
    descriptions.resize(size);
    std::set<std::string> known;
    const auto set_cell = [&](std::size_t record, const std::string& name, std::string cell) {
      if (known.insert(name).second) columns.push_back(name);
      descriptions[record].properties[name] = std::move(cell);
    };
    for (std::size_t record = 0; record < size; ++record) {
      if (file.descriptions.empty()) {
        set_cell(record, "graph", std::to_string(record));
        continue;
      }
      set_cell(record, "title", file.descriptions[record].title);
      for (const auto& [name, cell] : file.descriptions[record].properties)
        set_cell(record, name, cell);
    }
    const batch_arrays arrays = file.graphs.arrays();
    for (const feature& column : arrays.graph_features) {
      for (std::size_t at = 0; !column.is_list() && !column.is_text && at < size * column.width;
           ++at) {
        const double real = column.is_integer() ? 0 : std::get<feature::reals>(column.values)[at];
        set_cell(at / column.width,
                 column.width == 1 ? column.name : text::message(column.name, at % column.width),
                 column.is_integer()
                     ? std::to_string(std::get<feature::integers>(column.values)[at])
                 : std::isnan(real) ? ""
                                    : text::exact_text(real));
      }
    }
  }

  void check(std::size_t record) const {
    if (record >= size)
      throw invalid_input("record ", record, " is out of range: the file has ", size);
  }

  molecule_toolkit toolkit;
  decltype(detail::open_graphs({}, {})) opened;
  std::size_t size = 0;
  std::vector<std::string> columns;
  std::string smiles_column;
  std::vector<std::string> notices;
  /// Of graphs that are no molecules.
  std::vector<graph_description> descriptions;
};

graph_table::graph_table(const std::filesystem::path& path, const graph_read_options& options,
                         molecule_toolkit toolkit)
    : content_(std::make_shared<const content>(path, options, std::move(toolkit))) {}

std::size_t graph_table::size() const { return content_->size; }
const std::vector<std::string>& graph_table::columns() const { return content_->columns; }
const std::string& graph_table::smiles_column() const { return content_->smiles_column; }
const std::vector<std::string>& graph_table::notices() const { return content_->notices; }

table_record graph_table::record(std::size_t number) const {
  content_->check(number);
  graph_description own;
  if (const detail::molecule_file* file = content_->molecules()) {
    detail::molecule_record found = file->record(number);
    own = {found.title, std::move(found.properties)};
    own.properties.emplace("title", found.title);
    if (file->has_smiles())
      own.properties[smiles_column().empty() ? "smiles" : smiles_column()] = found.text;
  } else {
    own = content_->descriptions[number];
  }
  table_record record{own.title, {}};
  for (const std::string& name : columns()) record.cells.push_back(std::move(own.properties[name]));
  return record;
}

graph_file graph_table::graphs(const std::vector<std::size_t>& records) const {
  for (const std::size_t number : records) content_->check(number);
  if (const detail::molecule_file* file = content_->molecules())
    return file->graphs(content_->toolkit, records);
  const auto& whole = std::get<graph_file>(content_->opened);
  graph_file part{whole.graphs.select(records), whole.format, {}};
  for (std::size_t at = 0; !whole.descriptions.empty() && at < records.size(); ++at)
    part.descriptions.push_back(whole.descriptions[records[at]]);
  return part;
}

}  // namespace sparsewalk
