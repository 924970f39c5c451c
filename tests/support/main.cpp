// Skips a run whose tags ask for a GPU, a large one, RDKit, or public data that is not there.

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>
#include <iostream>

#include "sparsewalk/core/build_info.hpp"
#include "sparsewalk/core/executor.hpp"
#include "support/files.hpp"

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  const std::string tags = argc > 1 ? argv[1] : "";
  const auto asks_for = [&](const std::string& tag) {
    return tags.find(tag) != std::string::npos && tags.find('~' + tag) == std::string::npos;
  };
  if (asks_for("[gpu]")) {
    const auto [gpu, reason] = sparsewalk::choose_gpu();
    if (!gpu) {
      std::cout << "No GPU: " << reason << '\n';
      return std::getenv("SPARSEWALK_REQUIRE_GPU") == nullptr ? skipped : EXIT_FAILURE;
    }
    if (asks_for("[huge]") && gpu->properties().memory_bytes < 52'000'000'000) {
      std::cout << "The GPU has less than 52 GB\n";
      return skipped;
    }
  }
  if (asks_for("[rdkit]") && *sparsewalk::rdkit_version() == '\0') {
    std::cout << "This build has no RDKit\n";
    return skipped;
  }
  if (asks_for("[data]") && !is_directory(sparsewalk::test::shared_folder() / "expected")) {
    std::cout << "No public data in " << sparsewalk::test::shared_folder() << '\n';
    return skipped;
  }
  return Catch::Session().run(argc, argv);
}
