"""The Slurm queries, and Slurm's outputs and files one at a time."""

from clusteraudit.collectors.kind import Kind, text_kind
from clusteraudit.collectors.slurm.answers import extract_answers
from clusteraudit.collectors.slurm.config import SlurmConfig, config_day, parse_config
from clusteraudit.collectors.slurm.nodes import NodeList, parse_nodes
from clusteraudit.collectors.slurm.queries import KIND
from clusteraudit.collectors.slurm.statements import (
    state_layout,
    state_nodes,
    state_partitions,
    state_settings,
    uses_topology,
)
from clusteraudit.collectors.slurm.topology import Topologies, parse_topology
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.sheet import Sheet


def _state_node_list(listing: NodeList, sheet: Sheet) -> None:
    state_nodes(listing.nodes, sheet)
    sheet.cluster.state("slurm.version", listing.release)


def _state_config(config: SlurmConfig, sheet: Sheet) -> None:
    state_settings(config, sheet.cluster)
    sheet.cluster.state("slurm.topology_in_use", uses_topology(config))
    if config.nodes:
        state_nodes(config.nodes, sheet, partial=not config.complete)
    if config.nodes and config.includes:
        sheet.cluster.gap("fleet", Reason.CUT_OFF, "Slurm's configuration includes a file that was not read")
    if config.partitions:
        state_partitions(config, sheet.cluster)


def _state_topology(found: Topologies, sheet: Sheet) -> None:
    sheet.cluster.state("scope.slurm", True)
    sheet.cluster.state("slurm.topology_in_use", found.in_use)
    if default := found.named(None):
        state_layout([default], None, sheet.cluster)


KINDS = [
    Kind(KIND, "Output of the Slurm queries", extract_answers),
    text_kind("slurm-nodes", "scontrol show nodes, sinfo, or their JSON", parse_nodes, _state_node_list),
    text_kind(
        "slurm-config",
        "scontrol show config or partitions, slurm.conf or plugstack.conf",
        parse_config,
        _state_config,
        dated=config_day,
    ),
    text_kind(
        "slurm-topology",
        "scontrol show topology, topology.conf or topology.yaml",
        parse_topology,
        _state_topology,
    ),
]
