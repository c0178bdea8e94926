"""Compares a stored audit with a later one."""

from datetime import date

from clusteraudit.engine.diff import Diff, diff
from clusteraudit.engine.pack import Packs
from clusteraudit.engine.result import Result
from clusteraudit.pipeline.stored import StoredAudit


def changes_since(old: StoredAudit, new: Result, new_packs: Packs) -> Diff:
    """Judges the old facts again where the policies or the date differ, to see what they alone would do."""

    def judged_again(as_of: date) -> Result:
        result = old.judge(new_packs, edition=new.edition, as_of=as_of)
        hidden = {verdict.id for verdict in old.result.verdicts if verdict.withheld}
        result.verdicts = [verdict for verdict in result.verdicts if verdict.id not in hidden]
        if old.withholds_evidence and not old.result.hardware:
            result.faults, result.hardware = [], None
        return result

    same_policies = old.packs.to_bytes() == new_packs.to_bytes()
    return diff(
        old.result,
        new,
        None if same_policies else judged_again(old.settings.as_of),
        None if old.settings.as_of == new.as_of else judged_again(new.as_of),
    )
