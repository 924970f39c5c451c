// Times and checks class reductions and normalisation. See harness.hpp for its arguments.

#include "feature_baselines.hpp"
#include "feature_workloads.hpp"
#include "harness.hpp"

namespace sparsewalk::bench {
namespace {

template <class Executor>
class feature_benchmark {
 public:
  feature_benchmark(const stopwatch<Executor>& watch, const std::string& name)
      : watch_(watch),
        exec_(watch.exec),
        data_(name),
        offsets_(copy_to(exec_, data_.offsets)),
        indices_(copy_to(exec_, data_.indices)),
        values_(copy_to(exec_, data_.values)),
        codes_(copy_to(exec_, data_.codes)) {}

  facts run(const std::string& operation, const std::filesystem::path& folder) const {
    facts found{{"entries", data_.entries}, {"columns", data_.columns}};
    if (operation == "save") {
      save(folder / "offsets", data_.offsets);
      save(folder / "indices", data_.indices);
      save(folder / "values", data_.values);
      save(folder / "codes", data_.codes);
    } else if (data_.is_dense) {
      time(found, operation,
           matrix_view<const float, space>(values_.data(), data_.rows, data_.columns));
    } else {
      time(found, operation,
           validated(exec_, csr_view<int, std::int64_t, float, space>{
                                data_.rows, data_.columns, offsets_.view(), indices_.view(),
                                values_.view()}));
    }
    return found;
  }

 private:
  using space = Executor::space;

  template <class Matrix>
  void time(facts& found, const std::string& operation, const Matrix& features) const {
    const std::size_t value_bytes = data_.entries * sizeof(float);
    found["bytes"] =
        static_cast<double>(value_bytes * (data_.is_dense && operation != "normalize-l2" ? 1 : 2));
    if (operation == "class-sum") {
      found["error"] = data_.error_of_sums(to_vector(
          watch_.time(found, [&] { return class_sums(exec_, features, codes_, data_.classes); })
              .elements()));
    } else if (operation == "class-variance") {
      const auto totals = watch_.time(found, [&] {
        return class_statistics(exec_, features, codes_, data_.classes,
                                {statistic::sum, statistic::variance});
      });
      found["error"] = data_.error_of_sums(to_vector(totals.sums().elements()));
    } else if (operation == "normalize-l2") {
      array<float, space> out(exec_, data_.entries);
      watch_.time(found, [&] {
        normalize_rows_into(exec_, features, row_norm::l2, out);
        return true;
      });
      found["error"] = data_.error_of_unit_rows(copy_to(host_executor{}, out));
    } else {
      found["error"] = error_of_model(
          watch_.time(found, [&] { return fit_naive_bayes(exec_, features, codes_); }));
    }
#ifdef SPARSEWALK_BENCH_CUDA
    if constexpr (stopwatch<Executor>::is_gpu) {
      if (data_.entries < INT32_MAX) time_baselines(found, operation);
    }
#endif
  }

  /// A row with one count has a joint likelihood of the prior times that column's share.
  template <class Model>
  double error_of_model(const Model& model) const {
    const int column = data_.column_at(0);
    const auto probe = make_csr(exec_, 1, data_.columns, std::vector{0, 1}, std::vector{column},
                                std::vector<float>{1});
    double rows = 0;
    double in_column = 1;
    double total = data_.columns;
    for (int row = 0; row < data_.rows; ++row) {
      if (data_.codes[row] != 0) continue;
      ++rows;
      for (auto at = data_.offsets[row]; at < data_.offsets[row + 1]; ++at) {
        total += data_.values[at];
        in_column += data_.column_at(at) == column ? data_.values[at] : 0;
      }
    }
    return std::abs(to_vector(model.joint_log_likelihoods(probe).elements())[0] /
                        std::log(rows / data_.rows * in_column / total) -
                    1);
  }

  void time_baselines(facts& found, const std::string& operation) const {
    const auto timed = [&](auto queue) {
      return warm_median_ms([&] {
        queue();
        exec_.wait();
      });
    };
    array<float, space> copied(exec_, data_.entries);
    found["copy_bytes_per_ms"] =
        2.0 * sizeof(float) * static_cast<double>(data_.entries) / queued_ms(exec_, [&] {
          detail::queue_copy(exec_, values_.data(), copied.data(), data_.entries * sizeof(float));
        });
    if (operation == "normalize-l2") {
      // Its speed hangs on how many rows share the cache, so it gets its best block size.
      double& best = found["peer_ms"] = INFINITY;
      for (const unsigned block_size : {16U, 32U, 64U, 256U})
        best = std::min(best, timed([&] {
                          normalize_by_threads(exec_, block_size, data_.rows, offsets_.data(),
                                               copied.data());
                        }));
    }
    if (operation != "class-sum") return;
    array<float, space> sums(exec_, data_.classes * data_.columns);
    if (data_.is_dense) {
      found["peer_ms"] = timed([&] {
        sum_dense_by_atomics(exec_, data_.rows, data_.columns, values_.data(), codes_.data(),
                             data_.classes, sums.view());
      });
      return;
    }
    const auto listed =
        to_coo(exec_, csr_view<int, std::int64_t, no_payload, space>{
                          data_.rows, data_.columns, offsets_.view(), indices_.view()});
    found["peer_ms"] = timed([&] {
      sum_by_atomics(exec_, data_.entries, listed.sources().data(), indices_.data(), values_.data(),
                     codes_.data(), data_.classes, sums.view());
    });
  }

  stopwatch<Executor> watch_;
  Executor exec_;
  feature_workload data_;
  array<std::int64_t, space> offsets_;
  array<int, space> indices_;
  array<float, space> values_;
  array<int, space> codes_;
};

}  // namespace
}  // namespace sparsewalk::bench

int main(int argc, char** argv) {
  using namespace sparsewalk::bench;
  run_harness(argc, argv, [](const auto& watch, const std::string& workload, const auto& run) {
    run(feature_benchmark(watch, workload));
  });
}
