#include "sparsewalk/io/pair_list.hpp"

#include "io/text_reader.hpp"

namespace sparsewalk {

std::vector<graph_pair> read_pairs(const std::filesystem::path& path) {
  detail::text_reader file(path);
  const auto index = [&](std::string_view field) {
    const std::int64_t value = file.integer(field);
    if (value < 0) file.refuse("graphs are counted from 0, so ", value, " is no index");
    return static_cast<std::size_t>(value);
  };
  std::vector<graph_pair> pairs;
  while (file.next_filled_line()) {
    if (file.line()[file.line().find_first_not_of(" \t")] == '#') continue;
    const auto& fields = file.fields(detail::text_reader::separators::blanks_or_comma);
    if (fields.size() != 2) file.refuse("expected two indices, not ", detail::excerpt(file.line()));
    pairs.push_back({index(fields[0]), index(fields[1])});
  }
  return pairs;
}

}  // namespace sparsewalk
