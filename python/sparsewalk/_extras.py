"""Imports the optional packages."""

import importlib
from typing import Any


def require(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as missing:
        raise ModuleNotFoundError(
            f"this needs {missing.name}, which the extra sparsewalk[{extra}] installs",
            name=missing.name,
        ) from missing
