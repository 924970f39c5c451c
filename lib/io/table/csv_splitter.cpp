#include "io/table/csv_splitter.hpp"

#include <algorithm>

namespace sparsewalk::detail {

void csv_splitter::restart(unsigned char options) {
  const unsigned char separator = csv_get_delim(&parser_);
  csv_free(&parser_);
  csv_init(&parser_, options);
  csv_set_delim(&parser_, separator);
  text_.clear();
  ends_.clear();
}

bool csv_splitter::feed(std::string_view line) {
  (line_ = line) += '\n';
  if (csv_get_delim(&parser_) == ' ') std::ranges::replace(line_, '\t', ' ');
  // An exception must not pass through libcsv, which is C, so its callbacks never allocate.
  text_.reserve(text_.size() + csv_get_buffer_size(&parser_) + line_.size());
  ends_.reserve(ends_.size() + std::ranges::count(line_, csv_get_delim(&parser_)) + 1);
  csv_set_blk_size(&parser_, line_.size());
  const auto add_cell = [](void* text, std::size_t size, void* splitter) {
    auto& self = *static_cast<csv_splitter*>(splitter);
    self.ends_.push_back(self.text_.append(static_cast<const char*>(text), size).size());
  };
  const auto end_row = [](int /*last*/, void* splitter) {
    static_cast<csv_splitter*>(splitter)->has_ended_ = true;
  };
  has_ended_ = false;
  csv_parse(&parser_, line_.data(), line_.size(), add_cell, end_row, this);
  if (csv_error(&parser_) == CSV_ENOMEM) throw std::bad_alloc();
  return has_ended_;
}

const char* csv_splitter::split(std::string_view line, char separator, text_reader& file) {
  cells.clear();
  text_.clear();
  ends_.clear();
  csv_set_delim(&parser_, separator);
  if (!trimmed(line).empty() && !feed(line)) {
    // A row may have a stray quote, as in 5" pipe, but one that takes in further lines may not.
    constexpr int max_lines = 256;
    restart(CSV_STRICT);
    const std::size_t first_line = file.line_number();
    for (int lines = 1; !feed(line) && csv_error(&parser_) == CSV_SUCCESS; ++lines) {
      if (separator == ' ' || lines == max_lines || !file.next_line()) break;
      line = file.line();
    }
    if (!has_ended_) {
      const bool is_malformed = csv_error(&parser_) != CSV_SUCCESS;
      restart(0);
      file.point_at(first_line);
      return is_malformed ? "a quote is stray, or is not closed" : "a quote is not closed";
    }
    csv_set_opts(&parser_, 0);
  }
  for (std::size_t start = 0; const std::size_t end : ends_) {
    if (end > start || separator != ' ') cells.emplace_back(text_.data() + start, end - start);
    start = end;
  }
  return nullptr;
}

}  // namespace sparsewalk::detail
