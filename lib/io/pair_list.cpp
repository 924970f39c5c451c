#include "sparsewalk/io/pair_list.hpp"

#include "io/table/table_reader.hpp"

namespace sparsewalk {

pair_file read_pairs(const std::filesystem::path& path, const table_options& options) {
  detail::text_reader file(path);
  detail::table_reader table(file, options);
  const auto index = [&](std::string_view cell) {
    const std::int64_t value = file.integer(cell);
    if (value < 0) file.refuse("graphs are counted from 0, so ", value, " is no index");
    return static_cast<std::size_t>(value);
  };
  const auto& ahead = table.ahead();
  while (ahead.size() > 1 && !table.has_number(ahead[0]) && !table.has_number(ahead[1]))
    table.skip("a title");
  const auto titles =
      table.take_header(!ahead.empty() && (!table.has_number(ahead[0]) ||
                                           (ahead[0].size() == 3 && table.has_row_names())));
  const std::size_t first =
      !titles.empty() && titles[0].empty() ? 1 : 0;  // Past the rows' numbers.
  pair_file found;
  while (table.next_row()) {
    const auto& cells = table.cells();
    if (cells.size() != first + 2)
      file.refuse("expected two indices, not ", text::excerpt(file.line()));
    found.pairs.push_back({index(cells[first]), index(cells[first + 1])});
  }
  found.notices = table.finish();
  return found;
}

}  // namespace sparsewalk
