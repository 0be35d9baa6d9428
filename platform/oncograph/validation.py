"""Checks users' options against a model and words the faults."""

import os
from collections.abc import Mapping
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from oncograph.errors import InputError, unknown

M = TypeVar("M", bound=BaseModel)


def takes(annotation: Any, container: type) -> bool:
    """Tell whether a type is `container[...]`, perhaps in a union."""
    return any(get_origin(kind) is container for kind in (annotation, *get_args(annotation)))


def validate(model: type[M], values: Mapping[str, Any], where: str) -> M:
    """Build `model` from `values`. Hyphens in keys count as underscores, and one value as a list of one."""
    given = {}
    for key, value in values.items():
        name = key.replace("-", "_")
        if name not in model.model_fields:
            raise InputError(f"{where}: {unknown('option', key, model.model_fields)}")
        value = os.fspath(value) if isinstance(value, os.PathLike) else value
        lone = value is not None and (isinstance(value, str) or not hasattr(value, "__len__"))
        given[name] = [value] if lone and takes(model.model_fields[name].annotation, list) else value
    try:
        return model.model_validate(given)
    except ValidationError as error:
        faults = [
            f"'{fault['loc'][0]}' is required."
            if fault["type"] == "missing"
            else f"'{'.'.join(map(str, fault['loc'][:1]))}' is {fault['input']!r}. {fault['msg']}."
            for fault in error.errors()
        ]
        raise InputError(f"{where}: {' '.join(dict.fromkeys(faults))}") from None
