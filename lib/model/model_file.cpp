#include <cstring>
#include <fstream>

#include "io/output/output_file.hpp"
#include "model/model.hpp"

namespace sparsewalk {
namespace {

constexpr std::string_view model_banner = "sparsewalk model ";

}  // namespace

std::string gaussian_process::to_bytes() const {
  return detail::model_to_bytes(*state_, model_banner);
}

gaussian_process::gaussian_process(const any_executor& exec, std::string_view bytes,
                                   const descriptor_toolkit& descriptors)
    : state_(detail::model_from_bytes(exec, bytes, model_banner, descriptors)) {}

void gaussian_process::save(const std::filesystem::path& path) const {
  detail::output_file file(path);
  file.write(to_bytes());
  file.commit();
}

void check_model_output(const std::filesystem::path& path) {
  const detail::output_file probe(path);
}

gaussian_process load_model(const any_executor& exec, const std::filesystem::path& path,
                            const descriptor_toolkit& descriptors) try {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw io_error(std::strerror(errno));
  std::ostringstream bytes;
  bytes << file.rdbuf();
  // A stream that runs out of memory only stops early.
  if (file.peek() != EOF) throw std::bad_alloc();
  return {exec, bytes.view(), descriptors};
} catch (const io_error& fault) {
  throw io_error("cannot load the model ", text::printable(path.string()), ": ", fault.what());
}

}  // namespace sparsewalk
