"""Turns a node's capture into facts by running every topic's readers over it."""

from clusteraudit.collectors.extract import describe_parse_failure
from clusteraudit.collectors.kind import Kind
from clusteraudit.collectors.node.capture import RECORD, Output, parse_capture
from clusteraudit.collectors.node.identity import identify
from clusteraudit.collectors.node.repeats import often_alike
from clusteraudit.collectors.node.section import Reader, readers, sections
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Exhibit, Origin, Reason
from clusteraudit.facts.sheet import Sheet, Subject


def extract_capture(exhibit: Exhibit, sheet: Sheet) -> None:
    """An exhibit without a node is the login node's. Its context may give the node's other names."""
    record = exhibit.record(RECORD)
    if exhibit.node:
        sheet.named_node(exhibit.node, exhibit.context.get("aliases", ()))
    try:
        capture = parse_capture(record.text)
    except InputError as error:
        sheet.node.gap("", record.failure or Reason.UNPARSABLE, record.error or str(error))
        return
    identify(capture, exhibit, sheet)
    node = sheet.node.citing()
    outputs = {section.name: capture.output_of(section) for section in sections()}
    for reader in readers():
        _read(node, reader, tuple([outputs[section.name] for section in reader.required + reader.optional]))
    if exhibit.origin is Origin.SUPPLIED:
        _withdraw_root(node)


def _withdraw_root(node: Subject) -> None:
    """Whoever sent the capture may be the provider, whose rights say nothing of the tenant's."""
    path, statements = "host.access.can_become_root", node.page["statements"]
    whole_path = node.prefix + path
    for said in [said for said in statements if said["path"] == whole_path and said["value"]]:
        statements[:] = [other for other in statements if other is not said]
        detail = "a supplied capture had root, but may have been taken by the provider"
        need = "Probe with a tenant's account and `sudo: true`, or enter `provider.access.root_on_request`"
        node.citing(*said["cites"]).gap(path, Reason.AMBIGUOUS, detail, need)


@often_alike
def _read(node: Subject, reader: Reader, outputs: tuple[Output, ...]) -> None:
    for output in outputs[: len(reader.required)]:
        if output.failure:
            for path in reader.facts:
                node.citing(output.cite).gap(path, output.failure, output.problem)
            return
    node = node.citing(*(output.cite for output in outputs if output.lines))
    try:
        reader.function(node, *outputs)
    except Exception as error:
        node.page["statements"].clear()
        for path in reader.facts:
            node.gap(path, Reason.UNPARSABLE, describe_parse_failure(error))


PROBE = Kind("probe", "Output of the node probe", extract_capture, per_node=True)
KINDS = [PROBE]
