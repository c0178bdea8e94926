"""Exhibits and their facts on disk while an audit runs, so that neither memory nor a crash limits it."""

import os
import shutil
from pathlib import Path

from clusteraudit.evidence.files import PRIVATE_DIRECTORY, private_opener, writing


class Spool:
    """Holds items under their names in the bundle."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def create(self) -> None:
        with writing(self._directory.parent):
            self._directory.mkdir(PRIVATE_DIRECTORY, parents=True, exist_ok=True)
            for part in "evidence", "facts":
                (self._directory / part).mkdir(PRIVATE_DIRECTORY, exist_ok=True)

    # With plain strings, since pathlib costs as much as the reading and writing.
    def write(self, name: str, data: bytes) -> None:
        unfinished = f"{self._directory}/.{name.replace('/', '-')}"
        with writing(self._directory.parent):
            with open(unfinished, "wb", opener=private_opener) as file:
                file.write(data)
            os.replace(unfinished, f"{self._directory}/{name}")

    def read(self, name: str) -> bytes:
        with open(f"{self._directory}/{name}", "rb", buffering=0) as file:
            return file.read()

    def __contains__(self, name: str) -> bool:
        return (self._directory / name).exists()

    def exhibits(self) -> list[str]:
        return sorted(path.name for path in self._directory.glob("evidence/e*"))

    def discard(self, name: str) -> None:
        (self._directory / name).unlink()

    def remove(self) -> None:
        shutil.rmtree(self._directory, ignore_errors=True)
