#include "io/text_content.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>

#include "sparsewalk/detail/host/tasks.hpp"
#include "sparsewalk/detail/search.hpp"
#include "sparsewalk/detail/wording.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 21;
constexpr std::size_t first_capacity = std::size_t{1} << 14;

bool is_utf16(std::string_view start) {
  return start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
}

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

class loader {
 public:
  loader(const std::filesystem::path& path, const host_executor& exec)
      : content_{path == "-" ? "standard input" : printable(path.string())},
        exec_(exec),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) refuse_by_errno();
  }
  loader(const loader&) = delete;
  loader& operator=(const loader&) = delete;
  ~loader() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  text_content load() {
    if (!read_large_plain_file()) read_stream();
    if (is_utf16(held())) convert_from_utf16();
    return std::move(content_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw io_error(message("cannot read ", content_.name, ": ", cause));
  }
  [[noreturn]] void refuse_by_errno() const { refuse(std::generic_category().message(errno)); }

  [[nodiscard]] std::string_view held() const { return {content_.bytes.data(), content_.size}; }

  void check_is_text(std::string_view block) const {
    if (block.find('\0') == std::string_view::npos) return;
    refuse("it is not UTF-8 or ASCII text; of archives, only gzip is read");
  }

  /// Takes in the next bytes. They are far fewer than the limit, so only a line that runs on from
  /// earlier ones can pass it.
  void accept(std::size_t count) {
    const std::string_view block(content_.bytes.data() + content_.size, count);
    const std::size_t before = std::exchange(content_.size, content_.size + count);
    const std::size_t first_end = std::ranges::find_if(block, is_line_end) - block.begin();
    if (before + first_end - line_start_ > max_line_bytes && !content_.text().starts_with('<')) {
      throw io_error(message(content_.name, ", line ",
                             count_line_ends(held().substr(0, line_start_)) + 1,
                             ": a line may have at most ", max_line_bytes >> 20, " MiB"));
    }
    if (first_end < count) line_start_ = before + block.find_last_of("\r\n") + 1;
  }

  void grow(std::size_t capacity) {
    try {
      array<char> larger(exec_, capacity);
      std::ranges::copy(held(), larger.data());
      content_.bytes = std::move(larger);
    } catch (const out_of_memory& fault) {
      throw out_of_memory(message("cannot read ", content_.name, ": ", fault.what()));
    }
  }

  /// On several threads, since filling fresh pages takes longer than parsing them.
  bool read_large_plain_file() {
    struct stat status{};
    char start[2]{};
    if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return false;
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size <= block_bytes || lseek(descriptor_, 0, SEEK_CUR) != 0 ||
        pread(descriptor_, start, 2, 0) != 2 || is_utf16({start, 2}) ||
        std::string_view(start, 2) == "\x1F\x8B") {
      return false;
    }
    try {
      grow(size);
    } catch (const out_of_memory&) {
      return false;  // Reading it in order may find a better reason to refuse it.
    }
    while (content_.size < size) {
      const std::size_t end = std::min(size, content_.size + max_line_bytes);
      run_tasks(exec_, divide_up(end - content_.size, block_bytes), [&](std::size_t block) {
        const std::size_t first = content_.size + block * block_bytes;
        read_range(first, std::min(end, first + block_bytes));
      });
      while (content_.size < end) accept(std::min(block_bytes, end - content_.size));
    }
    return true;
  }

  void read_range(std::size_t first, std::size_t last) {
    for (std::size_t at = first; at < last;) {
      const ssize_t count =
          pread(descriptor_, content_.bytes.data() + at, last - at, static_cast<off_t>(at));
      if (count < 0 && errno != EINTR) refuse_by_errno();
      if (count == 0) refuse("it shrank while it was being read");
      at += std::max<ssize_t>(count, 0);
    }
    check_is_text({content_.bytes.data() + first, last - first});
  }

  void read_stream() {
    // zlib passes a file that is not compressed through unchanged.
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzdopen(descriptor_, "rb"), &gzclose);
    if (!file) refuse_by_errno();
    descriptor_ = -1;
    for (int count = 1; count > 0;) {
      // A little past each power of two, so that the limit on a line is met before the next
      // doubling.
      if (content_.size == content_.bytes.size()) grow(2 * content_.size + first_capacity);
      char* next = content_.bytes.data() + content_.size;
      count =
          gzread(file.get(), next, std::min(block_bytes, content_.bytes.size() - content_.size));
      if (count <= 0) break;
      accept(count);
      if (!is_utf16(held())) check_is_text({next, next + count});
    }
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_ERRNO) refuse_by_errno();
    if (status != Z_OK) refuse("its compressed data is damaged or cut short");
  }

  void convert_from_utf16() {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) == -1) refuse("it is UTF-16; save it as UTF-8");
    const std::unique_ptr<void, decltype(&iconv_close)> owner(converter, &iconv_close);
    array<char> wide = std::exchange(content_.bytes, array<char>(exec_, 0));
    std::size_t unread = std::exchange(content_.size, 0);
    std::size_t room = unread / 2 * 3;
    grow(room);
    char* from = wide.data();
    char* to = content_.bytes.data();
    if (iconv(converter, &from, &unread, &to, &room) != 0)
      refuse("its UTF-16 text is damaged or cut short");
    content_.size = to - content_.bytes.data();
    content_.was_converted = true;
    check_is_text(held());
  }

  text_content content_;
  const host_executor& exec_;
  int descriptor_;
  std::size_t line_start_ = 0;
};

}  // namespace

std::string_view text_content::text() const {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::string_view all(bytes.data(), size);
  return all.substr(all.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

text_content read_text(const std::filesystem::path& path, const host_executor& exec) {
  return loader(path, exec).load();
}

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  // Sums of a byte's width, so that the compiler uses whole vectors of them.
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
