// Skips a run whose tags ask for a GPU or for public data that is not there.

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>
#include <iostream>

#include "sparsewalk/core/executor.hpp"
#include "support/files.hpp"

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  const std::string tags = argc > 1 ? argv[1] : "";
  const auto asks_for = [&](const std::string& tag) {
    return tags.find(tag) != std::string::npos && tags.find('~' + tag) == std::string::npos;
  };
  if (asks_for("[gpu]") && sparsewalk::cuda_device_count() == 0) {
    std::cout << "No GPU: " << sparsewalk::cuda_unavailable_reason() << '\n';
    return std::getenv("SPARSEWALK_REQUIRE_GPU") == nullptr ? skipped : EXIT_FAILURE;
  }
  if (asks_for("[data]") && !is_directory(sparsewalk::test::shared_folder() / "expected")) {
    std::cout << "No public data in " << sparsewalk::test::shared_folder() << '\n';
    return skipped;
  }
  return Catch::Session().run(argc, argv);
}
