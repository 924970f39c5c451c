#include "support/command.hpp"

using namespace sw::test;

namespace {

/// A folder with the data sets `two`, of CO and CCO, and `one`, of a lone C.
class command_folder : public command_runner {
 public:
  command_folder() {
    write("two/two_A.txt", "1,2\n2,1\n3,4\n4,3\n4,5\n5,4\n");
    write("two/two_graph_indicator.txt", "1\n1\n2\n2\n2\n");
    write("two/two_node_labels.txt", "6\n8\n6\n6\n8\n");
    write("one/one_A.txt", "");
    write("one/one_graph_indicator.txt", "1\n");
    write("one/one_node_labels.txt", "6\n");
  }
};

}  // namespace

BACKEND_TEST("gram writes each shape of result", "[cli]") {
  const command_folder folder;
  folder.write("pairs.txt", "1 0\n");
  const auto check = [&](const std::string& flags, const std::vector<double>& expected) {
    const std::string backend = std::is_same_v<Executor, sw::cuda_executor> ? "cuda " : "cpu ";
    folder.run(
        "gram two --vertex-kernel 'kronecker_delta(label, 0.5)' --edge-kernel 1 -q 0.05 "
        "-o K.npy --backend " +
            backend + flags,
        0);
    const auto found = read_npy<double>(folder.path / "K.npy");
    REQUIRE(found.size() == expected.size());
    for (std::size_t k = 0; k < found.size(); ++k)
      CHECK(relative_error(found[k], expected[k]) < 2e-6);
  };
  check("", {22.3351439752, 15.9845764247, 15.9845764247, 28.2614324770});
  check("--diagonal --precision double --threads 1", {22.3351439752, 28.2614324770});
  check("--against one --normalize",
        {1.5 / std::sqrt(22.3351439752), 2.5 / std::sqrt(28.2614324770)});
  check("--pairs pairs.txt --lmin 1 --tolerance 1e-9", {11.4845764247});
  check("--pairs pairs.txt --start '1 / n'", {15.9845764247 / 6});
  check("--against one --nodal", {1, 0.5, 1, 1, 0.5});
  check("--against one --one-sided --start x.label", {36, 24, 36, 36, 24});
}

BACKEND_TEST("gram writes a gradient, with parameters on the last axis", "[cli]") {
  const command_folder folder;
  const std::string call =
      "gram two --vertex-kernel 'kronecker_delta(label, 0.5)' -q 0.05 -o K.npy" +
      backend_flag<Executor>;
  const auto check_shape = [&](const std::string& flags, const std::string& shape) {
    check_contains(folder.run(call + " --gradient G.npy " + flags, 0), "q, vertex.label.h");
    check_contains(read_file(folder.path / "G.npy"), "'shape': " + shape);
  };
  check_shape("--nodal", "(5, 5, 2)");
  check_shape("--nodal --diagonal", "(5, 2)");
  check_shape("--start 'constant(1)'", "(2, 2, 3)");
  const auto gradient = read_npy<double>(folder.path / "G.npy");
  CHECK(relative_error(gradient.at(3), 2 * 15.9845764247) < 2e-6);
  CHECK(relative_error(gradient.at(4), -99.065370) < 2e-6);
  CHECK(relative_error(gradient.at(8), 30.103436) < 2e-6);

  const std::string old = read_file(folder.path / "K.npy");
  const auto files = folder.count_files();
  check_contains(folder.run(call + " --gradient K.npy", 2), "the same file");
  check_contains(folder.run(call + " --gradient G.csv", 1), "use .npy");
  check_contains(folder.run(call + " --gradient H.npy --max-iterations 1 --nodal", 1),
                 "did not converge");
  CHECK(read_file(folder.path / "K.npy") == old);
  CHECK(folder.count_files() == files);
}

TEST_CASE("gram says which backend it took, and ignores no label unasked", "[cli]") {
  const command_folder folder;
  check_contains(folder.run("gram one -o K.csv", 1),
                 "'kronecker_delta(label, 0.5)', or 1 to ignore them (--vertex-kernel");
  CHECK(!exists(folder.path / "K.csv"));
  const std::string printed = folder.run("gram one -o K.csv --vertex-kernel 1", 0);
  check_contains(printed, sw::choose_gpu().gpu ? "using cuda" : "using cpu");
  CHECK(printed.find('\r') == std::string::npos);
  CHECK(read_file(folder.path / "K.csv") == "1\n");
}

TEST_CASE("info describes an input or the build", "[cli]") {
  const command_folder folder;
  const std::string printed = folder.run("info two", 0);
  check_contains(printed, "graphs: 2\nvertices: 5\nedges: 6\n");
  check_contains(printed, "vertex features: label (integer)\nedge features: none\n");
  check_contains(folder.run("info", 0), std::string("version: ") + sw::version());
  check_contains(folder.run("gram --help", 0), "Example:");
}

TEST_CASE("a wrong call exits with 2 and a failed job with 1, keeping the old output",
          "[cli][file-limit]") {
  const command_folder folder;
  folder.write("K.npy", "old");
  check_contains(folder.run("", 2), "naive-bayes, info");
  check_contains(folder.run("gram two", 2), "--output");
  check_contains(folder.run("gram two -o K.txt", 2), ".npy or .csv");
  check_contains(folder.run("gram two -o K.npy -q 1", 2), "between 0 and 1");
  check_contains(folder.run("gram two -o K.npy --edge-kernel '1 +'", 2), "column 4");
  check_contains(folder.run("gram two -o K.npy --diagonal --against one", 2), "excludes");

  check_contains(folder.run("gram absent -o K.npy", 1), "No such file");
  check_contains(folder.run("gram two -o absent/K.npy", 1), "cannot write absent/K.npy");
  check_contains(folder.run("gram two -o K.npy --vertex-kernel 'kronecker_delta(x, 0)'", 1),
                 "'label'");
  check_contains(folder.run("gram two -o K.npy --backend cuda", 1, "CUDA_VISIBLE_DEVICES= "),
                 "no GPU");
  check_contains(folder.run("gram one -o K.npy --pairs one/one_A.txt", 1), "has no pairs");
  check_contains(folder.run("info one", 0), "notice: the data set has no edges");
  folder.write("escape.xyz", "\x1b[2J\n");
  check_contains(folder.run("gram escape.xyz -o K.npy", 1), R"('\x1b[2J')");

  std::string atoms;
  for (int frame = 0; frame < 40; ++frame) atoms += "1\n\nC 0 0 0\n";
  folder.write("many.xyz", atoms);
  const auto files = folder.count_files();
  check_contains(folder.run("gram many.xyz -o K.npy --backend cpu", 1, "ulimit -f 4; "),
                 "too large");
  CHECK(folder.count_files() == files);
  CHECK(read_file(folder.path / "K.npy") == "old");
}
