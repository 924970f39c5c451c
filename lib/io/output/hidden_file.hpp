#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <span>

namespace sparsewalk::detail {

/// A hidden name beside an output. Whatever has that name goes with this object, or on a signal.
class hidden_file {
 public:
  /// `named` is the output as the user wrote it, and `target` the file that it leads to.
  hidden_file(std::filesystem::path named, std::filesystem::path target);
  hidden_file(const hidden_file&) = delete;
  hidden_file& operator=(const hidden_file&) = delete;
  ~hidden_file();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::filesystem::path& named() const { return named_; }

  /// Throws what `errno` says unless `succeeded`.
  void check(bool succeeded) const;

  /// Puts a whole file in its target's place, or leaves that to this thread's `output_group`.
  static void publish(std::unique_ptr<hidden_file> file);
  /// Puts all in place, or none.
  static void rename_all(std::span<const std::unique_ptr<hidden_file>> files);

 private:
  std::filesystem::path named_;
  std::filesystem::path target_;
  std::filesystem::path path_;
  /// Its place among the names that `remove_unfinished_outputs` reads.
  std::atomic<const char*>* listed_ = nullptr;
};

}  // namespace sparsewalk::detail
