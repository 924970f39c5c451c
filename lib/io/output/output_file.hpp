#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "io/output/hidden_file.hpp"

namespace sparsewalk::detail {

/// Writes beside `path`, and takes its place only on `commit`. Throws `io_error`.
class output_file {
 public:
  explicit output_file(const std::filesystem::path& path);
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  ~output_file();

  void write(std::string_view bytes);
  /// Takes room on the disk now. What is not written is given back by `commit`.
  void reserve(std::size_t bytes);
  /// Makes the file `bytes` long, takes its room on the disk, and maps it until `commit`.
  std::byte* map(std::size_t bytes);
  void commit();

 private:
  void check(bool succeeded) const { hidden_->check(succeeded); }
  void unmap();

  struct closer {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  std::unique_ptr<hidden_file> hidden_;
  std::unique_ptr<std::FILE, closer> file_;
  bool is_nameless_ = false;
  bool has_reserve_ = false;
  void* mapped_ = nullptr;
  std::size_t mapped_bytes_ = 0;
};

}  // namespace sparsewalk::detail
