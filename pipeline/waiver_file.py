"""The waivers file."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from clusteraudit.collectors.hostlist import expand
from clusteraudit.collectors.source import Settings
from clusteraudit.engine.result import Waiver
from clusteraudit.evidence.errors import InputError, suggest
from clusteraudit.evidence.strict_yaml import load_yaml
from clusteraudit.pipeline.settings import listed


class WaiverEntry(Waiver):
    nodes: Annotated[list[str], BeforeValidator(listed)] = Field(
        default_factory=list, min_length=1, description="Names or host lists; by default everywhere"
    )


class WaiverFile(Settings):
    format: Literal[1] = 1
    waivers: Annotated[list[Any], BeforeValidator(listed)] = Field(default_factory=list)


def load_waivers(path: Path, criteria: Collection[str]) -> list[Waiver]:
    """The file is a list of waivers, bare or under `waivers`."""
    file = load_yaml(path)
    keys, entries = (
        ((), file.data) if isinstance(file.data, list) else (("waivers",), file.validate(WaiverFile).waivers)
    )
    waivers = []
    for position in range(len(entries)):
        entry = file.validate(WaiverEntry, *keys, position)
        if entry.criterion not in criteria:
            message = f"there is no criterion or kind of fault '{entry.criterion}'"
            raise file.error(message, *keys, position, "criterion", hint=suggest(entry.criterion, criteria))
        try:
            nodes = [name for hostlist in entry.nodes for name in expand(hostlist)]
        except InputError as error:
            raise file.error(error.message, *keys, position, "nodes", hint=error.hint) from None
        waivers.append(Waiver(**entry.model_dump() | {"nodes": nodes}))
    return waivers
