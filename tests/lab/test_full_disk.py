"""A disk that really fills, at each stage of an audit, costs no capture and no earlier bundle."""

import shutil
import subprocess

import pytest

from tests.collectors.node.harness import capture_of
from tests.support import clusteraudit, program, unavailable

pytestmark = pytest.mark.lab

RUN = "run", "audit.yaml", "-o", "disk/out"


@pytest.fixture
def disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    done = subprocess.run([program("mount"), "-t", "tmpfs", "-osize=16m", "none", disk], capture_output=True)
    if done.returncode:
        unavailable(f"cannot mount a small file system, which takes root: {done.stderr}")
    yield disk
    subprocess.run([program("umount"), disk], check=True)


@pytest.mark.parametrize("free_kib", [0, 40, 120, 300])
def test_it_says_so_and_resumes(disk, free_kib):
    home = disk.parent
    (home / "captures").mkdir()
    for name in "gpu1", "gpu2", "gpu3":
        (home / f"captures/{name}.txt").write_text(capture_of(name=name))
    (home / "audit.yaml").write_text("provider: a\nsources: [{type: captures, path: captures}]\n")
    (disk / "out").mkdir()
    (disk / "out/bundle.zip").write_bytes(b"an earlier bundle")
    (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - free_kib * 1024))

    done = clusteraudit(*RUN, cwd=home)
    assert done.returncode == 2
    assert "no space left" in done.stderr
    assert (disk / "out/bundle.zip").read_bytes() == b"an earlier bundle"
    assert {path.name for path in (disk / "out").iterdir()} <= {
        "bundle.zip",
        ".unfinished",
        ".clusteraudit.lock",
        "earlier",
    }

    (disk / "ballast").unlink()
    assert clusteraudit(*RUN, "--resume", cwd=home).returncode == 0
    assert '"nodes": 3' in (disk / "out/result.json").read_text()
