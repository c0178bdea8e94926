"""Backups, replication and locks."""

from clusteraudit.collectors.cloud.account import STORAGE_DOCS, Account
from clusteraudit.collectors.cloud.replies import Reply, joined
from clusteraudit.collectors.cloud.storage import state_databases, state_feature
from clusteraudit.collectors.fields import shown
from clusteraudit.collectors.oci import calls
from clusteraudit.collectors.oci.listings import everywhere


def read_backups(account: Account) -> None:
    backups, policies = everywhere(account, calls.VOLUME_BACKUPS), everywhere(account, calls.BACKUP_POLICIES)
    # OKE's machines are judged by their snapshot classes, and must not pass on this when OKE is unreadable.
    membership = [
        everywhere(account, call) for call in (calls.INSTANCES, calls.OKE_CLUSTERS, calls.OKE_POOLS)
    ]
    membership.append(account.all(calls.OKE_POOL))
    is_placed = all(reply.whole for reply in membership)
    state_feature(account, "volume_snapshots", backups.answered and is_placed, backups, *membership)
    for path in "backups.encrypted", "backups.customer_keys":
        state_feature(account, path, bool(backups.examples("kmsKeyId")), backups)
    for path in "backups.file_systems", "backups.buckets":
        account.no_api(f"storage.{path}", STORAGE_DOCS)

    databases = everywhere(account, calls.DATABASES)
    plans = [each["backupPolicy"] for each in databases.items if shown(each, "backupPolicy.isEnabled")]
    restore_days = [
        shown(plan, "retentionInDays") or 0 for plan in plans if shown(plan, "pitrPolicy.isEnabled")
    ]
    state_feature(
        account, "backups.databases", any(shown(plan, "retentionInDays") for plan in plans), databases
    )
    state_databases(account, databases, max(restore_days, default=0))

    buckets = joined([account.get(calls.NAMESPACE), everywhere(account, calls.BUCKETS)])
    rules, replication = account.all(calls.RETENTION_RULES), account.all(calls.REPLICATION)
    # An administrator can delete a rule that is not locked.
    state_feature(account, "retention_locks", bool(rules.examples("timeRuleLocked")), rules, buckets)
    working = Reply([each for each in replication.items if shown(each, "status") == "ACTIVE"])
    destinations = {*working.examples("destinationRegionName"), *policies.examples("destinationRegion")}
    is_far = bool(destinations - {account.context["region"], "", "none"})
    state_feature(account, "cross_region_copies", is_far, replication, policies, buckets)
