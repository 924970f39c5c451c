#include <fcntl.h>
#include <unistd.h>

#include "support/catch.hpp"
#include "support/files.hpp"

using namespace sw::test;

TEST_CASE("the files of a group appear together or not at all", "[io]") {
  const scratch_folder folder;
  const fs::path old = folder.write("old.csv", "old");
  const fs::path fresh = folder.path / "fresh.csv";
  const fs::path last = folder.path / "last.csv";
  const auto write_all = [&] {
    for (const fs::path& path : {old, fresh, last}) sw::write_dense(path, std::vector{1.0});
    CHECK(read_file(old) == "old");
  };
  {
    const sw::output_group abandoned;
    write_all();
  }
  CHECK(folder.count_files() == 1);

  sw::output_group group;
  write_all();
  create_directory(last);
  CHECK_REFUSED(io_error, "last.csv: Is a directory", group.commit());
  CHECK(read_file(old) == "old");
  CHECK(folder.count_files() == 2);

  remove(last);
  write_all();
  group.commit();
  for (const fs::path& path : {old, fresh, last}) CHECK(read_file(path) == "1\n");
  CHECK(folder.count_files() == 3);
}

TEST_CASE("an output does not take the place of a closed standard stream", "[io]") {
  const scratch_folder folder;
  const int kept = dup(STDERR_FILENO);
  close(STDERR_FILENO);
  const sw::dense_file file(folder.path / "K.npy", {1});
  const bool is_closed = fcntl(STDERR_FILENO, F_GETFD) < 0;
  dup2(kept, STDERR_FILENO);
  close(kept);
  CHECK(is_closed);
}
