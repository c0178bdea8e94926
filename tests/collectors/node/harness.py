"""Runs the real probe on a fictional node, and parses and judges what it printed."""

import re
import tempfile
from functools import cache
from pathlib import Path
from zlib import crc32

from clusteraudit.collectors.extract import extract
from clusteraudit.collectors.node.capture import RECORD
from clusteraudit.collectors.node.probe import script
from clusteraudit.collectors.node.section import readers
from clusteraudit.evidence.exhibit import Exhibit, Origin, Record
from clusteraudit.pipeline.merge import merge_pages
from clusteraudit.simulator.node import machine_for
from clusteraudit.simulator.spec import NodeSpec


def machine_with(*flaws, **spec):
    return machine_for(NodeSpec(flaws=frozenset(flaws), **spec))


@cache
def sections_of(*topics):
    own = (reader for reader in readers() if reader.function.__module__.split(".")[-2] in topics)
    return list(dict.fromkeys(section for reader in own for section in (*reader.required, *reader.optional)))


def capture_of(machine=None, only=None, **spec):
    """`only` limits the probe to some sections, which is quicker."""
    with tempfile.TemporaryDirectory() as root:
        return (machine or machine_for(NodeSpec(**spec))).run(script(sudo=True, only=only), Path(root))


def of_machine(capture, name):
    """The same readings, as another machine would give them."""
    own = crc32(name.encode(errors="replace"))
    return re.sub(r"(?m)^(@@\S+ host \S+|(boot|gpu) [0-9a-f-]{16,36})$", rf"\g<0>-{own}", capture)


def probe_exhibit(capture, node="gpu001"):
    capture = capture if node in ("gpu001", None) else of_machine(capture, node)
    return Exhibit("probe", "probe", Origin.COLLECTED, (Record(RECORD, "probe", capture.encode()),), node)


def known_from(capture):
    """The merged facts: `.data["node"]` holds the values, and `.excuse_for(path)` says why one is missing."""
    sheet = extract(probe_exhibit(capture))
    return merge_pages([("e000001", sheet.origin, sheet.node_pages["gpu001"])]).known
