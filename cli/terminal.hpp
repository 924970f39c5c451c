#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sparsewalk::cli {

/// How messages name an input.
std::string shown_name(const std::string& path);

/// Writes a line to standard error, after the command's name, with nothing that could steer a
/// terminal.
void say(std::string_view text);

/// Says each of a file's notices.
void say_all(const std::string& path, const std::vector<std::string>& notices);

/// Draws on standard error, and wipes itself when it goes.
class progress_bar {
 public:
  progress_bar() = default;
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  ~progress_bar();

  static bool is_wanted();
  void update(std::string_view unit, std::uint64_t done, std::uint64_t total);

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace sparsewalk::cli
