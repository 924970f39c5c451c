// The commands under pipes, limits, signals and mistakes.

#include "support/command.hpp"

using namespace sw::test;

namespace {

const char* const by_element = " --vertex-kernel 'kronecker_delta(element, 0.5)' --backend cpu";

// Sanitizers take terabytes of address space.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
const char* const limited = "timeout 60 ";
#else
const char* const limited = "ulimit -v 1500000 && timeout 10 ";
#endif

}  // namespace

TEST_CASE("each command's example works as it is shown", "[cli]") {
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  std::vector<std::string> commands{"info",           "gram",        "reverse",     "mis",
                                    "aggregate",      "class-stats", "naive-bayes", "bfs",
                                    "shortest-paths", "components",  "page-rank",   "rcm"};
  if (*sw::rdkit_version() != '\0')
    commands.insert(commands.end(), {"fit", "predict", "suggest", "update", "nearest"});
  for (const std::string& command : commands) {
    const command_runner folder;
    const std::string help = folder.run(command + " --help", 0);
    const std::string example = help.substr(help.find("Example:") + 8);
    check_contains(example, "sparsewalk " + command);
    folder.write("example", example);
    folder.run("--version", 0,
               sw::text::message("PATH=", programs, ":$PATH sh -e example >/dev/null 2>&1 && "));
  }
}

TEST_CASE("input comes from a pipe, compressed or not, in the format named", "[cli]") {
  const command_runner folder;
  folder.write("m.txt", "1\npKa=1\nC 0 0 0\n");
  check_contains(folder.run("info -", 0, "gzip <m.txt | "), "format: XYZ\ngraphs: 1\n");
  check_contains(folder.run("info - <m.txt", 0), "properties: pKa\n");
  check_contains(folder.run("info - --format mtx <m.txt", 1),
                 "standard input, line 1: expected the banner");
  check_contains(folder.run("info - --format csv", 0, "echo 1,2,x | "), "features: 2\n");
  check_contains(folder.run("gram - --against - -o K.npy", 2), "only one input");
}

TEST_CASE("a mistyped name gets a suggestion", "[cli]") {
  const command_runner folder;
  folder.write("m.xyz", "1\n\nC 0 0 0\n");
  folder.write("t.csv", "name,size,kind\nTom,1,cat\n");
  const auto check = [&](const std::string& arguments, int status, const std::string& meant) {
    check_contains(folder.run(arguments, status), "did you mean '" + meant + "'?");
  };
  check("gram m.xyz -o K.npy --vertex-kernel 'kronecker_delta(elemnt, 0.5)'", 1, "element");
  check("gram m.xyz -o K.npy --vertex-kernel 'kroneker_delta(element, 0.5)'", 2, "kronecker_delta");
  check("gram m.xyz -o K.npy --normalise", 2, "--normalize");
  check("revrse", 2, "reverse");
  check("class-stats t.csv --stat sum -o s.csv --ignore-column naem", 1, "name");
  folder.run("class-stats t.csv --stat sum -o s.csv --ignore-column name", 0);
  CHECK(read_file(folder.path / "s.csv") == "1\n");
}

TEST_CASE("names cannot become formulas or control codes", "[cli]") {
  const command_runner folder;
  folder.write("links.txt", "=SUM(A1) @b\n-3 -x\n");
  check_contains(folder.run("reverse links.txt -o out.csv", 0), "3 names begin like formulas");
  CHECK(read_file(folder.path / "out.csv") == "'@b,'=SUM(A1)\n'-x,-3\n");
  folder.run("reverse out.csv -o again.tsv", 0);
  CHECK(read_file(folder.path / "again.tsv") == "=SUM(A1)\t@b\n-3\t-x\n");
  folder.write("rows.csv", "1,=a\n");
  folder.run("naive-bayes rows.csv --predict rows.csv -o out.csv", 0);
  CHECK(read_file(folder.path / "out.csv") == "'=a\n");

  folder.write("m.xyz", "1\n\x1b]0;x\x07\xC2\x9B=1\nC 0 0 0\n");
  check_contains(folder.run("info m.xyz", 0), R"(properties: \x1b]0;x\x07\xc2\x9b)");
}

TEST_CASE("what is past a limit, or promised and not there, is refused in little time and memory",
          "[cli]") {
  const command_runner folder;
  const auto check = [&](const std::string& content, const char* cause) {
    folder.write("input", content);
    check_contains(folder.run("info input", 1, limited), cause);
  };
  check("%%MatrixMarket matrix coordinate real general\n9 9 9000000000000\n1 1 1\n",
        "after 1 of its 9000000000000");
  check("%%MatrixMarket matrix array real general\n2000000 2000000\n1\n",
        "after 1 of its 4000000000000");
  check("%%MatrixMarket matrix coordinate real general\n2000000000 2 0\n",
        "2000000000 rows are too many");
  check("p edge 2000000000 0\n", "2000000000 vertices are too many");
  check("% bip\n1 2000000000\n", "2000000000 vertices are too many");
  check("1\nLattice=\"0.01 0 0 0 0.01 0 0 0 0.01\"\nC 0 0 0\n", "too thin");
  check("2000000000\n\nC 0 0 0\n", "after 1 of this frame's 2000000000");
  std::string heap = "200000\n\n";
  for (int atom = 0; atom < 200'000; ++atom) heap += "C 0 0 0\n";
  check(heap, "is within reach of more than 500");
  folder.write("input", "1 2000000000:1 7:2 7:1\n");
  check_contains(folder.run("info input", 0, limited), "features: 2000000000\nentries: 2\n");
  check_contains(folder.run("info /dev/zero", 1, limited), "not UTF-8 or ASCII text");
  check_contains(folder.run("info part.gz", 1,
                            "yes | head -c 9000000 | gzip >one.gz && for n in $(seq 300); do cat "
                            "one.gz; done >part.gz && " +
                                std::string(limited)),
                 "gzip may inflate to at most");
  folder.write("endless", "(echo 1 2; tr '\\0' x </dev/zero) | \"$@\"");
  check_contains(folder.run("info -", 1, limited + std::string("sh endless ")),
                 "line 2: a line may have at most 64 MiB");
}

TEST_CASE("a full disk or a signal keeps the old output, and leaves nothing else",
          "[cli][file-limit]") {
  const command_runner folder;
  std::string chain = "40\n\n";
  for (int atom = 0; atom < 40; ++atom) chain += sw::text::message("C ", atom, " 0 0\n");
  std::string frames;
  for (int frame = 0; frame < 1000; ++frame) frames += chain;
  folder.write("slow.xyz", frames);
  folder.run("--version", 0);
  for (const std::string output : {"K.npy", "K.csv", "K.libsvm"}) {
    folder.write(output, "old");
    const auto files = folder.count_files();
    const std::string call =
        "gram slow.xyz --edge-kernel 'square_exponential(length, 1)' --threads 1 -o " + output +
        by_element;
    // Solving would take far longer than either limit.
    check_contains(folder.run(call, 1, "ulimit -f 100 && timeout 20 "),
                   "MB to " + output + ": File too large");
    folder.run(call, 124, "timeout -s INT 1.5 ");
    CHECK(read_file(folder.path / output) == "old");
    CHECK(folder.count_files() == files);
  }
}

TEST_CASE("running out of GPU memory gives the sizes", "[cli][gpu]") {
  const command_runner folder;
  folder.write("wide.svm",
               "1 1:1\n2 2000000000:1\n3 1:1\n4 1:1\n5 1:1\n6 1:1\n7 1:1\n8 1:1\n9 1:1\n10 1:1\n11 "
               "1:1\n12 1:1\n");
  const std::string printed =
      folder.run("naive-bayes wide.svm --predict wide.svm -o labels.txt --backend cuda", 1);
  check_contains(printed, " GB");
  check_contains(printed, "GPU");
  CHECK(!exists(folder.path / "labels.txt"));
}
