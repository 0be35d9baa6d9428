"""Finds methods by name without importing the others.

Each family's `__init__.py` lists its methods in `METHODS`. The method `module-trait` is the function
`module_trait` in the family's module `module_trait.py`.
"""

import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from oncograph.errors import unknown

if TYPE_CHECKING:
    from oncograph.analytics.core.method import Method


@cache
def method_names() -> dict[str, str]:
    """Map each method's name to its family."""
    families = [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]) if found.ispkg]
    return {
        name: family for family in families for name in getattr(import_module(f"{__package__}.{family}"), "METHODS", ())
    }


def find_method(name: str) -> "Method":
    name = name.replace("_", "-")
    if name not in method_names():
        raise unknown("method", name, method_names())
    identifier = name.replace("-", "_")
    module = import_module(f"{__package__}.{method_names()[name]}.{identifier}")
    declared: Method = getattr(module, identifier).declaration
    return declared
