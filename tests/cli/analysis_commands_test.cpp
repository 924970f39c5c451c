#include "support/command.hpp"

using namespace sw::test;

BACKEND_TEST("the analyses name vertices as the input does", "[cli]") {
  const command_runner folder;
  folder.write("roads.csv",
               "source,target,weight\nhome,\"inn, old\",2\n\"inn, "
               "old\",=sea,0.5\nhome,=sea,9\nisle,cape,100000\n");
  const auto output_of = [&](const std::string& call) {
    folder.run(call + " roads.csv -o out.csv" + backend_flag<Executor>, 0);
    return read_file(folder.path / "out.csv");
  };
  CHECK(output_of("bfs --from 'inn, old' --parents") ==
        "home,-1,\n\"inn, old\",0,\n'=sea,1,\"inn, old\"\nisle,-1,\ncape,-1,\n");
  CHECK(output_of("shortest-paths --from home") ==
        "home,0\n\"inn, old\",2\n'=sea,2.5\nisle,inf\ncape,inf\n");
  CHECK(output_of("shortest-paths --from =sea --from cape --symmetrize") ==
        "home,2.5\n\"inn, old\",0.5\n'=sea,0\nisle,100000\ncape,0\n");
  CHECK(output_of("components") == "home,0\n\"inn, old\",0\n'=sea,0\nisle,1\ncape,1\n");
  CHECK(output_of("page-rank --damping 0 --from isle --from cape") ==
        "home,0\n\"inn, old\",0\n'=sea,0\nisle,0.5\ncape,0.5\n");
  CHECK(output_of("rcm") == "cape\nisle\n'=sea\n\"inn, old\"\nhome\n");
}

TEST_CASE("the analyses name a bad source or weight, and write nothing", "[cli]") {
  const command_runner folder;
  folder.write("debts.txt", "ann bob 3\nbob cy 5\nbob cy -1\n");
  folder.write("pair.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n");
  check_contains(folder.run("bfs debts.txt --from Ann -o out.txt", 1),
                 "no vertex 'Ann'; did you mean 'ann'?");
  check_contains(folder.run("bfs pair.mtx --from 0 -o out.txt", 1), "numbered from 1 to 2");
  check_contains(folder.run("bfs pair.mtx -o out.txt", 2), "--from is required");
  check_contains(folder.run("shortest-paths debts.txt --from ann -o out.txt", 1),
                 "edge bob -> cy is -1");
  check_contains(folder.run("page-rank debts.txt --symmetrize -o out.txt", 1),
                 "edge bob -> cy is -1");
  check_contains(folder.run("page-rank pair.mtx --max-iterations 1 -o out.txt", 1),
                 "after 1 iterations");
  CHECK(folder.count_files() == 3);
  check_contains(folder.run("bfs pair.mtx --from 2 -o out.txt", 0),
                 "1 of 2 vertices were reached, along the edges' directions");
}
