"""States facts from replies, so that an answer that is not whole cannot be taken for one that is."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from clusteraudit.collectors.cloud.replies import Replies, Reply, lacking
from clusteraudit.collectors.cloud.selection import Selection
from clusteraudit.collectors.extract import describe_parse_failure
from clusteraudit.collectors.fields import Missing
from clusteraudit.collectors.kind import Kind
from clusteraudit.evidence.exhibit import Exhibit, Reason
from clusteraudit.facts.sheet import Sheet, Subject

_MOST_CITES = 12


def document(name: str) -> str:
    """The need for a fact that no API shows."""
    return f"Enter {name} in a `terms` file"


SERVICE_DOCS = document("the provider's service documentation")
STORAGE_DOCS = document("the provider's storage and backup documentation")
AUDIT_LOG_DOCS = document("the provider's audit log documentation")
SECURITY_DOCS = document("the provider's security white paper")
QUOTA_LETTER = document("the quota that the provider granted")
PRICE_LIST = document("the quote or price list")


class Account(Replies):
    """One cloud exhibit, and the sheet for its facts."""

    def __init__(self, exhibit: Exhibit, sheet: Sheet) -> None:
        super().__init__(exhibit.records)
        self.sheet = sheet
        self.context = exhibit.context
        self.selection = Selection(**exhibit.context.get("selection", {}))
        self._source = exhibit.kind

    def citing(self, *replies: Reply) -> Subject:
        """The cluster, with these replies as the evidence. Each is cited before any is cited twice."""
        names = [name for count in (1, _MOST_CITES) for reply in replies for name in reply.records[:count]]
        return self.sheet.cluster.citing(*list(dict.fromkeys(names))[:_MOST_CITES])

    def state(self, path: str, value: Any, *replies: Reply, need: str = SERVICE_DOCS) -> None:
        """A fact that holds only if every reply is whole, such as a count."""
        if value is None or not all(reply.whole for reply in replies):
            self.unknown(path, *replies, need=need)
        else:
            self.citing(*replies).state(path, value)

    def witness(self, path: str, value: Any, *replies: Reply, need: str = SERVICE_DOCS) -> None:
        """A fact that one example proves, such as a feature in use. No example proves nothing."""
        if value:
            self.citing(*(reply for reply in replies if reply.answered)).state(path, value)
        else:
            self.unknown(path, *replies, need=need)

    def every(
        self, path: str, flags: Iterable[bool | None], *replies: Reply, need: str = SERVICE_DOCS
    ) -> None:
        """False on one counterexample; true only of a whole list that is not empty and has no None."""
        seen = set(flags)
        if False in seen:
            self.citing(*replies).state(path, False)
        else:
            self.state(path, True if seen == {True} else None, *replies, need=need)

    def listing(self, path: str, items: Sequence[Any], *replies: Reply) -> None:
        """A list that is whole if every reply is."""
        whole = all(reply.whole for reply in replies)
        if items or whole:
            self.citing(*replies).state(path, list(items), partial=not whole)
        if not whole:
            self.unknown(path, *replies)

    def examples(self, path: str, items: Sequence[Any], *replies: Reply, need: str = SERVICE_DOCS) -> None:
        """Part of a list about the whole provider, of which one account or region shows only some."""
        if items:
            self.citing(*replies).state(path, list(items), partial=True)
        self.unknown(path, *replies, need=need)

    def unknown(self, path: str, *replies: Reply, need: str = SERVICE_DOCS) -> None:
        """Blames the first reply with a problem. With none, the account just does not show the fact."""
        for reply in replies:
            if reply.problem:
                reason, detail, own_need = reply.problem
                self.citing(reply).gap(path, reason, detail, own_need or self._cure(reason) or need)
                return
        self.citing(*replies).gap(path, Reason.NOT_COLLECTED, "the account does not show it", need)

    def no_api(self, path: str, need: str) -> None:
        self.citing().gap(path, Reason.NOT_COLLECTED, f"{self._source} has no API for it", need)

    def _cure(self, reason: Reason) -> str | None:
        if reason == Reason.DENIED:
            return (
                f"Give the `{self._source}` source valid credentials with the permissions that `plan` prints"
            )
        if reason in (Reason.TIMED_OUT, Reason.UNREACHABLE, Reason.FAILED, Reason.UNPARSABLE):
            return f"Run the `{self._source}` source again once its calls succeed"
        return None


class Topic(NamedTuple):
    read: Callable[[Account], None]
    provides: tuple[str, ...]  # marked unavailable if `read` meets a reply that it cannot make sense of


def cloud_kind(name: str, summary: str, topics: Sequence[Topic]) -> Kind:
    def extract(exhibit: Exhibit, sheet: Sheet) -> None:
        account = Account(exhibit, sheet)
        for topic in topics:
            _read_topic(account, topic)
        for record in exhibit.records:
            if record.failure and record.failure != Reason.CUT_OFF:
                sheet.notice(f"{exhibit.title}: {record.name.rpartition(' #')[0]}: {record.error}")

    return Kind(name, summary, extract)


def _read_topic(account: Account, topic: Topic) -> None:
    statements = account.sheet.cluster_page["statements"]
    before, nodes = len(statements), dict(account.sheet.node_pages)
    try:
        topic.read(account)
    except Missing as error:
        for path in topic.provides:
            account.unknown(path, lacking(str(error), Reason.UNPARSABLE))
    except Exception as error:
        problem = describe_parse_failure(error)
        del statements[before:]
        account.sheet.node_pages = nodes  # some of the machines would pass for the whole fleet
        for path in topic.provides:
            account.citing().gap(path, Reason.UNPARSABLE, problem)
