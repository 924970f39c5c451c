// No command loses a file.

#include "support/command.hpp"

using namespace sw::test;

TEST_CASE("an output that is an input is refused, under any name", "[cli]") {
  const command_runner folder;
  const std::string content = "1,2\n2,1\n";
  folder.write("t.csv", content);
  folder.write("other.csv", content);
  fs::create_symlink("t.csv", folder.path / "link.csv");
  fs::create_hard_link(folder.path / "t.csv", folder.path / "twin.csv");
  for (const std::string call :
       {"reverse t.csv -o", "reverse - <t.csv -o", "mis t.csv -o", "aggregate t.csv -o",
        "aggregate t.csv -o a.txt --coarse", "class-stats t.csv --stat mean -o",
        "naive-bayes t.csv --predict other.csv -o", "naive-bayes other.csv --predict t.csv -o",
        "gram t.csv -o", "gram other.csv --against t.csv -o", "gram other.csv --pairs t.csv -o",
        "gram t.csv -o K.npy --gradient"}) {
    for (const char* output : {" ./t.csv", " link.csv", " twin.csv"})
      check_contains(folder.run(call + output, 2), "would replace the input");
  }
  check_contains(folder.run("reverse link.csv -o t.csv", 2), "would replace the input link.csv");
  CHECK(read_file(folder.path / "t.csv") == content);

  folder.write("tu/x_A.txt", content);
  folder.write("tu/x_graph_indicator.txt", "1\n1\n");
  fs::create_symlink("tu/x_graph_indicator.txt", folder.path / "K.csv");
  check_contains(folder.run("gram tu -o K.csv", 2), "the input tu/x_graph_indicator.txt");
  for (int run = 0; run < 2; ++run) folder.run("gram tu -o tu/K.csv", 0);
}

BACKEND_TEST("closed standard streams change no output", "[cli]") {
  const command_runner folder;
  folder.write("m.xyz", "2\n\nH 0 0 0\nF 0 0 0.92\n");
  const std::string call = "gram m.xyz --vertex-kernel 1" + backend_flag<Executor>;
  folder.run(call + " -o K.npy --gradient G.npy", 0);
  for (const char* closed : {"2>&-", "<&- >&- 2>&-"}) {
    folder.write("closing", std::string("exec \"$@\" ") + closed);
    folder.run(call + " -o K2.npy --gradient G2.npy", 0, "sh closing ");
    CHECK(read_file(folder.path / "K2.npy") == read_file(folder.path / "K.npy"));
    CHECK(read_file(folder.path / "G2.npy") == read_file(folder.path / "G.npy"));
  }
}

TEST_CASE("a failure of one output keeps both old ones", "[cli][file-limit]") {
  const command_runner folder;
  std::string star;
  for (int leaf = 0; leaf < 500; ++leaf) star += sw::text::message("hub,leaf", leaf, '\n');
  folder.write("star.csv", star);
  folder.write("a.txt", "old");
  folder.write("c.mtx", "old");
  check_contains(
      folder.run("aggregate star.csv --symmetrize -o a.txt --coarse c.mtx", 1, "ulimit -f 2 && "),
      "a.txt: File too large");
  CHECK(read_file(folder.path / "a.txt") == "old");
  CHECK(read_file(folder.path / "c.mtx") == "old");
  CHECK(folder.count_files() == 4);
}
