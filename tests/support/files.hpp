#pragma once

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace sparsewalk::test {

namespace fs = std::filesystem;

/// Public data sets in `data`, and other programs' results for them in `expected`.
inline fs::path shared_folder() {
  const char* chosen = std::getenv("SPARSEWALK_SHARED");
  return chosen != nullptr ? chosen : "../shared";
}

inline std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

/// The elements of a `.npy` file of version 1.
template <class T>
std::vector<T> read_npy(const fs::path& path) {
  const std::string bytes = read_file(path);
  const std::size_t start = bytes.find('\n', 10) + 1;
  if (bytes.substr(0, start).find(sizeof(T) == 4 ? "'<f4'" : "'<f8'") == std::string::npos) {
    throw std::runtime_error(path.string() + " holds another type");
  }
  std::vector<T> values((bytes.size() - start) / sizeof(T));
  std::memcpy(values.data(), bytes.data() + start, values.size() * sizeof(T));
  return values;
}

class scratch_folder {
 public:
  scratch_folder() {
    std::string pattern = fs::temp_directory_path() / "sparsewalk-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
    path = pattern;
  }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path write(const std::string& name, const std::string& content) const {
    create_directories((path / name).parent_path());
    std::ofstream(path / name, std::ios::binary) << content;
    return path / name;
  }

  [[nodiscard]] auto count_files() const { return std::distance(fs::directory_iterator(path), {}); }

  fs::path path;
};

}  // namespace sparsewalk::test
