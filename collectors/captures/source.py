"""Reads a directory of probe outputs, each named after its node."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import Field

from clusteraudit.collectors.captures.kinds import NAMES_RECORD, SKIPPED
from clusteraudit.collectors.captures.strays import failure_in, frames_only, is_stray, name_shape
from clusteraudit.collectors.node.capture import RECORD, parse_capture
from clusteraudit.collectors.node.exhibits import probe_exhibit
from clusteraudit.collectors.node.probe import MARK
from clusteraudit.collectors.slurm.queries import is_slurm_capture, slurm_exhibit
from clusteraudit.collectors.source import LocalPath, Plan, Run, Source, Step
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Exhibit, Origin, Reason, Record
from clusteraudit.evidence.files import read_file
from clusteraudit.evidence.folders import lies_within
from clusteraudit.evidence.text import decode

_EXTENSION = re.compile(r"(?<=.)\.(?:txt|out|log)$", re.IGNORECASE)
_NOT_FROM_NODES = re.compile(
    r"\..*|.*~|thumbs\.db|desktop\.ini|__macosx|readme(\.\w+)?|.*\.sh", re.IGNORECASE
)
_PADDED_HEADER = re.compile(rf"{MARK}-[\w-]+ probe \d+[ \t]")
_HOW = "`clusteraudit probe` prints the script whose output is wanted."


class NoCapture(Exception):
    """A file holds no capture. If it is what a failed run leaves, it likely stands for a node."""

    def __init__(self, message: str, *, is_failed_run: bool) -> None:
        self.message, self.is_failed_run = message, is_failed_run


class CapturesSource(Source):
    type: Literal["captures"] = "captures"
    path: LocalPath = Field(description="A directory with one file for each node, or one such file")
    login: LocalPath | None = Field(None, description="The capture of the login node")

    @property
    def label(self) -> str:
        return f"captures from {self.path.name}"

    def plan(self, active: bool) -> Plan:
        steps = [Step(f"read {self.path}", "Saved output of the node probe and the Slurm queries")]
        if self.login:
            steps.append(Step(f"read {self.login}", "Saved output of the probe on the login node"))
        return Plan(steps)

    def check_ready(self) -> None:
        """The mistakes that stop a run must show before any other source has collected."""
        self._node_shapes(self._files())

    def collect(self, run: Run) -> Iterator[Exhibit]:
        files = self._files()
        node_shapes, skipped = self._node_shapes(files), []
        for done, (node, path) in enumerate(files.items(), 1):
            run.progress(done, len(files))
            if node in run.captured:
                continue
            try:
                yield self._exhibit(path, node)
            except NoCapture as problem:
                # Nothing that the file holds is kept, since it may be anything.
                if is_stray(node, node_shapes, problem.is_failed_run):
                    skipped.append(path.name)
                    continue
                error = f"{path.name}: {problem.message}"
                record = Record(RECORD, path.name, failure=Reason.UNPARSABLE, error=error)
                yield probe_exhibit(record, node, Origin.SUPPLIED)
        if skipped:
            names = Record(NAMES_RECORD, self.path.name, "\n".join(skipped).encode(errors="replace"))
            yield Exhibit(SKIPPED.name, f"Files skipped in {self.path.name}", Origin.SUPPLIED, (names,))
        if self.login:
            yield self._exhibit(self.login, None)

    def _files(self) -> dict[str, Path]:
        paths = [self.path]
        if self.path.is_dir():
            paths = sorted(path for path in self.path.iterdir() if not _NOT_FROM_NODES.fullmatch(path.name))
        login = self.login and self.login.resolve()
        files: dict[str, Path] = {}
        for path in paths:
            if login and path.name == login.name and path.resolve() == login:
                continue
            if not (path.is_file() or path.is_symlink()):
                hint = "Keep the captures in one directory, or add a source for each directory."
                raise InputError("is not a file", path, hint=hint)
            node = _EXTENSION.sub("", path.name)
            if (first := files.setdefault(node, path)) != path:
                raise InputError(
                    f"is a second capture of {node}, beside {first.name}", path, hint="Keep one."
                )
        return files

    def _node_shapes(self, files: dict[str, Path]) -> set[str]:
        """How the nodes' captures are named. Raises InputError if there is no capture where one must be."""
        found: dict[str, Exhibit] = {}
        why = ""
        for node, path in files.items():
            if name_shape(node) not in found:
                try:
                    found[name_shape(node)] = self._exhibit(path, node)
                except NoCapture as problem:
                    why = why or f" ({path.name}: {problem.message})"
        if not found and (files or not self.login):
            raise InputError(f"holds no output of the node probe{why}", self.path, hint=_HOW)
        if self.login:
            try:
                self._exhibit(self.login, None)
            except NoCapture:
                raise InputError("is not the output of the node probe", self.login, hint=_HOW) from None
        return {shape for shape, exhibit in found.items() if exhibit.node}

    def _exhibit(self, path: Path, node: str | None) -> Exhibit:
        if node and path != self.path and not lies_within(path, self.path):
            raise NoCapture("it is a link that leads out of the directory", is_failed_run=True)
        if not os.path.isfile(path):
            raise NoCapture("it is not a file", is_failed_run=True)
        text = _capture_in(path)
        # Stored as UTF-8, which is what the scrubber can search.
        record = Record(RECORD, path.name, text.encode())
        if is_slurm_capture(text):
            return slurm_exhibit(record, origin=Origin.SUPPLIED)
        exhibit = probe_exhibit(record, node, Origin.SUPPLIED)
        if (record := exhibit.record(RECORD)).failure:
            return replace(exhibit, records=(replace(record, error=f"{path.name}: {record.error}"),))
        return exhibit


def _capture_in(path: Path) -> str:
    try:
        text = decode(read_file(path))
    except InputError as error:
        raise NoCapture(f"it {error.message}", is_failed_run=True) from None
    if _PADDED_HEADER.search(text):  # as when it is copied from a terminal
        text = "\n".join(line.rstrip(" \t") for line in text.split("\n"))
    try:
        return frames_only(text, parse_capture(text).mark)
    except InputError as error:
        if is_slurm_capture(text):
            raise InputError(error.message, path, hint=error.hint) from None
        failure = failure_in(text)
        raise NoCapture(failure or str(error), is_failed_run=bool(failure) or MARK in text) from None


SOURCE = CapturesSource
