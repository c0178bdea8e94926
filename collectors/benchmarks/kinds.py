"""Saved benchmark logs, and the output of benchmarks that we launched."""

from contextlib import suppress
from functools import partial

from clusteraudit.collectors.benchmarks.dcgmi import Diagnosis, parse_dcgmi, state_dcgmi
from clusteraudit.collectors.benchmarks.fio import Fio, parse_fio, state_fio
from clusteraudit.collectors.benchmarks.nccl import NcclLog, parse_nccl
from clusteraudit.collectors.benchmarks.nccl_facts import state_nccl, state_sharp
from clusteraudit.collectors.benchmarks.own_lines import other_lines
from clusteraudit.collectors.benchmarks.perftest import Perftest, parse_perftest, state_perftest
from clusteraudit.collectors.benchmarks.trials import Trials, entries_in, explain, parse_trials, state_trials
from clusteraudit.collectors.dates import stated_day
from clusteraudit.collectors.kind import FILE_RECORD, Kind, text_kind
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Exhibit, Reason, Record
from clusteraudit.facts.sheet import Sheet

LAUNCHED = "benchmark"
SHARP_RECORD = "sharp"
_NEED = "Remove that obstacle to `--active`, or add saved benchmark logs as `file` sources"


def _state_nccl(log: NcclLog, sheet: Sheet) -> None:
    state_nccl(log, sheet.cluster, FILE_RECORD)


def _state_perftest(found: Perftest, sheet: Sheet) -> None:
    state_perftest(found, sheet.cluster)


def _state_fio(found: Fio, sheet: Sheet) -> None:
    # A client that fio reached by its address cannot be told from the fleet's names.
    hosts = [job.host for job in found.jobs if job.host and job.host[0].isalpha()]
    state_fio(found.jobs, sheet.cluster.taken(on=found.day, hosts=hosts))


def _state_dcgmi(found: Diagnosis, sheet: Sheet) -> None:
    state_dcgmi(found, sheet, sheet.about, sheet.cluster.citing(FILE_RECORD))


def _state_trials(found: Trials, sheet: Sheet) -> None:
    state_trials(found.entries, sheet)


def _extract_launched(exhibit: Exhibit, sheet: Sheet) -> None:
    trial = exhibit.context["trial"]
    found = [entries_in(record.text, record.name) for record in exhibit.records]
    state_trials([entry for entries in found for entry in entries], sheet)
    for record, entries in zip(exhibit.records, found, strict=True):
        has_runs = trial == "nccl" and _state_launched_nccl(record, sheet)
        says_why = any({"missing", "error"} & entry.values.keys() for entry in entries)
        if (record.failure or not entries) and not (has_runs or says_why):
            detail = " ".join(record.error.splitlines()[-3:]) or "the job printed no result"
            explain(
                sheet.cluster.citing(record.name), trial, record.failure or Reason.UNPARSABLE, detail, _NEED
            )


def _state_launched_nccl(record: Record, sheet: Sheet) -> bool:
    with suppress(InputError):
        log = parse_nccl(record.text)
        for run in log.runs:
            run.collective = "all_reduce" if record.name == SHARP_RECORD else record.name
        subject = sheet.cluster.citing(record.name)
        if record.name == SHARP_RECORD:
            state_sharp(log, subject)
        else:
            state_nccl(log, subject, record.name, launched=True)
        return True
    return False


_log_kind = partial(text_kind, other_lines=other_lines)

KINDS = [
    Kind(LAUNCHED, "A benchmark that `--active` launched", _extract_launched),
    _log_kind("nccl-tests", "Output of nccl-tests or rccl-tests", parse_nccl, _state_nccl),
    _log_kind("rccl-tests", "The same as nccl-tests", parse_nccl, _state_nccl),
    _log_kind(
        "perftest",
        "Output of ib_write_bw, ib_read_bw or ib_write_lat",
        parse_perftest,
        _state_perftest,
        dated=stated_day,
    ),
    _log_kind("fio", "Output of fio --output-format=json", parse_fio, _state_fio),
    _log_kind(
        "dcgmi-diag",
        "Output of dcgmi diag, as text or JSON",
        parse_dcgmi,
        _state_dcgmi,
        per_node=True,
        dated=stated_day,
    ),
    _log_kind(
        "trials", "Output of the scripts that `clusteraudit trial` prints", parse_trials, _state_trials
    ),
]
