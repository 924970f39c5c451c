#include "io/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "sparsewalk/core/error.hpp"
#include "sparsewalk/detail/message.hpp"

namespace sparsewalk::detail {

namespace fs = std::filesystem;

output_file::output_file(const fs::path& path) : named_(path) {
  std::error_code failure;
  target_ = fs::weakly_canonical(path, failure);
  if (failure) target_ = path;
  const fs::file_status old = fs::status(target_, failure);
  if (exists(old)) {
    if (!is_regular_file(old)) {
      throw io_error(message("cannot write ", named_.string(), ": it is not a regular file"));
    }
    check(access(target_.c_str(), W_OK) == 0);
  }
  temporary_ = target_.parent_path() / message(".sparsewalk-", std::random_device{}(), ".partial");
  file_.reset(std::fopen(temporary_.c_str(), "wbx"));
  check(file_ != nullptr);
  if (exists(old)) fs::permissions(temporary_, old.permissions(), failure);
}

output_file::~output_file() {
  std::error_code already_renamed;
  fs::remove(temporary_, already_renamed);
}

void output_file::write(std::string_view bytes) {
  check(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
}

void output_file::commit() {
  check(std::fclose(file_.release()) == 0);
  check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
}

void output_file::check(bool succeeded) const {
  if (succeeded) return;
  const std::string cause = std::generic_category().message(errno);
  throw io_error(message("cannot write ", named_.string(), ": ", cause));
}

}  // namespace sparsewalk::detail
