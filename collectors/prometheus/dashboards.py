"""What Grafana's dashboards show. Their queries hold variables, so they are searched and not parsed."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from clusteraudit.collectors.fields import shown
from clusteraudit.collectors.prometheus.metrics import BY_NAME, GPU_EXPORTERS
from clusteraudit.facts.monitoring import View

_NAME = re.compile(r"[A-Za-z_:][\w:]*")
_NOT_NAMES = re.compile(r'"(?:[^"\\]|\\.)*"|#.*')
_OF_A_JOB = re.compile(r"\b(hpc_job|job_id|jobid|slurm_job_id|exported_pod|pod)\b")
_TOTAL = re.compile(r"\b(sum|avg|count|max|min|topk)\s*(\(|by\b)")
_NUMBER = r"(\d{1,15}(?:\.\d{1,15})?(?:e[+-]?\d{1,2})?)"
_FACTOR = re.compile(rf"\*\s*\(*\s*{_NUMBER}|(?<![\w.]){_NUMBER}\s*\*")
_VIEWS_BY_NAME: dict[View, str] = {
    "node": r"^node_(cpu|memory|load)",
    "fabric": r"infiniband|rdma|^ib_|amazonefa|^ufm",
    "job": r"^slurm_.*(job|queue)|^kube_(pod|job)_|^kueue_",
    "node_state": r"^slurm_nodes?_|^kube_node_(status_condition|spec_unschedulable)|node_(state|health)",
    "last_check": r"(health|check|test|diag).*(last|timestamp)|last.*(check|test|diag)",
}
_RECORDING_DEPTH = 3


def panels_of(reply: Any) -> dict[str, Any]:
    """The title and the panels' queries: all that is stored of a dashboard."""
    dashboard = reply["dashboard"]
    return {"title": str(shown(dashboard, "title") or ""), "panels": list(_panels(dashboard))}


def _panels(holder: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for panel in [*(holder.get("panels") or ()), *(holder.get("rows") or ())]:
        targets = [target for target in panel.get("targets") or () if not target.get("hide")]
        queries = [target["expr"] for target in targets if isinstance(target.get("expr"), str)]
        if targets or "libraryPanel" in panel:
            yield {"title": str(panel.get("title", "")), "queries": queries}
        yield from _panels(panel)


def with_recorded(query: str, recorded: Mapping[str, str]) -> str:
    """The query, followed by those of the recording rules that it reads."""
    parts = {query: None}
    for _ in range(_RECORDING_DEPTH):
        parts |= {recorded[name]: None for part in list(parts) for name in _metrics(part) if name in recorded}
    return "\n".join(parts)


def _metrics(query: str) -> list[str]:
    return _NAME.findall(_NOT_NAMES.sub("", query))


def views_of(query: str, names: frozenset[str]) -> set[View]:
    live = [name for name in _metrics(query) if name in names]
    views = {view for view, pattern in _VIEWS_BY_NAME.items() if any(re.search(pattern, n) for n in live)}
    if any(n.startswith("DCGM_") or (n in BY_NAME and BY_NAME[n].exporter in GPU_EXPORTERS) for n in live):
        views.add("gpu")
        if _OF_A_JOB.search(_NOT_NAMES.sub("", query)):
            views.add("job")
        if _TOTAL.search(query):
            views.add("cluster")
    return views


def tensor_factors(query: str, names: frozenset[str]) -> list[float]:
    """What tensor core activity is multiplied by, in TFLOP/s."""
    if not any(name in names and "tensor_active" in name.lower() for name in _metrics(query)):
        return []
    factors = [float(after or before) for after, before in _FACTOR.findall(_NOT_NAMES.sub("", query))]
    return [factor / 1e12 if factor > 1e12 else factor for factor in factors]
