#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <random>
#include <system_error>
#include <utility>

#include "sparsewalk/core/error.hpp"
#include "sparsewalk/detail/message.hpp"
#include "sparsewalk/io/unfinished.hpp"

namespace sparsewalk::detail {

namespace fs = std::filesystem;

namespace {

/// The temporary names of the outputs being written. Any beyond these are not removed on a signal.
std::atomic<const char*> unfinished[64];

std::atomic<const char*>* list_as_unfinished(const char* name) {
  for (std::atomic<const char*>& slot : unfinished) {
    if (const char* free = nullptr; slot.compare_exchange_strong(free, name)) return &slot;
  }
  return nullptr;
}

constexpr const char* open_files = "/proc/self/fd/";

/// A file that a killed process does not leave behind, or null where the system has none.
std::FILE* open_nameless(const fs::path& folder) {
  if (access(open_files, X_OK) != 0) return nullptr;
  const int descriptor = open((folder / ".").c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor < 0) return nullptr;
  std::FILE* file = fdopen(descriptor, "w+b");
  if (file == nullptr) close(descriptor);
  return file;
}

}  // namespace

output_file::output_file(const fs::path& path) : named_(path) {
  std::error_code failure;
  target_ = fs::weakly_canonical(path, failure);
  if (failure) target_ = path;
  const fs::file_status old = fs::status(target_, failure);
  // Such as a name that is too long, which only the last step would meet.
  if (!status_known(old))
    throw io_error(message("cannot write ", named_.string(), ": ", failure.message()));
  if (exists(old)) {
    if (!is_regular_file(old)) {
      throw io_error(message("cannot write ", named_.string(), ": it is not a regular file"));
    }
    check(access(target_.c_str(), W_OK) == 0);
  }
  temporary_ = target_.parent_path() / message(".sparsewalk-", std::random_device{}(), ".partial");
  file_.reset(open_nameless(temporary_.parent_path()));
  is_nameless_ = file_ != nullptr;
  if (!is_nameless_) file_.reset(std::fopen(temporary_.c_str(), "w+bx"));
  check(file_ != nullptr);
  listed_ = list_as_unfinished(temporary_.c_str());
  if (exists(old)) fchmod(fileno(file_.get()), static_cast<mode_t>(old.permissions()));
}

output_file::~output_file() {
  unmap();
  std::error_code already_renamed;
  fs::remove(temporary_, already_renamed);
  if (listed_ != nullptr) *listed_ = nullptr;
}

void output_file::write(std::string_view bytes) {
  check(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
}

void output_file::reserve(std::size_t bytes) {
  if (bytes == 0) return;
  check(std::fflush(file_.get()) == 0);
  // Asked first, since taking the room would fill the disk before it failed.
  std::error_code unknown;
  const std::uintmax_t room = fs::space(temporary_.parent_path() / ".", unknown).available;
  const int failure =
      bytes > room ? ENOSPC : posix_fallocate(fileno(file_.get()), 0, static_cast<off_t>(bytes));
  if (failure != 0) {
    throw io_error(message("cannot write ", byte_size_text(static_cast<double>(bytes)), " to ",
                           named_.string(), ": ", std::generic_category().message(failure)));
  }
  has_reserve_ = true;
}

std::byte* output_file::map(std::size_t bytes) {
  // A full disk would kill a process that writes to a mapping.
  reserve(bytes);
  has_reserve_ = false;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file_.get()), 0);
  check(memory != MAP_FAILED);
  mapped_bytes_ = bytes;
  return static_cast<std::byte*>(mapped_ = memory);
}

void output_file::unmap() {
  if (mapped_ != nullptr) munmap(std::exchange(mapped_, nullptr), mapped_bytes_);
}

void output_file::commit() {
  unmap();
  check(std::fflush(file_.get()) == 0);
  if (has_reserve_) check(ftruncate(fileno(file_.get()), ftello(file_.get())) == 0);
  if (is_nameless_) {
    const std::string own = message(open_files, fileno(file_.get()));
    check(linkat(AT_FDCWD, own.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0);
  }
  check(std::fclose(file_.release()) == 0);
  check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
}

void output_file::check(bool succeeded) const {
  if (succeeded) return;
  const std::string cause = std::generic_category().message(errno);
  throw io_error(message("cannot write ", named_.string(), ": ", cause));
}

}  // namespace sparsewalk::detail

void sparsewalk::remove_unfinished_outputs() noexcept {
  for (const std::atomic<const char*>& slot : detail::unfinished) {
    if (const char* name = slot.load()) unlink(name);
  }
}
