// Microkernels of the user's own, over the user's own structs. Nobody writes a derivative: the
// functors are templates, and for a gradient they are called with dual numbers.

#include <iostream>
#include <sparsewalk/kernel/device_microkernel.cuh>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

struct atom {
  int element;
  float charge;
};

struct bond {
  float length;
};

struct compare_atoms {
  template <class Number>
  __host__ __device__ Number operator()(atom x, atom y, Number h, Number rate) const {
    return (x.element == y.element ? 1 : h) * exp(-rate * fabsf(x.charge - y.charge));
  }
};

struct compare_bonds {
  template <class Number>
  __host__ __device__ Number operator()(bond x, bond y, Number width) const {
    const Number gap = (x.length - y.length) / width;
    return 1 / (1 + gap * gap);
  }
};

/// The first atom is bonded to each of the others.
sw::labelled_graph molecule(const std::vector<atom>& atoms, const std::vector<bond>& bonds) {
  sw::labelled_graph graph{.num_vertices = static_cast<int>(atoms.size()),
                           .vertex_features = {sw::record_feature("atom", atoms)},
                           .edge_features = {sw::record_feature("bond", bonds)}};
  for (int other = 1; other < graph.num_vertices; ++other) graph.edges.emplace_back(0, other);
  return graph;
}

template <class Executor>
void compare(const Executor& exec, const char* where) {
  const auto molecules = sw::copy_to(
      exec, sw::make_batch({molecule({{8, -0.8F}, {1, 0.4F}, {1, 0.4F}}, {{0.96F}, {0.96F}}),
                            molecule({{16, -0.2F}, {1, 0.1F}, {1, 0.1F}}, {{1.34F}, {1.34F}})}));
  const sw::marginalized_kernel kernel{
      .vertex = sw::device_microkernel<atom>("atom", compare_atoms{}, sw::hyperparameter{"h", 0.3},
                                             sw::hyperparameter{"rate", 1}),
      .edge =
          sw::device_microkernel<bond>("bond", compare_bonds{}, sw::hyperparameter{"width", 0.5}),
      .q = 0.1,
      .normalize = true};

  const auto result =
      sw::differentiate_kernel(sw::listed_pairs(molecules, molecules, {{0, 1}}), kernel);
  std::cout << "K = " << to_vector(result.values.elements())[0]
            << " for water and hydrogen sulfide, " << where << '\n';
  const auto gradient = to_vector(result.gradient.elements());
  const auto parameters = kernel.free_hyperparameters();
  for (std::size_t k = 0; k < parameters.size(); ++k) {
    std::cout << parameters[k].name << ": " << gradient[k] << '\n';
  }
}

int main() {
  if (const auto gpu = sw::choose_gpu().gpu) {
    compare(*gpu, "on the GPU");
  } else {
    compare(sw::host_executor{}, "on the CPU");
  }
}
