"""Reads a file, plain or compressed, as text."""

import io
from pathlib import Path

import pyarrow as pa

from oncograph_loaders.errors import InputError


def read_lines(path: Path) -> list[str]:
    try:
        with io.TextIOWrapper(pa.input_stream(path), encoding="utf-8-sig") as file:
            return file.read().removesuffix("\n").split("\n")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8 (in Excel: CSV UTF-8).") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error}") from None
