#pragma once

// A fit through landmarks, step by step, for whoever shares its rows among processes. The
// constructors of `gaussian_process` take these steps by themselves. All calls wait, and throw as
// those do.

#include "sparsewalk/model/gaussian_process.hpp"

namespace sparsewalk {

/// How many landmarks a model of these targets takes, or 0 if it is exact.
std::size_t landmarks_for(const any_executor& exec, const std::vector<model_target>& targets,
                          const gaussian_process_options& options = gaussian_process_options());

/// What some rows tell the landmarks. Each row must be in one of those that `finish` gets.
struct landmark_sums {
  /// Throws `invalid_input` if it is of another fit.
  void add(const landmark_sums& other);

  std::vector<double> numbers{};
  std::vector<std::size_t> rows{};
  /// Each row's `rating::key`.
  std::vector<std::uint64_t> keys{};
};

class landmark_fit {
 public:
  /// Chooses the landmarks, and fits the covariance on some of them.
  landmark_fit(const any_executor& exec, const row_source& source,
               const std::vector<model_target>& targets,
               const gaussian_process_options& options = gaussian_process_options());
  /// From `to_bytes`, in another process. Throws `io_error` too.
  landmark_fit(const any_executor& exec, std::string_view bytes,
               const descriptor_toolkit& descriptors = rdkit_descriptors());
  [[nodiscard]] std::string to_bytes() const;

  /// Of the rows from `first` up to `last`. It reads no others.
  [[nodiscard]] landmark_sums sums_of(const row_source& source, std::size_t first, std::size_t last,
                                      const model_progress& progress = {}) const;
  /// It reads a sample of the rows again, to calibrate the model.
  [[nodiscard]] gaussian_process finish(const row_source& source, const landmark_sums& all,
                                        const model_progress& progress = {}) const;

 private:
  std::shared_ptr<const detail::model_state> state_;
};

}  // namespace sparsewalk
