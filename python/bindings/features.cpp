// Class statistics and naive Bayes. Their objects never change, so threads may share them.

#include <numeric>

#include "any_graph.hpp"
#include "sparsewalk/features/naive_bayes.hpp"
#include "stored_totals.hpp"

namespace sparsewalk::python {
namespace {

/// A CSR matrix, or else a dense one, whose columns are the rows if it `is_transposed`.
struct any_features {
  std::optional<any_graph> sparse;
  std::optional<any_array> dense;
  bool is_transposed;

  template <class Space, class Use>
  auto visit(Use use) const {
    const auto with_type = [&]<class Real>(Real /*type*/) {
      if (sparse) {
        return sparse->visit_index([&]<class Index>(Index /*type*/) {
          return use(sparse->view<graph_format::csr, Index, Real, Space>());
        });
      }
      const auto rows = dense.value().rows<Real, Space>();
      return is_transposed ? use(transposed(rows)) : use(rows);
    };
    const std::optional<any_array>& values = sparse ? sparse->payloads : dense;
    const bool is_single = values && values->holds<float>();
    return is_single ? with_type(float{}) : with_type(double{});
  }
};

struct labelled_rows {
  any_features features;
  any_array codes;
  std::optional<any_array> weights;
  std::optional<any_array> mask;

  /// Calls `use(features, codes, options)`.
  template <class Space, class Use>
  auto visit(Use use) const {
    const row_options<Space> options{elements_or_none<double, Space>(weights),
                                     elements_or_none<std::uint8_t, Space>(mask)};
    return features.visit<Space>(
        [&](const auto& x) { return use(x, codes.elements<std::int32_t, Space>(), options); });
  }
};

/// An accumulator or a model, in the memory of the backend that made it.
template <template <class> class Held>
struct anywhere {
  using held_type = std::variant<Held<host_space>, Held<device_space>>;
  std::shared_ptr<const held_type> held;

  template <class Space>
  anywhere(Held<Space> value) : held(std::make_shared<const held_type>(std::move(value))) {}

  template <class Executor>
  [[nodiscard]] Held<typename Executor::space> copy_on(const Executor& exec) const {
    return std::visit([&](const auto& value) { return copy_to(exec, value); }, *held);
  }
};

template <class Space>
using accumulator_in = class_accumulator<Space>;
template <class Space>
using model_in = naive_bayes<std::int32_t, Space>;
using any_accumulator = anywhere<accumulator_in>;
using any_model = anywhere<model_in>;

any_accumulator accumulate(const any_executor& on, const labelled_rows& rows, std::size_t classes,
                           const std::vector<statistic>& wanted) {
  return on.visit([&]<class Executor>(const Executor& exec) -> any_accumulator {
    return rows.visit<typename Executor::space>(
        [&](const auto& x, auto codes, const auto& options) {
          return class_statistics(exec, x, codes, classes, wanted, options);
        });
  });
}

any_accumulator merged(const any_accumulator& first, const any_executor& on,
                       const any_accumulator& second) {
  return on.visit([&](const auto& exec) -> any_accumulator {
    auto sum = first.copy_on(exec);
    sum.merge(second.copy_on(exec));
    return sum;
  });
}

any_array table_of(const any_accumulator& totals, statistic which, double ddof) {
  return std::visit(
      [&](const auto& held) -> any_array {
        if (which == statistic::sum) return held.sums();
        if (which == statistic::sum_of_squares) return held.sums_of_squares();
        if (which == statistic::nonzeros) return held.nonzeros();
        return which == statistic::mean ? held.means() : held.variances(ddof);
      },
      *totals.held);
}

std::pair<any_array, any_array> class_sizes(const any_accumulator& totals) {
  return std::visit(
      [](const auto& held) {
        const auto& exec = held.counts().executor();
        return std::pair<any_array, any_array>(copy_to(exec, held.counts()),
                                               copy_to(exec, held.weights()));
      },
      *totals.held);
}

void bind_statistics(nb::module_& module) {
  nb::enum_<statistic>(module, "Statistic")
      .value("sum", statistic::sum)
      .value("sum_of_squares", statistic::sum_of_squares)
      .value("nonzeros", statistic::nonzeros)
      .value("mean", statistic::mean)
      .value("variance", statistic::variance);
  nb::class_<any_accumulator>(module, "Accumulator")
      .def_static("of", &accumulate, without_gil{})
      .def_static("restore",
                  [](std::size_t classes, std::size_t features,
                     const std::vector<statistic>& wanted, const nb::dict& stored) {
                    class_accumulator empty(host_executor{}, classes, features, wanted);
                    return any_accumulator(
                        class_accumulator(restore_totals(std::move(empty).totals(), stored)));
                  })
      .def("store",
           [](const any_accumulator& totals) {
             return store_totals(totals.copy_on(host_executor{}).totals());
           })
      .def("merged", &merged, without_gil{})
      .def("table", &table_of, without_gil{})
      .def("class_sizes", &class_sizes, without_gil{});
}

/// Its labels are the codes themselves.
model_in<host_space> empty_model(std::size_t classes, std::size_t features,
                                 const naive_bayes_options& options) {
  std::vector<std::int32_t> codes(classes);
  std::iota(codes.begin(), codes.end(), 0);
  return {host_executor{}, codes, features, options};
}

any_model with_rows(const any_model& model, const any_executor& on, const labelled_rows& rows,
                    const naive_bayes_options& settings) {
  return on.visit([&]<class Executor>(const Executor& exec) -> any_model {
    auto grown = model.copy_on(exec);
    grown.set_options(settings);
    rows.visit<typename Executor::space>([&](const auto& x, auto codes, const auto& options) {
      grown.partial_fit(x, codes, options);
    });
    return grown;
  });
}

/// Gives `use(model, features)`.
template <class Use>
any_array apply(const any_model& model, const any_executor& on, const any_features& features,
                Use use) {
  return on.visit([&]<class Executor>(const Executor& exec) {
    const auto placed = model.copy_on(exec);
    return features.visit<typename Executor::space>(
        [&](const auto& x) { return any_array(use(placed, x)); });
  });
}

/// Reads a table or the like, in host memory.
template <class Result, class Value>
auto reading(Value (model_in<host_space>::*read)() const) {
  return [read](const any_model& model) {
    const auto on_host = model.copy_on(host_executor{});
    return Result((on_host.*read)());
  };
}

nb::dict store_model(const any_model& model) {
  const auto state = model.copy_on(host_executor{}).state();
  nb::dict stored;
  stored["totals"] = store_totals(state.totals);
  stored["overall"] = store_totals(state.overall);
  stored["first_category"] = state.first_category;
  return stored;
}

any_model restore_model(std::size_t classes, std::size_t features,
                        const naive_bayes_options& options, const nb::dict& stored) {
  auto empty = empty_model(classes, features, options);
  array<std::int32_t> labels(empty.classes());
  auto state = std::move(empty).state();
  state.totals = restore_totals(std::move(state.totals), stored["totals"]);
  state.overall = restore_totals(std::move(state.overall), stored["overall"]);
  state.first_category = nb::cast<std::vector<std::int32_t>>(stored["first_category"]);
  if (!state.first_category.empty()) state.totals.features = state.first_category.back();
  return model_in<host_space>(std::move(labels), std::move(state));
}

void bind_models(nb::module_& module) {
  nb::enum_<bayes_model>(module, "ModelKind")
      .value("multinomial", bayes_model::multinomial)
      .value("bernoulli", bayes_model::bernoulli)
      .value("complement", bayes_model::complement)
      .value("gaussian", bayes_model::gaussian)
      .value("categorical", bayes_model::categorical);
  nb::class_<naive_bayes_options>(module, "ModelOptions")
      .def(nb::init<bayes_model, double, bool, std::vector<double>, double, bool, double,
                    std::size_t, bool, std::vector<double>, std::vector<std::size_t>>());
  const auto applying = [](auto use) {
    return [use](const any_model& model, const any_executor& exec, const any_features& x) {
      return apply(model, exec, x, use);
    };
  };
  using on_host = model_in<host_space>;
  using reals = std::vector<double>;
  nb::class_<any_model>(module, "Model")
      .def_static(
          "empty",
          [](std::size_t classes, std::size_t features, const naive_bayes_options& options) {
            return any_model(empty_model(classes, features, options));
          })
      .def_static("restore", &restore_model)
      .def("store", &store_model)
      .def("with_rows", &with_rows, without_gil{})
      .def("joint_log_likelihoods", applying([](const auto& model, const auto& x) {
             return model.joint_log_likelihoods(x);
           }),
           without_gil{})
      .def("log_probabilities",
           applying([](const auto& model, const auto& x) { return model.log_probabilities(x); }),
           without_gil{})
      .def("predict", applying([](const auto& model, const auto& x) { return model.predict(x); }),
           without_gil{})
      .def("class_weights", reading<reals>(&on_host::class_weights), without_gil{})
      .def("priors", reading<reals>(&on_host::priors), without_gil{})
      .def("feature_counts", reading<any_array>(&on_host::feature_counts), without_gil{})
      .def("feature_log_probabilities", reading<any_array>(&on_host::feature_log_probabilities),
           without_gil{})
      .def("category_offsets", reading<std::vector<std::int32_t>>(&on_host::category_offsets),
           without_gil{})
      .def("means", reading<any_array>(&on_host::means), without_gil{})
      .def("variances", reading<any_array>(&on_host::variances), without_gil{})
      .def("variance_floor", reading<double>(&on_host::variance_floor), without_gil{});
}

}  // namespace

void bind_features(nb::module_& module) {
  using maybe_array = std::optional<any_array>;
  nb::class_<any_features>(module, "Features")
      .def(nb::init<std::optional<any_graph>, maybe_array, bool>());
  nb::class_<labelled_rows>(module, "LabelledRows")
      .def(nb::init<any_features, any_array, maybe_array, maybe_array>());
  bind_statistics(module);
  bind_models(module);
}

}  // namespace sparsewalk::python
