"""Writes the bundle, recording what derives from what so that it can be redacted."""

from collections.abc import Callable, Iterable, Sequence

from clusteraudit.engine.pack import Packs
from clusteraudit.engine.result import Waiver
from clusteraudit.engine.rule import Rule
from clusteraudit.evidence.bundle import BundleWriter
from clusteraudit.evidence.files import canonical_json
from clusteraudit.evidence.keys import PrivateKey
from clusteraudit.facts.known import Place
from clusteraudit.facts.vocabulary import fixed_prefix, overlap, spell
from clusteraudit.pipeline import layout
from clusteraudit.pipeline.assess import Assessment
from clusteraudit.pipeline.outline import Outline
from clusteraudit.pipeline.settings import AuditSettings

# Roots whose facts come, wholly or partly, from what is known of the nodes.
_FROM_NODES = ("node", "usual", "fleet", "scope")


class Sealer:
    """Takes exhibits as they are parsed, so that compressing them overlaps with parsing the rest."""

    def __init__(
        self, bundle: BundleWriter, settings: AuditSettings, packs: Packs, waivers: Sequence[Waiver]
    ) -> None:
        self._bundle = bundle
        stored_settings = canonical_json(settings.model_dump(mode="json"))
        bundle.add(layout.SETTINGS, stored_settings, "settings", required=True)
        bundle.add(layout.POLICIES, packs.to_bytes(), "policies", required=True)
        if waivers:
            stored = {"format": 1, "waivers": [waiver.model_dump(mode="json") for waiver in waivers]}
            bundle.add(layout.WAIVERS, canonical_json(stored), "waivers", [layout.NODES_GROUP])

    def add_exhibit(self, outline: Outline, read: Callable[[str], bytes]) -> None:
        evidence, facts = layout.evidence_item(outline.exhibit), layout.facts_item(outline.exhibit)
        group = None if outline.sheet.about is None else layout.NODES_GROUP
        # Each names the other: facts and quotes are as confidential as their evidence.
        self._bundle.add(evidence, read(evidence), "evidence", [facts], group)
        self._bundle.add(facts, read(facts), "facts", [evidence])

    def finish(self, outlines: Sequence[Outline], assessment: Assessment, key: PrivateKey | None) -> str:
        """Gives the manifest's SHA-256."""
        bundle, lineage = self._bundle, _Lineage(outlines)
        for each in outlines:
            if twins := lineage.twins(each):
                bundle.also_derive(layout.evidence_item(each.exhibit), twins)
        of_faults = lineage.of_paths(["node", *(path for r in assessment.fault_rules for path in r.paths)])
        refutable = {name for rule in assessment.fault_rules for name in rule.kind.refutes}
        sources = {
            layout.details_item(rule.policy.id): lineage.of_rule(rule)
            + (of_faults if rule.reads_faults or rule.policy.id in refutable else [])
            for rule in assessment.rules
        }
        sources[layout.FAULTS] = of_faults
        sources[layout.FLEET] = lineage.of_paths(["scope"])
        sources[layout.NOTES] = lineage.everything
        for item, part in layout.split(assessment.result).items():
            if item == layout.RESULT:
                bundle.add(item, canonical_json(part), "result", required=True)
            else:
                bundle.add(item, canonical_json(part), "details", sources[item])
        return bundle.finish(layout.predicate(assessment.result), key)


class _Lineage:
    """Goes by all that a policy may read, not by what it did read, so that it errs towards withholding."""

    def __init__(self, outlines: Sequence[Outline]) -> None:
        self._places: dict[str, set[Place]] = {}
        self._about_nodes = [layout.NODES_GROUP]
        self._held_against_nodes: set[str] = set()
        self._by_document: dict[str, list[str]] = {}
        self.everything = [layout.NODES_GROUP]
        for each in outlines:
            item, sheet = layout.evidence_item(each.exhibit), each.sheet
            page = sheet.cluster_page
            paths = [said["path"] for said in page["statements"]] + [gap["path"] for gap in page["gaps"]]
            if paths:
                self._places[item] = set(map(fixed_prefix, paths))
            if sheet.document:
                self._by_document.setdefault(sheet.document, []).append(item)
            if sheet.about is None:
                self.everything.append(item)
                if each.names_hosts:
                    self._held_against_nodes.add(item)
                shapes_fleet = sheet.identity or each.names_hosts or "fleet" in paths
                if sheet.node_pages or any(sheet.other_nodes_page.values()) or shapes_fleet:
                    self._about_nodes.append(item)

    def twins(self, each: Outline) -> list[str]:
        holders = self._by_document.get(each.sheet.document or "", [])
        return [item for item in holders if item != layout.evidence_item(each.exhibit)]

    def of_rule(self, rule: Rule) -> list[str]:
        paths = [*rule.paths, spell(("answers", rule.policy.id))]
        return self.of_paths([*paths, "node"] if rule.policy.scope == "node" else paths)

    def of_paths(self, paths: Iterable[str]) -> list[str]:
        wanted = set(map(fixed_prefix, paths))
        items = [
            item
            for item, places in self._places.items()
            if any(overlap(place, path) for place in places for path in wanted)
        ]
        from_nodes = any(path[0] in _FROM_NODES for path in wanted) or self._held_against_nodes.intersection(
            items
        )
        return items + self._about_nodes if from_nodes else items
