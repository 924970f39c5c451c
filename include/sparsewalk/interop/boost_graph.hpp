#pragma once

// Boost.Graph, in both directions. Only this header needs Boost, so sparsewalk.hpp leaves it out.

#include "sparsewalk/interop/boost_graph/batch.hpp"
#include "sparsewalk/interop/boost_graph/from_boost.hpp"
#include "sparsewalk/interop/boost_graph/to_boost.hpp"
#include "sparsewalk/interop/boost_graph/view_concepts.hpp"
