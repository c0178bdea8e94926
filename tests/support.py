"""Helpers that tests in every directory share."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from clusteraudit.cli.main import cli

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("CLUSTERAUDIT_SHARED", ROOT.parent / "shared"))
COMMAND = (sys.executable, "-m", "clusteraudit")
LAB_BIN = Path(os.environ.get("CLUSTERAUDIT_LAB", ROOT / ".lab")) / "bin"


def unavailable(reason):
    """Skip for lack of something outside the repository. CI installs everything, so there it fails."""
    if os.environ.get("CI"):
        pytest.fail(f"{reason} (not allowed under CI)", pytrace=False)
    pytest.skip(reason)


def shared(relative):
    """A third party's sample, schema or conformance file, which is kept outside the repository."""
    path = SHARED / relative
    if not path.exists():
        unavailable(f"{relative} is not in {SHARED}")
    return path


@cache
def sample_labels():
    """The true values in each shared sample, by its path under samples/."""
    return yaml.safe_load(shared("samples/expected.yaml").read_text())["files"]


def program(name):
    """The path of a lab program."""
    found = shutil.which(name, path=os.pathsep.join([str(LAB_BIN), os.environ["PATH"], "/usr/sbin", "/sbin"]))
    if not found:
        unavailable(f"{name} is not installed: run `make lab`")
    return found


def clusteraudit(*args, prefix=(), timeout=180, **options):
    """Run the command as a user would, and check that no traceback reached them."""
    command = [*prefix, *COMMAND, *map(str, args)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode != 70, done.stderr
    return done


def invoke(*arguments):
    """Run a command that must succeed, in this process, and give its output."""
    done = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, f"{arguments}\n{done.output}"
    return done.stdout


def commands_of(page):
    """The clusteraudit commands in a page's shell blocks, less the program's name."""
    # test_challenge.py runs that section, which needs a provider's part played too.
    text = re.sub(r"## A challenged audit.*?(?=\n## )", "", page.read_text("utf-8"), flags=re.DOTALL)
    blocks = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    return re.findall(r"^clusteraudit (.*)", "".join(blocks), re.MULTILINE)
