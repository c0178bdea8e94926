"""From the stored replies to facts."""

from clusteraudit.collectors.prometheus import dashboards
from clusteraudit.collectors.prometheus.alerting import state_alerting
from clusteraudit.collectors.prometheus.answers import Answers
from clusteraudit.collectors.prometheus.nodes import census_of, state_nodes
from clusteraudit.collectors.prometheus.promql import duration_s
from clusteraudit.collectors.prometheus.queries import CLUSTER_METRICS
from clusteraudit.evidence.exhibit import Exhibit, Reason
from clusteraudit.facts.monitoring import Dashboard
from clusteraudit.facts.sheet import Sheet, Subject

_DAY_S = 86_400
_DEFAULT_RETENTION_DAYS = 15
_DECIDING_FLAGS = {"retention.time", "min-block-duration", "max-block-duration"}


def state_all(exhibit: Exhibit, sheet: Sheet) -> None:
    answers = Answers(exhibit)
    census = census_of(answers)
    state_nodes(answers, census, sheet)
    state_alerting(answers, census, sheet.cluster)
    _state_job_labels(answers, sheet.cluster)
    _state_scraped(answers, sheet.cluster)
    _state_history(answers, sheet.cluster)
    _state_dashboards(answers, sheet.cluster)
    _state_foreign(answers, sheet.cluster, "metrics-", "monitoring.foreign_metric_labels")
    _state_foreign(answers, sheet.cluster, "logs-", "monitoring.foreign_log_labels")


def _state_job_labels(answers: Answers, cluster: Subject) -> None:
    path, cited = "monitoring.job_labels", cluster.citing("labelled-gpus", "busy-gpus")
    if answers.explain_failure(cluster, path, "labelled-gpus", "busy-gpus"):
        return
    joins_jobs = any("job" in name.lower() and "gpu" in name.lower() for name in answers.metric_names)
    if answers["labelled-gpus"]:
        cited.state(path, True)
    elif answers["busy-gpus"] and not joins_jobs:
        cited.state(path, False)
    else:
        detail = "other metrics may tie GPUs to jobs" if joins_jobs else "no GPU was busy"
        cited.gap(path, Reason.AMBIGUOUS, detail, "Run the audit while a GPU job runs")


def _state_scraped(answers: Answers, cluster: Subject) -> None:
    path = "kubernetes.scraped"
    if any(answers[source] is None for source in CLUSTER_METRICS):
        answers.explain_failure(cluster, path, *CLUSTER_METRICS)
        return
    found = sorted(source for source in CLUSTER_METRICS if answers[source])
    # Series that exist, but not under the source's `selector`, may still be this cluster's.
    unmatched = {name for source, names in CLUSTER_METRICS.items() if source not in found for name in names}
    may_exist = bool(unmatched) and (answers["names"] is None or bool(unmatched & answers.metric_names))
    cluster.citing(*CLUSTER_METRICS).state(path, found, partial=may_exist)


def _state_history(answers: Answers, cluster: Subject) -> None:
    if times := answers["history"]:
        cluster.citing("history").state("monitoring.history_days", round((max(times) - min(times)) / _DAY_S))
    path, cited = "monitoring.retention_days", cluster.citing("flags", "storage")
    if answers.explain_failure(cluster, path, "flags", "storage"):
        return
    flags = {name.removeprefix("storage.tsdb."): value for name, value in answers["flags"].items()}
    days = _days(flags.get("retention.time")) or _days(flags.get("retention"))
    limited_by_size = flags.get("retention.size") != "0B"
    # Compaction is switched off where a sidecar uploads the blocks to long-term storage.
    uploads = flags.get("min-block-duration") == flags.get("max-block-duration")
    if not flags.keys() >= _DECIDING_FLAGS or limited_by_size or uploads or any(answers["storage"].values()):
        detail = "the retention flag does not decide how long this server's metrics are kept"
        cited.gap(path, Reason.AMBIGUOUS, detail, "Enter `monitoring.retention_days` in a `terms` file")
    else:
        cited.state(path, days or _DEFAULT_RETENTION_DAYS)


def _days(duration: str | None) -> float:
    try:
        return duration_s(duration or "") / _DAY_S
    except ValueError:
        return 0


def _state_dashboards(answers: Answers, cluster: Subject) -> None:
    if (uids := answers["dashboards"]) is None:
        for path in "monitoring.dashboards", "monitoring.tensor_peaks_tflops":
            answers.explain_failure(cluster, path, "dashboards")
        return
    recorded = {rule["name"]: rule["query"] for rule in answers["rules"] or () if not rule["alerting"]}
    read = {name: board for uid in uids if (board := answers[name := f"dashboard {uid}"])}
    # A service account that was given no folder is shown an empty list.
    whole = 0 < len(read) == len(uids)
    boards, peaks, mentions_flops = [], set(), False
    for board in read.values():
        views = set()
        for panel in board["panels"]:
            queries = [dashboards.with_recorded(query, recorded) for query in panel["queries"]]
            factors = [f for query in queries for f in dashboards.tensor_factors(query, answers.metric_names)]
            views |= {view for query in queries for view in dashboards.views_of(query, answers.metric_names)}
            peaks.update(factors)
            whole &= bool(queries)
            mentions_flops |= "flop" in panel["title"].lower() and not factors
        boards.append(Dashboard(title=board["title"], views=sorted(views)))
    cited = cluster.citing("dashboards", *read)
    cited.state("monitoring.dashboards", boards, partial=not whole)
    cited.state("monitoring.tensor_peaks_tflops", sorted(peaks), partial=mentions_flops or not whole)


def _state_foreign(answers: Answers, cluster: Subject, prefix: str, path: str) -> None:
    names = [record.name for record in answers.exhibit.records if record.name.startswith(prefix)]
    counts = [count for name in names if (count := answers[name])]
    # Where none of the values is the tenant's, the names may only be spelt otherwise.
    foreign = sum(count["foreign"] for count in counts if count["own"])
    if not names or (not foreign and answers.explain_failure(cluster, path, *names)):
        return
    is_clear = not any(count["unclear"] or count["foreign"] for count in counts)
    if foreign or (is_clear and any(count["own"] for count in counts)):
        cluster.citing(*names).state(path, foreign)
    else:
        detail = "the store's labels cannot all be matched against the source's `nodes` and `namespaces`"
        cluster.citing(*names).gap(path, Reason.AMBIGUOUS, detail)
