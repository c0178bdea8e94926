"""JUnit XML: a suite for each category, and a test case for each criterion and kind of fault."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from clusteraudit.engine.policy import Status
from clusteraudit.engine.result import Dossier, Fault, FaultCheck, Verdict
from clusteraudit.reports import faults, particulars
from clusteraudit.reports.overview import Overview
from clusteraudit.reports.wording import count, line, node_list, rated_status, standing

_ELEMENTS = {
    Status.FAIL: "failure",
    Status.UNKNOWN: "error",
    Status.ERROR: "error",
    Status.NOT_APPLICABLE: "skipped",
}
_LONGEST_MESSAGE = 1000
_MOST_FAULTS_OF_A_KIND = 200


def render(dossier: Dossier) -> bytes:
    overview, result = Overview(dossier), dossier.result
    root = Element("testsuites", name=line(f"{result.provider}: {overview.headline}"))
    groups = [(category, overview.in_category(category)) for category in overview.categories]
    if overview.custom or not groups:
        groups.append(("custom", overview.custom))
    root.extend(_suite(overview, name, verdicts) for name, verdicts in groups)
    if overview.hardware.checks:
        root.append(_fault_suite(overview))
    lines = particulars.digest(dossier, overview) + particulars.follow_up(overview)
    SubElement(root[0], "system-out").text = "\n".join(f"{name}: {text}" for name, text in lines)
    _count(root)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _suite(overview: Overview, name: str, verdicts: Sequence[Verdict]) -> Element:
    suite = Element("testsuite", name=line(name), timestamp=f"{overview.result.as_of}T00:00:00")
    # The provider is in the class name because GitLab merges a pipeline's reports and drops duplicates.
    classname = line(f"{overview.result.provider}.{name}")
    for verdict in verdicts:
        case = SubElement(suite, "testcase", classname=classname, name=line(verdict.id), time="0")
        account = overview.account(verdict)
        if tag := "skipped" if verdict.waiver else _ELEMENTS.get(rated_status(verdict)):
            message = line(" ".join(overview.notes(verdict) + account[:1]), _LONGEST_MESSAGE)
            detail = SubElement(case, tag, type=standing(verdict).value, message=message)
        else:
            detail = SubElement(case, "system-out")
        detail.text = "\n".join(map(line, [verdict.title, *account]))
    return _counted(suite)


def _fault_suite(overview: Overview) -> Element:
    suite = Element("testsuite", name="faults", timestamp=f"{overview.result.as_of}T00:00:00")
    classname = line(f"{overview.result.provider}.faults")
    for check in overview.hardware.checks:
        found = [fault for fault in overview.hardware.faults if fault.kind == check.kind]
        case = SubElement(suite, "testcase", classname=classname, name=line(check.kind), time="0")
        tag, message = _fault_outcome(check, found, overview.hardware.nodes)
        detail = SubElement(case, tag, {"type": check.severity, "message": line(message)} if message else {})
        rows = (
            f"{faults.place(fault)} ({fault.severity}): {' '.join(faults.account(fault))}"
            for fault in found[:_MOST_FAULTS_OF_A_KIND]
        )
        detail.text = "\n".join(map(line, [check.title, *rows]))
    return _counted(suite)


def _fault_outcome(check: FaultCheck, found: Sequence[Fault], nodes: int) -> tuple[str, str]:
    serious = [fault for fault in found if fault.severity != "watch"]
    if unwaived := [fault.node for fault in serious if not fault.waiver]:
        return "failure", f"{check.title}: {node_list(unwaived)}"
    if check.severity != "watch" and (check.unchecked or not nodes):
        return "error", f"Unchecked on {count(check.unchecked, 'node')}" if nodes else "No GPU node was read"
    if serious:
        return "skipped", "Waived"
    return ("system-out", "") if check.healthy or found else ("skipped", "Checked on no node")


def _counted(suite: Element) -> Element:
    _count(suite)
    suite.set("skipped", str(len(suite.findall("testcase/skipped"))))
    return suite


def _count(parent: Element) -> None:
    for attribute, tag in ("tests", "testcase"), ("failures", "failure"), ("errors", "error"):
        parent.set(attribute, str(len(parent.findall(f".//{tag}"))))
    parent.set("time", "0")
