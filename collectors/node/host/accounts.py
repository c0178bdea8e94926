"""Where accounts and keys come from, and what the probe's account may do."""

import re

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.host.answers import Answer, answers, asked, questions
from clusteraudit.collectors.node.host.vantage import Vantage, reads_in
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts import needs
from clusteraudit.facts.sheet import Subject

ACCOUNTS = questions(
    "accounts",
    "Name services, login modules and sshd's key settings: names only, never keys or passwords",
    """
    ask user id -un
    ask people awk -F: '$3 >= 1000 && $3 < 60000 && $7 !~ /(nologin|false)$/ { n++ } END { print n + 0 }' \\
        etc/passwd
    ask name-services awk '$1 == "passwd:" { sub(/#.*/, ""); $1 = ""; print }' etc/nsswitch.conf
    tools() { for tool in ipa ldapadduser dsidm samba-tool cmsh; do ! have $tool || echo $tool; done; }
    ask directory-tools tools
    modules() {
        grep -shE '^[^#]*pam_[a-z_]*(oauth|oidc|aad|himmelblau|authd|okta|oslogin_login)' etc/pam.d/* |
            grep -oE 'pam_[a-z0-9_]+' | sort -u
    }
    [ ! -r etc/pam.d ] || ask modules modules
    ask identity-provider $SUDO grep -qsE '^[[:space:]]*id_provider *= *idp' etc/sssd/sssd.conf
    key_settings() {
        settings=$("$@") || return
        echo "$settings" | awk -F '[ \\t=]+' '{ sub(/^[ \\t]+/, "") }
            tolower($1) ~ /^(authorizedkeyscommand|trustedusercakeys|include)$/ { print tolower($1), $2 }'
    }
    ask sshd key_settings $SUDO sshd -T
    ask sshd-files key_settings $SUDO cat $(present etc/ssh/sshd_config.d/*.conf) etc/ssh/sshd_config
    """,
    endings={0: asked("user people name-services directory-tools identity-provider sshd sshd-files")},
)

# Images list these in nsswitch.conf whether or not they are set up, so their daemon must be running too.
_DAEMONS = {"sss": "sssd", "ldap": "nslcd"}
_LOCAL_SERVICES = {"files", "compat", "systemd", "db", "cache", "altfiles", "mymachines", "usrfiles", "slurm"}
# Stock key commands that ask no registry: one takes a key for a minute, the other reads local records.
_NOT_CENTRAL = ("none", "eic_run_authorized_keys", "userdbctl", "ssh-key-dir")


@reads_in("workplace", ACCOUNTS, facts=["host.access"])
def read_accounts(node: Subject, vantage: Vantage, output: Output) -> None:
    said = answers(output)
    node.state("host.access.user", said["user"].text if said["user"].ok else None)
    node.state("host.access.local_users", said["people"].number)
    node.state("host.access.directory_tools", said["directory-tools"].lines)
    if vantage.privileged or vantage.asked_for_sudo:
        node.state("host.access.can_become_root", vantage.privileged)
    else:
        detail = "the probe was not asked to try sudo, or sudo did not answer"
        node.gap("host.access.can_become_root", Reason.NOT_COLLECTED, detail, needs.ROOT)
    if said["name-services"].ok:
        _state_directories(node, vantage, said["name-services"])
    settings = _key_settings(said)
    for fact, name in ("ssh_keys_command", "authorizedkeyscommand"), ("ssh_user_ca", "trustedusercakeys"):
        if name in settings:
            node.state(f"host.access.{fact}", not settings[name].endswith(_NOT_CENTRAL))
        else:
            node.gap(f"host.access.{fact}", Reason.DENIED, "sshd's settings could not be read", needs.ROOT)
    if said["modules"].ok:
        modules = said["modules"].lines + ["sssd-idp"] * said["identity-provider"].ok
        modules += ["opkssh"] * settings.get("authorizedkeyscommand", "").endswith("opkssh")
        node.state("host.access.sso_modules", modules)


def _state_directories(node: Subject, vantage: Vantage, services: Answer) -> None:
    listed = [each for each in re.sub(r"\[.*?\]", " ", services.text).split() if each not in _LOCAL_SERVICES]
    active = [each for each in listed if each not in _DAEMONS or _DAEMONS[each] in vantage.daemons]
    node.state("host.access.directories", active, partial=active != listed and not vantage.sees_all_processes)


def _key_settings(said: dict[str, Answer]) -> dict[str, str]:
    """Without root the files stand in for `sshd -T`. The first value wins, as it does for sshd."""
    source = said["sshd"] if said["sshd"].ok else said["sshd-files"]
    if not source.ok:
        return {}
    pairs = [(name, value) for name, _, value in (line.partition(" ") for line in source.lines)]
    settings = dict(reversed(pairs))
    if all(value.endswith("sshd_config.d/*.conf") for name, value in pairs if name == "include"):
        return {"authorizedkeyscommand": "none", "trustedusercakeys": "none", **settings}
    return settings
