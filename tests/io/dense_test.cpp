#include "support/catch.hpp"
#include "support/files.hpp"

using namespace sw::test;

TEST_CASE("matrices and vectors are written exactly", "[io]") {
  const scratch_folder folder;
  const std::vector<double> values{0.1 + 0.2, -2, 99, 1e-300, 4, 99};
  const sw::matrix_view<const double> strided(values.data(), 2, 2, 3);

  sw::write_dense(folder.path / "m.csv", strided);
  CHECK(read_file(folder.path / "m.csv") == "0.30000000000000004,-2\n1e-300,4\n");
  sw::write_dense(folder.path / "v.CSV", strided.row(1));
  CHECK(read_file(folder.path / "v.CSV") == "1e-300\n4\n");

  sw::write_dense(folder.path / "m.npy", strided);
  const std::string header = std::string("\x93NUMPY\x01\x00\x76\x00", 10) +
                             "{'descr': '<f8', 'fortran_order': False, 'shape': (2, 2), }";
  CHECK(read_file(folder.path / "m.npy").substr(0, 128) ==
        header + std::string(127 - header.size(), ' ') + '\n');
  CHECK(read_npy<double>(folder.path / "m.npy") == std::vector<double>{0.1 + 0.2, -2, 1e-300, 4});
  sw::write_dense(folder.path / "v.npy", values);
  check_contains(read_file(folder.path / "v.npy"), "'shape': (6,)");
  CHECK(folder.count_files() == 4);
}

TEST_CASE("writing follows a link, and checking leaves nothing", "[io]") {
  const scratch_folder folder;
  const fs::path old = folder.write("old.csv", "old");
  sw::check_dense_output(old);
  sw::check_dense_output(folder.path / "new.npy");
  CHECK(folder.count_files() == 1);
  CHECK(read_file(old) == "old");

  create_symlink(old, folder.path / "link.csv");
  sw::write_dense(folder.path / "link.csv", std::vector{1.0});
  CHECK(read_file(old) == "1\n");

  CHECK_REFUSED(invalid_input, ".npy or .csv", sw::check_dense_output(folder.path / "k.txt"));
  CHECK_REFUSED(io_error, "No such file", sw::check_dense_output(folder.path / "absent/k.npy"));
  CHECK_REFUSED(io_error, "too long",
                sw::check_dense_output(folder.path / (std::string(300, 'k') + ".npy")));
  create_directory(folder.path / "folder.npy");
  CHECK_REFUSED(io_error, "not a regular file", sw::check_dense_output(folder.path / "folder.npy"));
}

TEST_CASE("pair lists are read", "[io]") {
  const auto read = [](const char* text) {
    return sw::read_pairs(scratch_folder().write("p", text)).pairs;
  };
  for (const char* text : {"# i j\n0 1\n\n2 3\r\n4\t4", "first;second\n0;1\n\"2\";3.0\n;\n4;4\n"}) {
    CHECK(read(text) == std::vector<sw::graph_pair>{{0, 1}, {2, 3}, {4, 4}});
  }
  CHECK_REFUSED(io_error, "line 2: expected two indices", read("0 1\n2\n"));
  CHECK_REFUSED(io_error, "-1 is no index", read("0 -1\n"));
}

TEST_CASE("a file that is filled in place equals one written at once, or is not there", "[io]") {
  const scratch_folder folder;
  const std::vector<double> values{1, 2, 3, 4, 5, 0.1};
  for (const std::string extension : {".npy", ".csv"}) {
    const fs::path path = folder.write("filled" + extension, "old");
    const auto files = folder.count_files();
    static_cast<void>(sw::dense_file(path, {3, 2}));
    CHECK(read_file(path) == "old");
    CHECK(folder.count_files() == files);

    sw::dense_file file(path, {3, 2});
    std::ranges::copy(values, file.view().data());
    file.commit();
    CHECK_REFUSED(invalid_input, "committed already", file.commit());
    sw::write_dense(folder.path / ("whole" + extension), {values.data(), 3, 2});
    CHECK(read_file(path) == read_file(folder.path / ("whole" + extension)));
  }
  sw::dense_file(folder.path / "empty.npy", {4, 0, 2}).commit();
  check_contains(read_file(folder.path / "empty.npy"), "'shape': (4, 0, 2)");
  CHECK_REFUSED(invalid_input, "use .npy", sw::dense_file(folder.path / "cube.csv", {1, 1, 1}));
}
