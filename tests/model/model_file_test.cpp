#include "fuzz/model_check.hpp"
#include "model/examples.hpp"
#include "support/files.hpp"

using namespace sw::test;

BACKEND_TEST("a saved model gives the same on either backend", "[model]") {
  const measured_graphs known(30);
  const auto fresh = measured_graphs(10, 2).inputs();
  const sw::gaussian_process model(exec, known.inputs(), {known.target(), known.classes()});
  const scratch_folder folder;
  model.save(folder.path / "m.model");
  for (const sw::any_executor& reader : std::vector<sw::any_executor>{exec, sw::host_executor{}}) {
    const sw::gaussian_process loaded = load_model(reader, folder.path / "m.model");
    for (const int target : {0, 1}) {
      check_close(loaded.predict(fresh)[target], model.predict(fresh)[target], 1e-4);
      check_close(loaded.leave_one_out()[target], model.leave_one_out()[target], 0);
    }
    CHECK(loaded.description() == model.description());
    CHECK(loaded.to_bytes() == model.to_bytes());
  }
}

TEST_CASE("a model's file holds nothing of rows without a target", "[model]") {
  measured_graphs one(12);
  one.values[5] = NAN;
  measured_graphs other = one;
  other.graphs[5] = graph_maker(9).arbitrary(30, 50);
  other.temperatures[5] = 1234;
  const auto bytes_of = [](const measured_graphs& data) {
    return sw::gaussian_process(sw::host_executor{}, data.inputs(), {data.target()}).to_bytes();
  };
  CHECK(bytes_of(one) == bytes_of(other));
}

TEST_CASE("a damaged model is refused", "[model]") {
  const sw::host_executor cpu({.threads = 1});
  const measured_graphs data(3);
  const std::string bytes = sw::gaussian_process(cpu, data.inputs(), {data.target()}).to_bytes();
  CHECK_REFUSED(io_error, "no model file", sw::gaussian_process(cpu, "smiles,y\n"));
  CHECK_REFUSED(io_error, "No such file", load_model(cpu, "absent.model"));
  CHECK_REFUSED(io_error, "format '7' of a later release",
                sw::gaussian_process(cpu, resealed(std::string(bytes).replace(17, 1, "7"))));
  for (std::size_t at = 17; at < bytes.size(); at += 7) {
    CHECK_REFUSED(io_error, "cut short", sw::gaussian_process(cpu, bytes.substr(0, at)));
    std::string changed = bytes;
    changed[at] ^= 0x10;
    CHECK_REFUSED(io_error, "damaged", sw::gaussian_process(cpu, changed));
  }
}

TEST_CASE("a model with a changed byte and a right checksum works, or is refused", "[model]") {
  for (const auto& seed :
       fs::directory_iterator(fs::path(__FILE__).parent_path() / "../fuzz/seeds/model")) {
    CAPTURE(seed.path());
    const std::string bytes = read_file(seed.path());
    CHECK(check_model(bytes));
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
      std::string changed = bytes;
      changed[at] ^= 0x12;
      CHECK_NOTHROW(check_model(changed));
    }
  }
}

TEST_CASE("another toolkit's descriptors are noticed", "[model][rdkit]") {
  const sw::host_executor cpu;
  const auto molecules = sw::from_smiles({"CCO", "CCCN", "c1ccccc1O", "CC(=O)[O-].[Na+]"}).graphs;
  const auto model = fit_gaussian_process(cpu, molecules, {1, 2, 3, 5});
  sw::descriptor_toolkit later = sw::rdkit_descriptors();
  later.version = "2099.03";
  check_close(sw::gaussian_process(cpu, model.to_bytes(), later).predict(molecules),
              model.predict(molecules), 1e-9);
  later.describe = [](const std::vector<std::string>& smiles, int threads) {
    auto rows = sw::rdkit_descriptors().describe(smiles, threads);
    rows[0][22] += 0.5;
    return rows;
  };
  CHECK_REFUSED(io_error, "RDKit 2099.03 gives other values of descriptor 22 (tpsa)",
                sw::gaussian_process(cpu, model.to_bytes(), later));
  CHECK_REFUSED(io_error, "needs descriptors from RDKit",
                sw::gaussian_process(cpu, model.to_bytes(), sw::descriptor_toolkit{}));
}
