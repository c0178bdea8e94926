"""The fields that the monitoring servers leave out of a reply, by request, and what that means."""

from clusteraudit.collectors.fields import Omissions, paths_in

OMITTED: Omissions = {
    "any": {
        "warnings isPartial": "Every store answered.",
        "data.result.metric.*": "A label that a series lacks is an empty one.",
    },
    "rules": {"data.groups.rules.labels data.groups.rules.labels.*": "The rule sets none."},
    "logs": {"data": "Loki has no value of the label."},
    "rights": {"*": "The role lacks that right."},
    "dashboard": {
        "*.panels *.rows *.targets *.title": "It has none.",
        "*.targets.hide": "The query is shown.",
        "*.targets.expr": "The query is not PromQL.",
    },
}


def omitted_at(request: str) -> tuple[str, ...]:
    return paths_in(OMITTED, "any", "logs" if request.startswith("logs-") else request)
