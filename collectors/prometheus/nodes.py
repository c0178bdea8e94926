"""What the metrics store holds about each GPU node."""

from dataclasses import dataclass, field
from typing import get_args

from clusteraudit.collectors.prometheus.answers import Answers
from clusteraudit.collectors.prometheus.machines import ROW_LABELS, Labels, Machines, names_in
from clusteraudit.collectors.prometheus.metrics import (
    GPU_EXPORTERS,
    Exporter,
    lookalike_series,
    metrics_of,
    series_of,
)
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.detectors import Series
from clusteraudit.facts.monitoring import NodeMetrics
from clusteraudit.facts.sheet import Sheet

_EXPORTERS: tuple[Exporter, ...] = get_args(Exporter)
_GPU_RECORDS = [f"{vendor}-series" for vendor in GPU_EXPORTERS]


@dataclass
class NodeSeries:
    series: set[Series] = field(default_factory=set)
    ages: dict[Exporter, float] = field(default_factory=dict)
    gpus_with_power: int = 0


@dataclass
class Census:
    machines: Machines = field(default_factory=Machines)
    nodes: dict[str, NodeSeries] = field(default_factory=dict)
    label_values: dict[tuple[Exporter, str], set[str]] = field(default_factory=dict)
    doubtful: set[Series] = field(default_factory=set)  # a node may have these though they were not found
    has_other_hosts: bool = False

    def note(self, node: str, exporter: Exporter, labels: Labels, bits: int) -> None:
        found = self.nodes.setdefault(node, NodeSeries()).series
        found.update(series for bit, series in enumerate(series_of(exporter)) if bits >> bit & 1)
        found.update(vendor for vendor in GPU_EXPORTERS if vendor == exporter)
        for label in ROW_LABELS:
            self.label_values.setdefault((exporter, label), set()).add(labels.get(label, ""))


def census_of(answers: Answers) -> Census:
    recorded = {rule["name"] for rule in answers["rules"] or ()}
    census = Census(doubtful=lookalike_series(answers.metric_names - recorded))
    machines = census.machines
    machines.learn_hostnames(labels for labels, _ in answers.rows("hostnames"))
    for vendor in GPU_EXPORTERS:
        for labels, bits in answers.rows(f"{vendor}-series"):
            if node := machines.add(labels):
                census.note(node, vendor, labels, int(bits))
    _add_silent_nodes(answers, census)
    for exporter in (each for each in _EXPORTERS if each not in GPU_EXPORTERS):
        rows = [(machines.find(labels), labels, bits) for labels, bits in answers.rows(f"{exporter}-series")]
        for node, labels, bits in rows:
            if node:
                census.note(node, exporter, labels, int(bits))
        census.has_other_hosts |= not all(node for node, *_ in rows)
        # They exist, but under names or labels that match no GPU node.
        exist = any(name in answers.metric_names for metric in metrics_of(exporter) for name in metric.names)
        if answers[f"{exporter}-series"] is None or (exist and not any(node for node, *_ in rows)):
            census.doubtful.update(series_of(exporter))
    for exporter in _EXPORTERS:
        for labels, age in answers.rows(f"{exporter}-age"):
            if node := machines.find(labels):
                ages = census.nodes[node].ages
                ages[exporter] = max(0, min(age, ages.get(exporter, age)))
    for labels, gpus in answers.rows("powered"):
        if node := machines.find(labels):
            census.nodes[node].gpus_with_power = max(census.nodes[node].gpus_with_power, int(gpus))
    return census


def _add_silent_nodes(answers: Answers, census: Census) -> None:
    """Those whose GPU exporter is down, or has stopped while the host reports on: not retired ones."""
    gone = [labels for labels, _ in answers.rows("gone")]
    jobs = {job for vendor in GPU_EXPORTERS for job in census.label_values.get((vendor, "job"), ())}
    jobs |= {labels.get("job", "") for labels in gone}
    down = {labels.get("instance"): labels for labels, _ in answers.rows("down") if labels.get("job") in jobs}
    hosts = Machines()
    hosts.learn_hostnames(labels for labels, _ in answers.rows("hostnames"))
    for labels, _ in answers.rows("host-series"):
        hosts.add(labels)
    silent = [labels for labels in gone if labels.get("instance") in down or hosts.find(labels)]
    named = {labels.get("instance") for labels in silent if names_in(labels)}
    for labels in [*silent, *(labels for instance, labels in down.items() if instance not in named)]:
        if node := census.machines.find(labels) or census.machines.add(labels):
            census.nodes.setdefault(node, NodeSeries())


def state_nodes(answers: Answers, census: Census, sheet: Sheet) -> None:
    if answers.explain_failure(sheet.other_nodes, "metrics", *_GPU_RECORDS):
        return
    if not census.nodes and _may_have_gpus(answers, census):
        detail = "no series of dcgm-exporter or AMD's exporter matches the source's `selector` and `nodes`"
        sheet.notice(f"Source prometheus: {detail}.")
        sheet.other_nodes.gap("metrics", Reason.AMBIGUOUS, detail)
        return
    if census.nodes:
        # These replies add the nodes whose exporter is silent.
        answers.explain_failure(sheet.cluster, "fleet", "gone", "down", "host-series")
    counted = answers["powered"] is not None
    records = [name for name in (f"{exporter}-series" for exporter in _EXPORTERS) if answers.rows(name)]
    ages = (name for name in (f"{exporter}-age" for exporter in _EXPORTERS) if answers.asked(name))
    is_timed = all(answers[name] is not None for name in ages)
    for name, found in census.nodes.items():
        node = sheet.named_node(name, census.machines.aliases[name], mention_only=True)
        vendors = [vendor for vendor in GPU_EXPORTERS if vendor in found.series]
        cited = node.citing(*records or _GPU_RECORDS)
        if len(vendors) == 1:
            cited.state("gpu.vendor", vendors[0])
        cited.state("metrics.series", sorted(found.series), partial=bool(census.doubtful - found.series))
        age = (
            max(found.ages.values()) if is_timed and any(vendor in found.ages for vendor in vendors) else None
        )
        readings = NodeMetrics(
            reports_gpus=bool(vendors), age_s=age, gpus_with_power=found.gpus_with_power if counted else None
        )
        node.citing(*(f"{vendor}-age" for vendor in vendors), "powered").state("metrics", readings)
    others = sheet.other_nodes.citing(*_GPU_RECORDS)
    others.state("metrics", NodeMetrics(reports_gpus=False, gpus_with_power=0))
    others.state("metrics.series", [], partial=census.has_other_hosts or bool(census.doubtful))
    everywhere = sorted({series for found in census.nodes.values() for series in found.series})
    sheet.cluster.citing(*records or _GPU_RECORDS).state("monitoring.series", everywhere)
    answers.explain_failure(sheet.cluster, "monitoring.series", *(f"{each}-series" for each in _EXPORTERS))


def _may_have_gpus(answers: Answers, census: Census) -> bool:
    """Only a store that has hosts' metrics and nothing like a GPU's shows that there are none."""
    words = ("gpu", "dcgm", "nvidia")
    return not census.has_other_hosts or any(
        word in name.lower() for name in answers.metric_names for word in words
    )
