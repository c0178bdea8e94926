"""Sections that ask several questions, and keep each one's output and exit status apart."""

import re
from collections import defaultdict
from textwrap import dedent
from typing import NamedTuple

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.section import Endings, Section

_HELPERS = {
    "ask": """ask() { echo "--> $1"; shift; "$@" 2>&1; printf '\\n<-- %s\\n' "$?"; }""",
    "present": 'present() { for each; do [ ! -e "$each" ] || echo "$each"; done; }',
    # Where the node's root is mounted in a pod, the tools on the PATH are the pod's.
    "tools_are_own": 'tools_are_own() { case $(command -v id) in "$ROOT"/*) ;; *) false;; esac; }',
}
_ANSWER = re.compile(r"^--> ([^\n]+)\n(.*?)\n<-- (\d+)$", re.MULTILINE | re.DOTALL)


class Answer(NamedTuple):
    text: str = ""
    status: int | None = None  # None if the question was not asked

    @property
    def ok(self) -> bool:
        return self.status == 0

    @property
    def lines(self) -> list[str]:
        return [line for line in map(str.strip, self.text.splitlines()) if line]

    @property
    def number(self) -> int | None:
        return int(self.text) if self.ok and re.fullmatch(r"-?\d{1,18}", self.text) else None

    def find(self, pattern: str) -> str | None:
        found = re.search(pattern, self.text, re.MULTILINE)
        return found[1] if found else None


class _Questions(Section):
    def flaw(self, status: int, text: str) -> str | None:
        rest, count = _ANSWER.subn("", text)
        is_paired = count == f"\n{text}".count("\n--> ") == text.count("\n<-- ")
        # Text outside the answers is the shell's own, and may say why it stopped.
        if status and rest.strip():
            return f"exited with status {status} ({rest.strip()[-100:]})"
        return super().flaw(status, text) or (None if is_paired else "has an answer with no start or no end")


def asked(labels: str) -> list[str]:
    """Return the patterns of answers that must be there, for a section's `endings`."""
    return [f"--> {label}$" for label in labels.split()]


def questions(
    name: str,
    purpose: str,
    script: str,
    seconds: int = 10,
    max_bytes: int = 8192,
    *,
    endings: Endings | None = None,
) -> Section:
    """A section that may also use `ask LABEL COMMAND...`, `present PATH...` and `tools_are_own`."""
    helpers = [code for helper, code in _HELPERS.items() if helper in script]
    script = "\n".join([*helpers, dedent(script).strip()])
    return _Questions(name, purpose, script, seconds, max_bytes, endings or {0: asked(r"\S.*")})


def answers(output: Output) -> defaultdict[str, Answer]:
    """The answers by label. Those given before a section ran out of time still count."""
    found = {label: Answer(text.strip(), int(status)) for label, text, status in _ANSWER.findall(output.text)}
    return defaultdict(Answer, found)


def without(label: str, output: Output) -> Output:
    """The output as if that question had not been asked."""
    return output._replace(text=_ANSWER.sub(lambda found: "" if found[1] == label else found[0], output.text))


def answers_about(topic: str, output: Output) -> dict[str, Answer]:
    """The answers labelled `TOPIC SUBJECT`, by subject."""
    labelled = ((*label.partition(" "), answer) for label, answer in answers(output).items())
    return {subject: answer for word, _, subject, answer in labelled if word == topic and subject}
