"""How a topic declares what the probe asks, and the functions that read the answers."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from clusteraudit.collectors.registry import modules

# By exit status: the patterns that the output then matches, each from the start of a line.
Endings = Mapping[int, Sequence[str]]

NOTHING = (r"\A\s*\Z",)
UNLESS_NOT_INSTALLED: Endings = {0: (), 127: NOTHING}


@dataclass(frozen=True)
class Section:
    """A read-only POSIX sh fragment.

    It starts in the node's root directory (CLUSTERAUDIT_ROOT, if set), so it names files without the leading
    slash. Standard error joins its output. It may use `have TOOL`, `$SUDO` (`sudo -n` where allowed, else
    empty), `$ROOT`, and `$USER_PATH` (PATH before sbin was added).

    Output with a status that `endings` does not list, or without one of its parts, reaches no reader.
    Stored captures are held to `endings` too, so it may only require what every released probe printed.
    """

    name: str
    purpose: str
    script: str
    seconds: int = 10
    max_bytes: int = 32_768
    endings: Endings = field(default_factory=lambda: {0: ()}, compare=False)

    def flaw(self, status: int, text: str) -> str | None:
        """Say why this cannot be the whole of the section's output."""
        if status in self.endings and all(re.search(f"(?m)^{part}", text) for part in self.endings[status]):
            return None
        if status == 0:
            return "lacks a part of its output"
        last_line = text.strip().rpartition("\n")[2][:100]
        return f"exited with status {status}" + (f" ({last_line})" if last_line else "")


@dataclass(frozen=True, eq=False)
class Reader:
    function: Callable[..., None]
    required: tuple[Section, ...]
    optional: tuple[Section, ...]
    facts: tuple[str, ...]


def reads(
    *required: Section, facts: Sequence[str], optional: Sequence[Section] = ()
) -> Callable[[Callable[..., None]], Reader]:
    """Declare `function(node: Subject, *outputs: Output)`, with one output a section, optional ones last.

    If a required section did not run to its end, or the function raises InputError, the paths in `facts` are
    marked unavailable with the cause. An optional section that failed is passed with its `failure`.
    """
    return lambda function: Reader(function, required, tuple(optional), tuple(facts))


@cache
def readers() -> tuple[Reader, ...]:
    found = (value for module in modules("node/*/*.py") for value in vars(module).values())
    return tuple(dict.fromkeys(value for value in found if isinstance(value, Reader)))


@cache
def sections() -> list[Section]:
    return list(dict.fromkeys(s for reader in readers() for s in (*reader.required, *reader.optional)))
