"""OCI lists one compartment at a time, and keeps listing what was deleted."""

from clusteraudit.collectors.cloud.calls import Call
from clusteraudit.collectors.cloud.replies import Replies, Reply, resting_on
from clusteraudit.collectors.fields import shown
from clusteraudit.collectors.oci import calls

_GONE = ("DELETED", "DELETING", "DETACHED", "TERMINATED", "TERMINATING")


def live(reply: Reply) -> Reply:
    """Without the items that are shown to be gone. Several kinds have no state."""
    return reply.where(lambda each: shown(each, "lifecycleState") not in _GONE)


def everywhere(replies: Replies, call: Call) -> Reply:
    """What a list call found in all the compartments that were read."""
    return resting_on(live(replies.all(call)), replies.all(calls.COMPARTMENTS))
