"""Matrices for tests and examples."""

from collections.abc import Sequence
from typing import Any, Literal

import scipy.sparse

from sparsewalk import _backends, _core
from sparsewalk._checks import choose, whole_number


def poisson(extents: Sequence[int], stencil: Literal["faces", "touching"] = "faces") -> Any:
    """The Laplacian of a grid of one to three extents with fixed boundaries, as SciPy's CSR.

    The first coordinate runs fastest. "faces" gives the 3-, 5- and 7-point stencils, and "touching"
    those of 9 and 27 points.
    """
    made = _core.poisson(
        _backends.executor(None, None),
        [whole_number("an extent", each) for each in extents],
        choose("stencil", stencil, _core.Stencil.__members__),
    )
    arrays = tuple(each.to_numpy() for each in (made.payloads, made.targets, made.leads) if each)
    return scipy.sparse.csr_array(arrays, shape=(made.num_rows, made.num_columns))
