"""The report as one self-contained page."""

from functools import partial

from clusteraudit.engine.result import Dossier
from clusteraudit.reports import faults, particulars, wording
from clusteraudit.reports.fleet import FleetView, trait_label
from clusteraudit.reports.html import bandwidth, node_map
from clusteraudit.reports.html.excerpts import passages
from clusteraudit.reports.html.ladder import ladder
from clusteraudit.reports.html.page import render_page
from clusteraudit.reports.html.topology import layouts
from clusteraudit.reports.overview import Overview

_MOST_FAULTS_OF_A_KIND = 50


def render(dossier: Dossier) -> bytes:
    result, overview, fleet = dossier.result, Overview(dossier), FleetView(dossier.result)
    fleet_grid = node_map.grid(fleet.names, fleet.conditions)
    return render_page(
        "report.html",
        title=particulars.title(result),
        styles=["report.css", "criteria.css", "fleet.css", "bandwidth.css"],
        scripts=["criteria.js", "fleet.js"],
        result=result,
        overview=overview,
        fault_evidence=faults.evidence,
        most_faults=_MOST_FAULTS_OF_A_KIND,
        ladder=ladder(result.tier, overview.model),
        passages=partial(passages, dossier),
        fleet=fleet,
        fleet_grid=fleet_grid,
        fleet_layers=node_map.layers(fleet, fleet_grid),
        trait_label=trait_label,
        layouts=layouts(dossier.facts, fleet.conditions),
        bandwidth=bandwidth.bandwidth(dossier),
        plot=bandwidth,
        scope=particulars.scope(result),
        particulars=particulars.particulars(dossier),
        conflict_sides=partial(wording.conflict_sides, result),
    )
