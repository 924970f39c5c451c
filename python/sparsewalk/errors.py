"""The exceptions. Each is also the built-in exception that Python would raise for its cause."""

from typing import Literal


class Error(Exception):
    """The base of every exception of the library."""


class InvalidInputError(Error, ValueError):
    """A graph, expression or option is not acceptable. The message names the part at fault."""


class InvalidRowError(InvalidInputError):
    """A row's weight or features are not acceptable. Rows and columns count from 0."""

    row: int


class InvalidEntryError(InvalidRowError):
    """One value of a feature matrix is not acceptable."""

    column: int
    value: float
    fault: Literal["not_finite", "negative", "above_one", "not_a_category", "unseen_category"]


class FileError(Error, OSError):
    """A file cannot be opened or understood. The message names the file and the line."""


class DeviceError(Error, RuntimeError):
    """There is no usable GPU, or a CUDA call failed."""


class OutOfMemoryError(Error, MemoryError):
    """An allocation was refused. The message gives its size."""


class ConvergenceError(Error, ArithmeticError):
    """The solver did not reach the accuracy asked for. The message names the pairs."""


class FileNotice(UserWarning):
    """A reader guessed, merged, reordered or left out something."""
