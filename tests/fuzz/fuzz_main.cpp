// A libFuzzer target for each parser. A program's name, such as fuzz_sdf, picks its parser.

#include <cstdint>

#include "fuzz/model_check.hpp"
#include "fuzz/reader_checks.hpp"

namespace {

std::string target;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  const std::string_view program = (*arguments)[0];
  target = program.substr(program.rfind('_') + 1);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const sparsewalk::test::reader_checks checks;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  target == "model" ? sparsewalk::test::check_model(bytes) : checks.check(target, bytes);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
