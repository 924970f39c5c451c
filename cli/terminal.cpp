#include "terminal.hpp"

#include <unistd.h>

#include <iostream>
#include <utility>

#include "sparsewalk/core/text.hpp"

namespace sparsewalk::cli {
namespace {

constexpr std::string_view wipe_line = "\r\x1b[K";
constexpr std::uint64_t bar_width = 24;

bool is_bar_drawn = false;

}  // namespace

std::string shown_name(const std::string& path) { return path == "-" ? "standard input" : path; }

void say(std::string_view text) {
  std::cerr << (std::exchange(is_bar_drawn, false) ? wipe_line : "")
            << "sparsewalk: " << text::printable(text) << '\n';
}

void say_all(const std::string& path, const std::vector<std::string>& notices) {
  for (const std::string& notice : notices) say(shown_name(path).append(": ").append(notice));
}

progress_bar::~progress_bar() {
  if (std::exchange(is_bar_drawn, false)) std::cerr << wipe_line;
}

bool progress_bar::is_wanted() { return isatty(STDERR_FILENO) != 0; }

void progress_bar::update(std::string_view unit, std::uint64_t done, std::uint64_t total) {
  const auto elapsed = std::chrono::steady_clock::now() - start_;
  const std::uint64_t filled = done * bar_width / total;
  std::cerr << wipe_line << '[' << std::string(filled, '#') << std::string(bar_width - filled, '.')
            << "] " << done * 100 / total << "% of " << total << ' ' << unit << ", "
            << std::chrono::duration_cast<std::chrono::seconds>(elapsed).count() << " s";
  is_bar_drawn = true;
}

}  // namespace sparsewalk::cli
