"""From the API's replies, the trials' logs and saved nodes to facts."""

import re

from clusteraudit.collectors.dates import heartbeat_day
from clusteraudit.collectors.kind import Kind, text_kind
from clusteraudit.collectors.kubernetes.access import state_access
from clusteraudit.collectors.kubernetes.checks import state_checks
from clusteraudit.collectors.kubernetes.cluster import Cluster
from clusteraudit.collectors.kubernetes.fleet import state_fleet
from clusteraudit.collectors.kubernetes.isolation import state_isolation
from clusteraudit.collectors.kubernetes.replies import Replies, are_whole, citing
from clusteraudit.collectors.kubernetes.saved import parse_nodes, state_nodes, trim_nodes
from clusteraudit.collectors.kubernetes.scheduling import state_scheduling
from clusteraudit.collectors.kubernetes.services import (
    state_add_ons,
    state_networking,
    state_scraping,
    state_volumes,
)
from clusteraudit.evidence.exhibit import Exhibit, Reason
from clusteraudit.facts.base import Basis
from clusteraudit.facts.kubernetes import PodTrial
from clusteraudit.facts.sheet import Sheet, Subject

_TRIAL = "kubernetes.pod_defaults.trial"
_ENFORCED = "kubernetes.isolation.policies_enforced"
_POD_REPORT = re.compile(r"^memlock (\w+)\nshm_kib (\d{1,15})\nverbs (\d{1,5})$", re.MULTILINE)


def extract_cluster(exhibit: Exhibit, sheet: Sheet) -> None:
    cluster = Cluster(exhibit)
    sheet.cluster.citing("apis").state("scope.kubernetes", True)
    sheet.cluster.citing("version").state(
        "kubernetes.version", cluster.replies.named("version").only.get("gitVersion")
    )
    state_fleet(cluster, sheet)
    topics = state_access, state_isolation, state_add_ons, state_networking, state_volumes, state_scheduling
    for state in *topics, state_scraping, state_checks:
        state(cluster, sheet.cluster)


def extract_trials(exhibit: Exhibit, sheet: Sheet) -> None:
    replies = Replies(exhibit.records)
    for setup in replies.named("setup"), replies.named("policy/setup"):
        if setup.record.failure is not Reason.NOT_COLLECTED:
            setup.explain(sheet.cluster, _ENFORCED, *([_TRIAL] if setup.record.name == "setup" else []))
    _state_pod_trial(replies, sheet.cluster)
    _state_enforcement(replies, sheet.cluster)


def _state_pod_trial(replies: Replies, subject: Subject) -> None:
    rounds, deletions = replies.under("pod"), replies.under("deletion")
    are_whole(subject, _TRIAL, *rounds, *deletions)
    subject = citing(subject, *rounds, *deletions)
    if report := rounds and rounds[0].whole and _POD_REPORT.search(rounds[0].record.text):
        is_stuck = any(each.whole and each.record.text.strip() == "stuck" for each in deletions)
        is_judged = all(each.whole for each in (*rounds, *deletions))
        trial = PodTrial(
            memlock_unlimited=report[1] == "unlimited",
            shm_mib=int(report[2]) // 1024,
            rdma_devices=int(report[3]),
            rounds=sum(each.whole for each in rounds),
            stuck=int(is_stuck) if is_stuck or is_judged else None,
        )
        subject.state(_TRIAL, trial, Basis.MEASURED)


def _state_enforcement(replies: Replies, subject: Subject) -> None:
    attempts = replies.under("policy")
    if not attempts or not are_whole(subject, _ENFORCED, *attempts):
        return
    subject, seen = citing(subject, *attempts), [each.record.text.strip() for each in attempts]
    if seen in (["open", "blocked", "open"], ["open", "open", "open"]):
        subject.state(_ENFORCED, seen[1] == "blocked", Basis.MEASURED)
    else:
        detail = f"before, under and after the policy, the connection was {', '.join(seen)}"
        subject.gap(
            _ENFORCED, Reason.AMBIGUOUS, detail, "Set `namespace` to one where pods may reach each other"
        )


KINDS = [
    Kind("kubernetes", "Replies of a Kubernetes API server", extract_cluster),
    Kind("kubernetes-trials", "Logs of trial pods", extract_trials),
    text_kind(
        "k8s-nodes",
        "Kubernetes nodes or their labels, as YAML or JSON",
        parse_nodes,
        state_nodes,
        mask=trim_nodes,
        dated=heartbeat_day,
    ),
]
