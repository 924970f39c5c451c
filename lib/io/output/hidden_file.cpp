#include "io/output/hidden_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <deque>
#include <random>
#include <system_error>
#include <utility>

#include "sparsewalk/core/error.hpp"
#include "sparsewalk/io/output_group.hpp"
#include "sparsewalk/io/unfinished.hpp"

namespace sparsewalk {
namespace {

/// The hidden names in use. Any beyond these are not removed on a signal.
std::atomic<const char*> unfinished[64];
std::atomic_flag is_renaming;
thread_local output_group* open_group = nullptr;

/// Keeps a signal handler, on this thread or another, from running between two renames.
class renaming_lock {
 public:
  renaming_lock() noexcept {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &outer_);
    while (is_renaming.test_and_set()) sched_yield();
  }
  renaming_lock(const renaming_lock&) = delete;
  renaming_lock& operator=(const renaming_lock&) = delete;
  ~renaming_lock() {
    is_renaming.clear();
    pthread_sigmask(SIG_SETMASK, &outer_, nullptr);
  }

 private:
  sigset_t outer_{};
};

}  // namespace

namespace detail {

hidden_file::hidden_file(std::filesystem::path named, std::filesystem::path target)
    : named_(std::move(named)),
      target_(std::move(target)),
      path_(target_.parent_path() / message(".sparsewalk-", std::random_device{}(), ".partial")) {
  for (std::atomic<const char*>& slot : unfinished) {
    if (const char* free = nullptr; !slot.compare_exchange_strong(free, path_.c_str())) continue;
    listed_ = &slot;
    break;
  }
}

hidden_file::~hidden_file() {
  unlink(path_.c_str());
  if (listed_ != nullptr) *listed_ = nullptr;
}

void hidden_file::check(bool succeeded) const {
  if (succeeded) return;
  const std::string cause = std::generic_category().message(errno);
  throw io_error("cannot write ", named_.string(), ": ", cause);
}

void hidden_file::publish(std::unique_ptr<hidden_file> file) {
  if (open_group == nullptr) return rename_all({&file, 1});
  open_group->files_.push_back(std::move(file));
}

void hidden_file::rename_all(std::span<const std::unique_ptr<hidden_file>> files) {
  // A second name keeps each old file until the last new one is in place.
  std::deque<hidden_file> old;
  std::vector<bool> is_new;
  for (std::size_t at = 0; at + 1 < files.size(); ++at) {
    const hidden_file& kept = old.emplace_back(files[at]->named_, files[at]->target_);
    is_new.push_back(link(kept.target_.c_str(), kept.path_.c_str()) != 0 && errno == ENOENT);
  }
  const auto put_in_place = [](const hidden_file& file) {
    return std::rename(file.path_.c_str(), file.target_.c_str()) == 0;
  };
  const renaming_lock lock;
  for (std::size_t at = 0; at < files.size(); ++at) {
    if (put_in_place(*files[at])) continue;
    const int cause = errno;
    for (std::size_t done = 0; done < at; ++done) {
      if (!put_in_place(old[done]) && is_new[done]) unlink(old[done].target_.c_str());
    }
    errno = cause;
    files[at]->check(false);
  }
}

}  // namespace detail

output_group::output_group() : outer_(std::exchange(open_group, this)) {}
output_group::~output_group() { open_group = outer_; }

void output_group::commit() { detail::hidden_file::rename_all(std::exchange(files_, {})); }

void remove_unfinished_outputs() noexcept {
  const renaming_lock lock;
  for (const std::atomic<const char*>& slot : unfinished) {
    if (const char* name = slot.load()) unlink(name);
  }
}

}  // namespace sparsewalk
