"""What the main process keeps of each exhibit. A node's own facts stay on disk until it is their turn."""

from dataclasses import dataclass, replace

from clusteraudit.facts.sheet import Gap, Sheet


@dataclass(frozen=True)
class Outline:
    exhibit: str
    sheet: Sheet  # without the facts of the node that it is about
    has_facts: bool
    set_aside: Gap | None = None  # why the facts of that node do not count

    @property
    def names_hosts(self) -> bool:
        """Whether it has a benchmark that must be held against the fleet."""
        return any("hosts" in said or "gpu_family" in said for said in self.sheet.cluster_page["statements"])


def outline(exhibit: str, sheet: Sheet) -> Outline:
    has_facts = any(page["statements"] for page in (sheet.cluster_page, *sheet.node_pages.values()))
    if sheet.about is not None:
        bare = sheet.node_pages[sheet.about].copy()
        bare["statements"], bare["gaps"] = [], []
        sheet = replace(sheet, node_pages={**sheet.node_pages, sheet.about: bare})
    return Outline(exhibit, sheet, has_facts)
