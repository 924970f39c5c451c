#pragma once

#include <memory>
#include <vector>

#include "sparsewalk/detail/standard.hpp"

namespace sparsewalk {

namespace detail {
class hidden_file;
}

/// Makes several outputs appear together or not at all. While it lives, the files that this thread
/// finishes, with any writer or `dense_file`, stay hidden. Without a `commit` it removes them.
class output_group {
 public:
  output_group();
  output_group(const output_group&) = delete;
  output_group& operator=(const output_group&) = delete;
  ~output_group();

  /// Gives the files their names. If one cannot have it, all the old files stay, and this throws
  /// `io_error`.
  void commit();

 private:
  friend class detail::hidden_file;

  std::vector<std::unique_ptr<detail::hidden_file>> files_;
  output_group* outer_;
};

}  // namespace sparsewalk
