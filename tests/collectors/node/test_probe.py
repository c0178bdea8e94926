import shutil
import subprocess
import time

import pytest

from clusteraudit.collectors.node.capture import parse_capture
from clusteraudit.collectors.node.probe import script
from clusteraudit.collectors.node.section import Section, sections
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.simulator.machine import Machine
from tests.collectors.node.harness import capture_of
from tests.support import program


def probed(shell_script, machine=None, **limits):
    section = Section("one", "a test", shell_script, **limits)
    return capture_of(machine or Machine(), [section, Section("next", "a test", "echo fine")])


def test_output_and_status_are_kept_and_banners_ignored():
    text = "Welcome\n@@clusteraudit is fun\n" + probed("echo out; echo err >&2; exit 3") + "Bye\n"
    output = parse_capture(text)["one"]
    assert (output.text, output.status, output.failure) == ("out\nerr\n", 3, None)
    first, last = output.lines
    assert text.splitlines()[first - 1 : last] == ["out", "err"]


def test_a_flood_is_cut_off_and_costs_only_its_section():
    capture = parse_capture(probed("while :; do echo more; done", max_bytes=500))
    assert capture["one"].failure is Reason.CUT_OFF
    assert capture["next"].text == "fine\n"


@pytest.mark.parametrize("has_timeout", [True, False])
def test_a_hang_times_out(has_timeout):
    machine = Machine() if has_timeout else Machine(scripts={"usr/bin/timeout": "exit 127"})
    started = time.monotonic()
    capture = parse_capture(probed("sleep 20", machine, seconds=1))
    assert capture["one"].failure is Reason.TIMED_OUT
    assert capture["next"].text == "fine\n"
    assert time.monotonic() - started < 15


def test_a_command_that_cannot_be_killed_holds_neither_stream_open():
    only_the_reader = f'[ "$4" != head ] || exec {shutil.which("timeout")} "$@"; shift 3; exec "$@"'
    started = time.monotonic()
    capture = parse_capture(
        probed("sleep 12", Machine(scripts={"usr/bin/timeout": only_the_reader}), seconds=1)
    )
    assert capture["one"].failure is Reason.TIMED_OUT
    assert time.monotonic() - started < 11


def test_no_prefix_of_a_capture_gives_a_shortened_section_as_whole():
    text = probed("echo 1; echo 2")
    for length in range(text.index(" begin "), len(text)):
        output = parse_capture(text[:length])["one"]
        assert output.failure or output.text == "1\n2\n"


def test_two_runs_in_one_file_are_refused():
    with pytest.raises(InputError, match="several probe runs"):
        parse_capture(probed("true") + probed("true"))


def test_section_names_are_unique():
    names = [section.name for section in sections()]
    assert len(names) == len(set(names))


@pytest.mark.lab
def test_busybox_and_bash_run_the_probe(tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in "sh", "head", "timeout", "date", "sleep":
        (tools / name).symlink_to(program("busybox"))
    (tmp_path / "value").write_text("7")
    probe = script(only=[Section("one", "a test", "have head && head value")])
    for shell in tools / "sh", shutil.which("bash"):
        environment = {"PATH": str(tools), "CLUSTERAUDIT_ROOT": str(tmp_path)}
        done = subprocess.run([shell], input=probe, env=environment, capture_output=True, text=True)
        assert parse_capture(done.stdout)["one"][1:4] == ("7\n", 0, None)
