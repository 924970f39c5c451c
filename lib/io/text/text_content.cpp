#include "io/text/text_content.hpp"

#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <system_error>

namespace sparsewalk::detail {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 20;
constexpr std::size_t max_line_bytes = std::size_t{1} << 26;
// Real data shrinks to a tenth or so, and a file made to fill the memory to a thousandth.
constexpr std::size_t max_inflation = 100;
constexpr std::size_t free_inflated_bytes = std::size_t{1} << 28;

template <class... Parts>
[[noreturn]] void refuse_content(const text_content& content, const Parts&... cause) {
  throw io_error("cannot read ", content.name, ": ", cause...);
}

bool is_utf16(const text_content& content) {
  return content.text().starts_with("\xFF\xFE") || content.text().starts_with("\xFE\xFF");
}

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

void check_is_text(const text_content& content, std::string_view part) {
  if (part.find('\0') != std::string_view::npos)
    refuse_content(content, "it is not UTF-8 or ASCII text; of archives, only gzip is read");
}

void make_room(text_content& content, std::size_t bytes) try {
  array<char> larger(host_executor{}, bytes);
  std::copy_n(content.bytes.data(), content.size, larger.data());
  content.bytes = std::move(larger);
} catch (const out_of_memory& fault) {
  throw out_of_memory("cannot read ", content.name, ": ", fault.what());
}

/// zlib passes a file that is not compressed through unchanged.
void read_bytes(gzFile file, std::size_t size_on_disk, text_content& content) {
  make_room(content, std::min(block_bytes, size_on_disk + 1));
  for (std::size_t line_start = 0;;) {
    if (content.size == content.bytes.size())
      make_room(content, std::max(2 * content.size, size_on_disk + 1));
    char* next = content.bytes.data() + content.size;
    const int count =
        gzread(file, next, std::min(block_bytes, content.bytes.size() - content.size));
    if (count <= 0) return;
    const std::string_view block(next, count);
    content.size += count;
    if (!is_utf16(content)) check_is_text(content, block);
    const auto line_end = std::find_if(block.rbegin(), block.rend(), is_line_end);
    if (line_end != block.rend()) line_start = content.size - (line_end - block.rbegin());
    // XML may be all on one line, so the limit on a line does not hold for it.
    if (content.size - line_start > max_line_bytes && !content.text().starts_with('<')) {
      throw io_error(content.name, ", line ", count_line_ends(content.text()) + 1,
                     ": a line may have at most 64 MiB");
    }
    const std::size_t packed = std::max<z_off_t>(gzoffset(file), 0);  // A pipe has no offset.
    if (gzdirect(file) == 0 && content.size > free_inflated_bytes + max_inflation * packed) {
      refuse_content(content, "gzip may inflate to at most 256 MiB, plus ", max_inflation,
                     " times what has been read of a file; decompress it first");
    }
  }
}

void convert_from_utf16(text_content& content) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    refuse_content(content, "it is UTF-16; save it as UTF-8");
  const std::unique_ptr<void, decltype(&iconv_close)> owner(converter, &iconv_close);
  array<char> wide = std::exchange(content.bytes, array<char>(host_executor{}, 0));
  std::size_t unread = std::exchange(content.size, 0);
  std::size_t room = unread / 2 * 3;
  make_room(content, room);
  char* from = wide.data();
  char* to = content.bytes.data();
  if (iconv(converter, &from, &unread, &to, &room) != 0)
    refuse_content(content, "its UTF-16 text is damaged or cut short");
  content.size = to - content.bytes.data();
  content.was_converted = true;
  check_is_text(content, content.text());
}

}  // namespace

std::string_view text_content::text() const {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::string_view all(bytes.data(), size);
  return all.substr(all.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

text_content read_text(const std::filesystem::path& path) {
  text_content content{path == "-" ? "standard input" : printable(path.string())};
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), &gzclose);
  if (!file) refuse_content(content, std::generic_category().message(errno));
  std::error_code is_no_file;
  const std::size_t size = file_size(path == "-" ? "/dev/stdin" : path, is_no_file);
  read_bytes(file.get(), is_no_file ? 0 : size, content);
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) refuse_content(content, std::generic_category().message(errno));
  if (status != Z_OK) refuse_content(content, "its compressed data is damaged or cut short");
  if (is_utf16(content)) convert_from_utf16(content);
  return content;
}

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  // Counting in single bytes, a block at a time, lets the compiler use full vectors.
  for (std::size_t first = 0; first + 1 < text.size(); first += UINT8_MAX - 15) {
    const std::size_t last = std::min(text.size() - 1, first + UINT8_MAX - 15);
    std::uint8_t ends = 0;
    for (std::size_t at = first; at < last; ++at) {
      const std::uint8_t is_feed = text[at] == '\n';
      const std::uint8_t is_return = text[at] == '\r';
      const std::uint8_t has_no_feed = text[at + 1] != '\n';
      ends += is_feed + (is_return & has_no_feed);
    }
    count += ends;
  }
  return count + (!text.empty() && is_line_end(text.back()) ? 1 : 0);
}

}  // namespace sparsewalk::detail
