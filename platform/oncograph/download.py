"""Downloads with retries. A file appears under its name only when it is whole and checked."""

import time
from collections.abc import Callable
from pathlib import Path

import requests

from oncograph.errors import OncographError
from oncograph.files import checksum, replacing
from oncograph.progress import Advance

ATTEMPTS = 3
PAUSE_SECONDS = 0.5


class DownloadError(OncographError):
    pass


def download(
    session: requests.Session,
    url: str,
    path: Path,
    advance: Advance,
    sha256: str | None = None,
    check: Callable[[Path], None] | None = None,
) -> None:
    """`check` reads the finished draft, and raises `DownloadError` if it is not what was asked for."""
    for attempt in range(1, ATTEMPTS + 1):
        try:
            with session.get(url, stream=True, timeout=60) as response, replacing(path) as draft:
                response.raise_for_status()
                with draft.open("wb") as file:
                    for chunk in response.iter_content(1 << 18):
                        advance(file.write(chunk))
                if sha256 and checksum(draft) != sha256:
                    raise DownloadError("its checksum is not the pinned one")
                if check:
                    check(draft)
            return
        except (requests.RequestException, DownloadError) as error:
            refused = (
                isinstance(error, requests.HTTPError) and response.status_code < 500 and response.status_code != 429
            )
            if refused or attempt == ATTEMPTS:
                raise DownloadError(f"Could not download {url}: {error}.") from None
            time.sleep(attempt * PAUSE_SECONDS)
