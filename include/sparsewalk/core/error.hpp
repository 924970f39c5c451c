#pragma once

#include <stdexcept>

#include "sparsewalk/core/text.hpp"

namespace sparsewalk {

/// The base of every exception that the library throws.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  /// The message is the parts, written one after another as to a stream.
  template <class First, class Second, class... Rest>
  error(const First& first, const Second& second, const Rest&... rest)
      : runtime_error(text::message(first, second, rest...)) {}
};

/// A graph, expression or option is not acceptable. The message names the part at fault.
class invalid_input : public error {
 public:
  using error::error;
};

/// A row's molecule, label, weight or features are not acceptable. Rows count from 0.
class invalid_row : public invalid_input {
 public:
  invalid_row(const std::string& text, std::size_t row) : invalid_input(text), row_(row) {}

  [[nodiscard]] std::size_t row() const { return row_; }

 private:
  std::size_t row_;
};

/// A file cannot be opened, understood or written. The message names the file and the line.
class io_error : public error {
 public:
  using error::error;
};

/// There is no usable GPU, or a CUDA call failed.
class device_error : public error {
 public:
  using error::error;
};

/// An allocation was refused. The message gives its size.
class out_of_memory : public error {
 public:
  using error::error;
};

/// An iterative solver did not reach the accuracy asked for.
class convergence_error : public error {
 public:
  using error::error;
};

}  // namespace sparsewalk
