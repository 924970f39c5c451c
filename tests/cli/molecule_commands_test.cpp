#include "support/command.hpp"

using namespace sw::test;

namespace {

std::string molecule(const std::string& element, const std::string& fields) {
  return "\n\n\n  1  0\n    0.0000    0.0000    0.0000 " + element + "\nM  END\n" + fields +
         "$$$$\n";
}

}  // namespace

TEST_CASE("gram writes LIBSVM's precomputed kernels, with labels", "[rdkit]") {
  const command_runner folder;
  folder.write("train.sdf", molecule("C", "> <pKa>\n4.5\n\n> <kind>\nweak\n\n") +
                                molecule("Zz", "") +
                                molecule("O", "> <pKa>\n-1\n\n> <kind>\nstrong\n\n"));
  folder.write("test.sdf", molecule("O", "> <kind>\nweak\n\n"));
  const auto run = [&](const std::string& flags, int status = 0) {
    return folder.run("gram -o K.libsvm " + flags +
                          " --vertex-kernel 'kronecker_delta(element, 0.5)' --backend cpu",
                      status);
  };
  check_contains(run("train.sdf", 1), "record 2: ");
  check_contains(run("train.sdf --skip-bad-records", 1), "--labels can name 'kind', 'pKa'");
  check_contains(run("train.sdf --skip-bad-records --labels pkb", 1), "did you mean 'pKa'?");
  check_contains(run("train.sdf --skip-bad-records --labels pka"),
                 "skipped the record at line 14: record 2");
  CHECK(read_file(folder.path / "K.libsvm") == "4.5 0:1 1:1 2:0.5\n-1 0:2 1:0.5 2:1\n");
  check_contains(run("test.sdf --against train.sdf --skip-bad-records"),
                 "'strong' is 0, 'weak' is 1");
  CHECK(read_file(folder.path / "K.libsvm") == "1 0:1 1:0.5 2:1\n");
  check_contains(run("test.sdf --diagonal", 2), "only a whole matrix");

  folder.write("tu/x_A.txt", "");
  folder.write("tu/x_graph_indicator.txt", "1\n");
  folder.write("tu/x_graph_labels.txt", "-1\n");
  folder.run("gram tu -o K.svm", 0);
  CHECK(read_file(folder.path / "K.svm") == "-1 0:1 1:1\n");
}

TEST_CASE("gram takes SMILES and the presets, which other flags change", "[rdkit]") {
  const command_runner folder;
  folder.write("m.csv", "name;SMILES;y\nethanol;CCO;0,5\nphenol;c1ccccc1O;2\n");
  const auto check = [&](const std::string& flags, const sw::graph_batch<>& graphs,
                         const sw::marginalized_kernel& kernel) {
    folder.run("gram -o K.npy --backend cpu " + flags, 0);
    CHECK(read_npy<double>(folder.path / "K.npy") ==
          to_vector(sw::gram_matrix(graphs, kernel).values.elements()));
  };
  const auto graphs = sw::from_smiles({"CCO", "c1ccccc1O"}).graphs;
  sw::marginalized_kernel kernel = sw::presets::molecules_2d();
  check("m.csv --preset molecules-2d", graphs, kernel);
  kernel.q = 0.25;
  kernel.normalize = false;
  check("m.csv -q 0.25 --no-normalize --preset molecules-2d", graphs, kernel);
  folder.write("m.sdf",
               "\n\n\n  2  1\n    0.0000    0.0000    0.0000 Cl\n    0.0000    0.0000    1.2500 "
               "H\n  1  2  1\nM  END\n");
  check("m.sdf --preset molecules-3d --cutoff 4 --weight bell",
        sw::make_batch({sw::atom_graph({17, 1}, {{0, 0, 0}, {0, 0, 1.25}}, {}, {4, {3, 2}})}),
        sw::presets::molecules_3d());

  check_contains(folder.run("info m.csv", 0), "properties: name, y\n");
  folder.run("gram m.csv --preset molecules-2d --labels y -o K.svm", 0);
  CHECK(read_file(folder.path / "K.svm").starts_with("0.5 0:1 1:1 "));
  folder.write("open.tsv", "smiles\ty\nC\t1,234\n");
  check_contains(folder.run("gram open.tsv --preset molecules-2d -o K.svm", 1), "--decimal");
}

TEST_CASE("molecules are read, or the build says what it lacks", "[cli]") {
  const command_runner folder;
  folder.write("m.smi", "CCO\n");
  const bool has_rdkit = *sw::rdkit_version() != '\0';
  check_contains(folder.run("info m.smi", has_rdkit ? 0 : 1),
                 has_rdkit ? "vertices: 3" : "librdkit-dev");
}

TEST_CASE("threads may all meet stereocentres as a process starts", "[rdkit]") {
  const command_runner folder;
  std::string molecules;
  for (int line = 0; line < 32; ++line) molecules += "CC[C@H](C)O\nC[C@H]1CC[C@@H](C)CC1\n";
  folder.write("stereo.smi", molecules);
  // A race at first use shows in about one start of 60.
  for (int start = 0; start < 60; ++start) folder.run("info stereo.smi", 0, "OMP_NUM_THREADS=16 ");
}
