#pragma once

// What Python gives to a model's calls.

#include "any_array.hpp"
#include "any_batch.hpp"
#include "sparsewalk/model/gaussian_process.hpp"

namespace sparsewalk::python {

/// A name, and graphs or else numbers with their width.
using input_fields =
    std::tuple<std::string, std::optional<any_batch>, std::optional<any_array>, std::size_t>;
using target_fields = std::tuple<std::string, any_array, std::vector<std::string>>;

/// A Python object that threads without the GIL may copy and drop.
inline std::shared_ptr<nb::object> shared_object(const nb::object& object) {
  return {new nb::object(object), [](nb::object* held) {
            const nb::gil_scoped_acquire lock;
            delete held;
          }};
}

/// This is also where Ctrl-C becomes an exception, which stops the work.
inline model_progress progress_of(const nb::object& report) {
  return [function = shared_object(report)](std::string_view /*unit*/, std::uint64_t done,
                                            std::uint64_t total) {
    const nb::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!function->is_none()) (*function)(done, total);
  };
}

inline std::vector<model_input> to_inputs(const std::vector<input_fields>& given) {
  std::vector<model_input> inputs;
  inputs.reserve(given.size());
  for (const auto& [name, graphs, numbers, width] : given)
    inputs.push_back({name, graphs ? std::optional(graphs->in()) : std::nullopt,
                      numbers ? to_vector<double>(*numbers) : std::vector<double>{}, width});
  return inputs;
}

inline model_target to_target(const target_fields& given) {
  return {std::get<0>(given), to_vector<double>(std::get<1>(given)), std::get<2>(given)};
}

inline std::vector<model_target> to_targets(const std::vector<target_fields>& given) {
  std::vector<model_target> targets(given.size());
  std::ranges::transform(given, targets.begin(), to_target);
  return targets;
}

/// Runs `work(progress)` without the GIL.
template <class Work>
auto reporting_to(const nb::object& report, Work work) {
  const model_progress progress = progress_of(report);
  const nb::gil_scoped_release released;
  return work(progress);
}

// Python only joins such arrays, and sends them between processes.
template <class T>
nb::bytes as_bytes(const std::vector<T>& values) {
  return nb::bytes(values.data(), values.size() * sizeof(T));
}
template <class T>
std::vector<T> from_bytes(const nb::bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::copy_n(bytes.c_str(), values.size() * sizeof(T), reinterpret_cast<char*>(values.data()));
  return values;
}

}  // namespace sparsewalk::python
