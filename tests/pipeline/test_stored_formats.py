"""A signed bundle of each format must open whole in every later release. Never write these files again."""

import json
from pathlib import Path

import pytest

from tests.support import clusteraudit

FORMATS = sorted((Path(__file__).parent / "bundles").iterdir())


@pytest.fixture(params=FORMATS, ids=lambda path: path.name)
def kept(request):
    return request.param


def test_it_verifies(kept):
    done = clusteraudit("verify", kept / "bundle.zip", "--key", kept / "signing.pub", "--require-stock")
    assert done.returncode == 0, done.stdout + done.stderr


def test_it_reports_what_was_sealed(kept):
    headline = json.loads((kept / "headline.json").read_text())
    result = json.loads(clusteraudit("report", kept / "bundle.zip", "--format", "json").stdout)
    assert {verdict["id"]: verdict["status"] for verdict in result["verdicts"]} == headline["statuses"]
    assert result["tier"]["recommended"] == headline["recommended"]
    assert (
        "failing-node" in clusteraudit("explain", kept / "bundle.zip", "security.gpu-driver-patched").stdout
    )
