#include "support/command.hpp"

using namespace sw::test;

namespace {

const std::string path_of_four =
    "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 3\n2 1\n3 2\n4 3\n";

}  // namespace

BACKEND_TEST("reverse keeps ids, weights and the order of edges", "[cli]") {
  const command_runner folder;
  folder.write("links.csv", "source,target,km\nb,a,2\n\"c, d\",b,0.1\nb,a,3\n");
  folder.write("wide.mtx",
               "%%MatrixMarket matrix coordinate integer general\n2 3 2\n1 3 7\n2 1 0\n");
  folder.write("bare.txt", "900 5\n5 70\n");
  check_contains(folder.run("reverse links.csv -o out.csv" + backend_flag<Executor>, 0), "header");
  CHECK(read_file(folder.path / "out.csv") == "b,\"c, d\",0.1\na,b,2\na,b,3\n");
  folder.run("reverse wide.mtx -o out.mtx" + backend_flag<Executor>, 0);
  CHECK(read_file(folder.path / "out.mtx") ==
        "%%MatrixMarket matrix coordinate integer general\n3 2 2\n1 2 0\n3 1 7\n");
  folder.run("reverse bare.txt -o out.txt" + backend_flag<Executor>, 0);
  CHECK(read_file(folder.path / "out.txt") == "5\t900\n70\t5\n");
}

BACKEND_TEST("mis and aggregate number vertices as the input does", "[cli]") {
  const command_runner folder;
  folder.write("path.mtx", path_of_four);
  folder.write("path.txt", "10 20\n20 30\n30 40\n");
  folder.run("mis path.mtx -k 2 --order index -o out.txt" + backend_flag<Executor>, 0);
  CHECK(read_file(folder.path / "out.txt") == "1\n4\n");
  check_contains(folder.run("mis path.txt -o out.txt" + backend_flag<Executor>, 1),
                 "the edge 10 -> 20, but not 20 -> 10; --symmetrize");
  CHECK(read_file(folder.path / "out.txt") == "1\n4\n");
  folder.run("mis path.txt --symmetrize --order index -o out.txt" + backend_flag<Executor>, 0);
  CHECK(read_file(folder.path / "out.txt") == "10\n30\n");
  folder.run("aggregate path.mtx -k 2 --order index -o out.txt --coarse coarse.mtx" +
                 backend_flag<Executor>,
             0);
  CHECK(read_file(folder.path / "out.txt") == "1\t0\n2\t0\n3\t1\n4\t1\n");
  CHECK(read_file(folder.path / "coarse.mtx") ==
        "%%MatrixMarket matrix coordinate integer general\n2 2 4\n1 1 2\n1 2 1\n2 1 1\n2 2 2\n");
}

TEST_CASE("the graph commands refuse wrong calls, and info describes their input", "[cli]") {
  const command_runner folder;
  folder.write("path.mtx", path_of_four);
  check_contains(folder.run("mis path.mtx -k -1 -o out.txt", 2), "whole number");
  check_contains(folder.run("mis path.mtx -o out.mtx", 2), "must end in .txt");
  check_contains(folder.run("aggregate path.mtx -o out.txt --coarse ./out.txt", 2), "same file");
  check_contains(folder.run("aggregate path.mtx -o out.txt --coarse missing/coarse.mtx", 1),
                 "cannot write");
  check_contains(folder.run("reverse absent.mtx -o out.mtx", 1), "cannot read absent.mtx");
  CHECK(folder.count_files() == 2);
  check_contains(folder.run("mis path.mtx -k 18446744073709551615 --seed 7 -o out.txt", 0),
                 "1 of 4");
  check_contains(folder.run("info path.mtx", 0), "graphs: 1\nvertices: 4\nedges: 6\n");
  folder.write("table.csv", "1,2\n");
  check_contains(folder.run("info table.csv", 0), "format: edge list");
}

TEST_CASE("flags settle an edge list's columns, and two sets stay apart", "[cli]") {
  const command_runner folder;
  folder.write("years.csv", "Source,Target,Year\n5,6,2001\n6,5,2002\n");
  folder.run("reverse years.csv -o out.csv", 0);
  CHECK(read_file(folder.path / "out.csv") == "5,6,2002\n6,5,2001\n");
  check_contains(folder.run("aggregate years.csv -o parts.txt --coarse out.csv", 1),
                 "--weight-column");
  folder.run("aggregate years.csv -o parts.txt --coarse out.csv --weight-column none", 0);
  CHECK(read_file(folder.path / "out.csv") == "0,0,2\n");
  folder.write("bars.txt", "0|1|2\n1.234,5|b|a\n");
  folder.run(
      "reverse bars.txt -o out.csv --separator '|' --header --decimal , --source-column 2 "
      "--target-column 1 --weight-column 0",
      0);
  CHECK(read_file(folder.path / "out.csv") == "b,a,1234.5\n");

  folder.write("out.likes", "% bip unweighted\n1 1\n1 2\n2 1");
  check_contains(folder.run("mis out.likes -o members.txt", 0), "of 4 vertices");
  folder.run("reverse out.likes -o back.tsv", 0);
  check_contains(folder.run("info back.tsv", 0),
                 "vertices: 4\nedges: 3\nshape: 2 x 2\nself loops: 0\n");
}
