import os
import pty
import socket

import pytest

from clusteraudit.evidence.bundle import Bundle, BundleWriter
from clusteraudit.evidence.keys import PASSPHRASE_VARIABLE, generate_keys, load_private_key
from tests.evidence.bundles import exhibit, rewrite, verify, write_bundle
from tests.support import clusteraudit


@pytest.fixture(autouse=True)
def in_a_directory_with_a_bundle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(PASSPHRASE_VARIABLE, raising=False)
    write_bundle("bundle.zip")


def test_keygen_sign_and_redact(monkeypatch):
    monkeypatch.setenv(PASSPHRASE_VARIABLE, "open sesame")
    made = clusteraudit("keygen", "-o", "keys")
    signed = clusteraudit("sign", "bundle.zip", "--key", "keys/signing.key")
    redacted = clusteraudit(
        "redact", "bundle.zip", "--withhold", "e000003,e000002", "-o", "r.zip", "--disclosure", "d.zip"
    )
    assert [made.returncode, signed.returncode, redacted.returncode] == [0, 0, 0]
    signer = verify("r.zip", load_private_key("keys/signing.key"))
    assert signer.fingerprint in made.stdout and signer.fingerprint in signed.stdout
    assert "(encrypted" in made.stdout and redacted.stdout.splitlines()[0].endswith(": 5")
    with Bundle.open("r.zip", ["d.zip"]) as bundle:
        assert len(bundle.disclosed) == 5
    again = clusteraudit("keygen", "-o", "keys")
    assert (again.returncode, "never overwritten" in again.stderr) == (2, True)


def test_encrypt_needs_a_passphrase():
    done = clusteraudit("keygen", "-o", "keys", "--encrypt", input="")
    assert (done.returncode, PASSPHRASE_VARIABLE in done.stderr, os.path.exists("keys")) == (2, True, False)


def test_the_passphrase_is_asked_at_a_terminal(monkeypatch):
    private, _ = generate_keys("keys", "open sesame")
    ours, theirs = pty.openpty()
    with open(ours), open(theirs) as terminal:
        monkeypatch.setattr("sys.stdin", terminal)
        monkeypatch.setattr("getpass.getpass", lambda prompt: "open sesame")
        assert load_private_key(private).public_key() == load_private_key(private, "open sesame").public_key()


def test_sign_refuses_a_tampered_bundle():
    private, _ = generate_keys("keys")
    rewrite("bundle.zip", {"result.json": b"{}"})
    done = clusteraudit("sign", "bundle.zip", "--key", private)
    assert (done.returncode, "'result.json' was changed" in done.stderr) == (4, True)


def test_sign_says_when_the_authority_is_down(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    private, _ = generate_keys("keys")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}/"
        done = clusteraudit("sign", "bundle.zip", "--key", private, "--timestamp-url", url)
    assert (done.returncode, "cannot reach the timestamp authority" in done.stderr) == (2, True)


@pytest.mark.parametrize("options", [[], ["--withhold", "soc2", "-o", "r.zip"]])
def test_redact_without_a_valid_id_lists_the_choices(options):
    done = clusteraudit("redact", "bundle.zip", *options)
    assert (done.returncode, os.listdir()) == (2, ["bundle.zip"])
    assert "  nodes    group of 2\n" in done.stderr and "  e000003  SOC 2 report\n" in done.stderr


def test_a_large_group_is_listed_only_on_request():
    with BundleWriter("bundle.zip") as writer:
        for number in range(30):
            writer.add(
                f"evidence/e{number}", exhibit(f"gpu{number}\x1b[2J\n!", b""), "evidence", group="nodes"
            )
        writer.finish({})
    assert "gpu29" not in clusteraudit("redact", "bundle.zip").stderr
    assert "  e29    gpu29 !\n" in clusteraudit("redact", "bundle.zip", "--list").stdout
