#include "io/output/output_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "sparsewalk/core/error.hpp"

namespace sparsewalk::detail {

namespace fs = std::filesystem;

namespace {

constexpr const char* open_files = "/proc/self/fd/";

/// A file that a killed process does not leave behind, or -1 where the system has none.
int open_nameless(const fs::path& folder) {
  if (access(open_files, X_OK) != 0) return -1;
  return open((folder / ".").c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
}

/// If a standard stream is closed, a new file gets its number, and so would get its messages.
std::FILE* above_standard_streams(int descriptor) {
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(descriptor);
  return moved < 0 ? nullptr : fdopen(moved, "w+b");
}

}  // namespace

output_file::output_file(const fs::path& path) {
  std::error_code failure;
  // With links followed, so that a link stays one.
  fs::path target = fs::weakly_canonical(path, failure);
  if (failure) target = path;
  hidden_ = std::make_unique<hidden_file>(path, target);
  const fs::file_status old = fs::status(target, failure);
  // A fault such as too long a name would otherwise show only at the final rename.
  if (!status_known(old)) throw io_error("cannot write ", path.string(), ": ", failure.message());
  if (exists(old)) {
    if (!is_regular_file(old)) {
      throw io_error("cannot write ", path.string(), ": it is not a regular file");
    }
    check(access(target.c_str(), W_OK) == 0);
  }
  int descriptor = open_nameless(target.parent_path());
  is_nameless_ = descriptor >= 0;
  if (!is_nameless_)
    descriptor = open(hidden_->path().c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
  check(descriptor >= 0);
  file_.reset(above_standard_streams(descriptor));
  check(file_ != nullptr);
  if (exists(old)) fchmod(fileno(file_.get()), static_cast<mode_t>(old.permissions()));
}

output_file::~output_file() { unmap(); }

void output_file::write(std::string_view bytes) {
  check(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
}

void output_file::reserve(std::size_t bytes) {
  if (bytes == 0) return;
  check(std::fflush(file_.get()) == 0);
  // Free space is checked first, since a failing allocation would fill the disk on its way.
  std::error_code unknown;
  const std::uintmax_t room = fs::space(hidden_->path().parent_path() / ".", unknown).available;
  const int failure =
      bytes > room ? ENOSPC : posix_fallocate(fileno(file_.get()), 0, static_cast<off_t>(bytes));
  if (failure != 0) {
    throw io_error("cannot write ", byte_size_text(static_cast<double>(bytes)), " to ",
                   hidden_->named().string(), ": ", std::generic_category().message(failure));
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
  // Without this, a crash could leave the name on a file whose content never reached the disk.
  check(fsync(fileno(file_.get())) == 0);
  if (is_nameless_) {
    const std::string own = message(open_files, fileno(file_.get()));
    check(linkat(AT_FDCWD, own.c_str(), AT_FDCWD, hidden_->path().c_str(), AT_SYMLINK_FOLLOW) == 0);
  }
  check(std::fclose(file_.release()) == 0);
  hidden_file::publish(std::move(hidden_));
}

}  // namespace sparsewalk::detail
