"""Reads a provider's document as evidence."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Literal, Self

from pydantic import Field, model_validator

from clusteraudit.collectors.document.kinds import DOCUMENT_KINDS, UNREAD_KEY
from clusteraudit.collectors.document.ownership import NAMES_KEY
from clusteraudit.collectors.document.records import document_records
from clusteraudit.collectors.document.text import MAX_BYTES, read_contents
from clusteraudit.collectors.source import LocalPath, Plan, Run, Source, SourceError, Step
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Exhibit, Origin, Reason
from clusteraudit.evidence.files import read_file
from clusteraudit.evidence.folders import lies_within


class DocumentSource(Source):
    type: Literal["document"] = "document"
    kind: Literal["soc2", "soc3", "bridge-letter", "iso27001", "pentest", "sla", "msa"]
    path: LocalPath
    entity: str | None = Field(None, min_length=1, description="The holder's legal name, where it differs")
    operator: str | None = Field(
        None, min_length=1, description="The host that holds it, if not the provider"
    )
    plan_name: str | None = Field(
        None, alias="plan", min_length=1, description="The support plan that is bought"
    )

    @model_validator(mode="after")
    def _settings_fit_kind(self) -> Self:
        if self.operator and self.kind not in ("soc2", "iso27001"):
            raise ValueError("`operator` is for a soc2 or iso27001 document")
        if self.plan_name and self.kind not in ("sla", "msa"):
            raise ValueError("`plan` is for an sla or msa document")
        # A link in a provider's folder could otherwise have one of the buyer's own files sealed.
        if (target := self.path.resolve()).name != self.path.name and not lies_within(
            self.path, self.path.parent
        ):
            raise ValueError(
                f"{self.path.name} is a link to {target}: if that is the document, name it instead"
            )
        return self

    @property
    def provides(self) -> tuple[str, ...]:  # type: ignore[override]
        return (f"attestations.upstream.{self.kind}" if self.operator else DOCUMENT_KINDS[self.kind][1],)

    @property
    def label(self) -> str:
        return f"{self.kind} {self.path.name}"

    def plan(self, active: bool) -> Plan:
        return Plan([Step(f"read {self.path}", DOCUMENT_KINDS[self.kind][0])])

    def collect(self, run: Run) -> Iterator[Exhibit]:
        try:
            data = read_file(self.path, MAX_BYTES)
            pages, unread = read_contents(data)
        except InputError as error:
            raise SourceError(Reason.UNPARSABLE, str(error)) from None
        context = {
            "provider": run.provider,
            "entity": self.entity,
            "operator": self.operator,
            "plan": self.plan_name,
            NAMES_KEY: [*run.names, self.entity] if run.names and self.entity else run.names,
            UNREAD_KEY: [list(part) for part in unread],
        }
        yield Exhibit(
            self.kind,
            self.label,
            Origin.SUPPLIED,
            document_records(self.path.name, data, pages),
            context={name: value for name, value in context.items() if value or name == NAMES_KEY},
            document=sha256(data).hexdigest(),
        )


SOURCE = DocumentSource
