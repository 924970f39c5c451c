#include "sparsewalk/io/pair_list.hpp"

#include <algorithm>

#include "io/table_reader.hpp"

namespace sparsewalk {

pair_file read_pairs(const std::filesystem::path& path) {
  detail::text_reader file(path);
  detail::table_reader table(file);
  const auto index = [&](std::string_view cell) {
    const std::int64_t value = file.integer(cell);
    if (value < 0) file.refuse("graphs are counted from 0, so ", value, " is no index");
    return static_cast<std::size_t>(value);
  };
  const auto is_number = [&](std::string_view cell) { return table.as_real(cell).has_value(); };
  pair_file found;
  while (table.next_row()) {
    const auto& cells = table.cells();
    if (found.pairs.empty() && found.notices.size() < 2 && std::ranges::none_of(cells, is_number)) {
      found.notices.push_back(table.taken_as("a header"));
      continue;
    }
    if (cells.size() != 2) file.refuse("expected two indices, not ", detail::excerpt(file.line()));
    found.pairs.push_back({index(cells[0]), index(cells[1])});
  }
  return found;
}

}  // namespace sparsewalk
