#pragma once

#include <sys/wait.h>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace sparsewalk::test {

template <class Executor>
const std::string backend_flag =
    std::is_same_v<Executor, sw::cuda_executor> ? " --backend cuda" : " --backend cpu";

/// A folder in which to run the command that was built beside the tests.
class command_runner : public scratch_folder {
 public:
  /// Checks the exit status, and returns all that was printed. `before` goes ahead of the command.
  std::string run(const std::string& arguments, int expected_status,
                  const std::string& before = "") const {
    const fs::path program = fs::read_symlink("/proc/self/exe").parent_path() / "sparsewalk";
    const std::string line =
        sw::text::message("cd ", path, " && ", before, program, ' ', arguments, " >printed 2>&1");
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
    const std::string printed = read_file(path / "printed");
    CAPTURE(arguments, printed);
    CHECK(WEXITSTATUS(status) == expected_status);
    return printed;
  }
};

}  // namespace sparsewalk::test
