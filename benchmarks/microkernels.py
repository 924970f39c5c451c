"""The benchmark's microkernels, as text for sparsewalk and as NumPy for the reference.

`values` lists a kernel's hyperparameters, and `taking` draws new ones in that order.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
# A feature of lists has a row for each item, padded with NaN.
Features = dict[str, Reals]


@dataclass(frozen=True)
class One:
    def __str__(self) -> str:
        return "1"

    def features(self) -> list[str]:
        return []

    def values(self) -> list[float]:
        return []

    def taking(self, _values: Iterator[float]) -> "One":
        return self

    def between_all(self, _x: Features, _y: Features) -> Reals:
        return np.ones((1, 1))


@dataclass(frozen=True)
class Constant:
    value: float

    def __str__(self) -> str:
        return f"constant({self.value})"

    def features(self) -> list[str]:
        return []

    def values(self) -> list[float]:
        return [self.value]

    def taking(self, values: Iterator[float]) -> "Constant":
        return Constant(next(values))

    def between_all(self, _x: Features, _y: Features) -> Reals:
        return np.full((1, 1), self.value)


@dataclass(frozen=True)
class Named:
    name: str
    feature: str
    parameter: float
    is_convolved: bool = False

    def __str__(self) -> str:
        text = f"{self.name}({self.feature}, {self.parameter})"
        return f"convolution({text})" if self.is_convolved else text

    def features(self) -> list[str]:
        return [self.feature]

    def values(self) -> list[float]:
        return [self.parameter]

    def taking(self, values: Iterator[float]) -> "Named":
        return replace(self, parameter=next(values))

    def between_all(self, x: Features, y: Features) -> Reals:
        gap = np.subtract.outer(x[self.feature], y[self.feature])
        if self.name == "square_exponential":
            each = np.exp(-(gap**2) / (2 * self.parameter**2))
        else:
            each = np.where(gap == 0, 1.0, self.parameter)
        if self.is_convolved:
            each = np.mean(each, axis=(1, 3), where=~np.isnan(gap))
        return np.asarray(each)


@dataclass(frozen=True)
class Mixture:
    """A normalised sum of weighted terms."""

    terms: tuple[tuple[Constant, Named], ...]

    def __str__(self) -> str:
        return f"normalize({' + '.join(f'{weight} * {term}' for weight, term in self.terms)})"

    def features(self) -> list[str]:
        return [term.feature for _, term in self.terms]

    def values(self) -> list[float]:
        return [each for weight, term in self.terms for each in (weight.value, term.parameter)]

    def taking(self, values: Iterator[float]) -> "Mixture":
        return Mixture(tuple((a.taking(values), b.taking(values)) for a, b in self.terms))

    def between_all(self, x: Features, y: Features) -> Reals:
        def total(a: Features, b: Features) -> Reals:
            return np.asarray(sum(c.value * term.between_all(a, b) for c, term in self.terms))

        selves = np.outer(total(x, x).diagonal(), total(y, y).diagonal())
        return np.asarray(total(x, y) / np.sqrt(selves))


@dataclass(frozen=True)
class Product:
    factors: tuple[Named | Mixture, ...]

    def __str__(self) -> str:
        return " * ".join(map(str, self.factors))

    def features(self) -> list[str]:
        return [name for each in self.factors for name in each.features()]

    def values(self) -> list[float]:
        return [value for each in self.factors for value in each.values()]

    def taking(self, values: Iterator[float]) -> "Product":
        return Product(tuple(each.taking(values) for each in self.factors))

    def between_all(self, x: Features, y: Features) -> Reals:
        return np.asarray(np.prod([each.between_all(x, y) for each in self.factors], axis=0))


Kernel = One | Constant | Named | Mixture | Product
