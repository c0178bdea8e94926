"""Backups, replication and locks."""

from clusteraudit.collectors.azure import calls
from clusteraudit.collectors.azure.resources import below, shown_prop
from clusteraudit.collectors.cloud.account import Account
from clusteraudit.collectors.cloud.calls import Json
from clusteraudit.collectors.cloud.replies import joined
from clusteraudit.collectors.cloud.storage import state_databases, state_feature
from clusteraudit.collectors.fields import shown

_BLOBS = "microsoft.storage/storageaccounts/blobservices"


def read_backups(account: Account) -> None:
    recovery, backup = account.get(calls.RECOVERY_VAULTS), account.get(calls.BACKUP_VAULTS)
    of_shares, of_blobs = (
        below(account, calls.RECOVERY_POLICIES, recovery),
        below(account, calls.BACKUP_POLICIES, backup),
    )
    state_feature(account, "backups.file_systems", any(map(_schedules_shares, of_shares.items)), of_shares)
    state_feature(account, "backups.buckets", any(map(_schedules_blobs, of_blobs.items)), of_blobs)

    databases = account.get(calls.DATABASES)
    restorable = [each for each in databases.items if shown_prop(each, "backup.earliestRestoreDate")]
    restore_days = max(
        (shown_prop(each, "backup.backupRetentionDays") or 0 for each in restorable), default=0
    )
    state_feature(account, "backups.databases", restore_days > 0, databases)
    state_databases(account, databases, restore_days)

    vaults = joined([recovery, backup])
    has_key = bool(
        recovery.examples("properties.encryption.keyVaultProperties.keyUri")
        or "Enabled" in backup.examples("properties.securitySettings.encryptionSettings.state")
    )
    state_feature(account, "backups.encrypted", has_key, vaults)
    state_feature(account, "backups.customer_keys", has_key, vaults)

    accounts, containers = account.get(calls.STORAGE_ACCOUNTS), account.all(calls.CONTAINERS)
    has_lock = "Locked" in vaults.examples("properties.securitySettings.immutabilitySettings.state") or any(
        shown_prop(each, "hasImmutabilityPolicy") for each in containers.items
    )
    state_feature(account, "retention_locks", has_lock, accounts, vaults, containers)
    redundancy = recovery.examples("properties.redundancySettings.standardTierStorageRedundancy")
    is_copied = bool(accounts.examples("properties.secondaryLocation")) or "GeoRedundant" in redundancy
    state_feature(account, "cross_region_copies", is_copied, accounts, recovery)

    snapshots = account.get(calls.SNAPSHOTS)
    state_feature(account, "volume_snapshots", snapshots.answered, snapshots)


def _schedules_shares(policy: Json) -> bool:
    retention = shown_prop(policy, "retentionPolicy") or shown_prop(policy, "vaultRetentionPolicy")
    return bool(
        shown_prop(policy, "backupManagementType") == "AzureStorage"
        and shown_prop(policy, "schedulePolicy")
        and retention
    )


def _schedules_blobs(policy: Json) -> bool:
    """Blobs are backed up on a schedule or continuously, so a policy need set only the retention."""
    is_for_blobs = _BLOBS in (kind.lower() for kind in shown_prop(policy, "datasourceTypes") or ())
    return is_for_blobs and any(shown(rule, "lifecycles") for rule in shown_prop(policy, "policyRules") or ())
