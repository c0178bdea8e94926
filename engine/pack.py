"""Policies, tier models and reference data, loaded from directories or from a bundle."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, StrictInt

from clusteraudit.engine.cel.expression import PARSED
from clusteraudit.engine.cel.syntax import Node
from clusteraudit.engine.fault import FaultKind, FaultRule
from clusteraudit.engine.pack_cache import cached
from clusteraudit.engine.policy import Data, EvidenceRules, Param, Policy, Tolerances
from clusteraudit.engine.rule import Rule
from clusteraudit.engine.tier_model import TierModel
from clusteraudit.engine.typecheck import check_rule, declarations
from clusteraudit.evidence.errors import InputError, suggest
from clusteraudit.evidence.files import canonical_json
from clusteraudit.evidence.folders import lies_within
from clusteraudit.evidence.strict_yaml import YamlFile, load_model, load_yaml

STOCK = Path(str(files("clusteraudit.policies")))
# A user's variant of a stock criterion is judged beside it, under this prefix.
VARIANT_PREFIX = "custom."
_DATA_DIRECTORIES = ("reference", "tiers", "calibration")


class _Dating(BaseModel):
    """The keys of a reference table that are ours to read; the rest is for policies."""

    as_of: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d$"), AfterValidator(date.fromisoformat)] | None = (
        None
    )
    stale_after_days: StrictInt | None = None


class Pack(Data):
    policies: dict[str, Policy] = Field(default_factory=dict)
    faults: dict[str, FaultKind] = Field(default_factory=dict)
    tolerances: Tolerances = Field(default_factory=Tolerances)
    evidence: EvidenceRules | None = None
    reference: dict[str, Any] = Field(default_factory=dict)
    tiers: dict[str, TierModel] = Field(default_factory=dict)

    def policy(self, criterion: str) -> Policy:
        if criterion not in self.policies:
            raise InputError(f"there is no criterion '{criterion}'", hint=suggest(criterion, self.policies))
        return self.policies[criterion]

    def for_edition(self, edition: str) -> "Pack":
        policies = {name: policy for name, policy in self.policies.items() if policy.since <= edition}
        tiers = {name: model for name, model in self.tiers.items() if name == edition}
        return self.model_copy(update={"policies": policies, "tiers": tiers})


class Packs(Data):
    """All that an audit is judged by. The tier comes from `stock` alone."""

    format: Literal[1] = 1
    stock: Pack
    own: Pack = Field(default_factory=Pack)

    def rules(self) -> list[Rule]:
        reference = {**self.stock.reference, **self.own.reference}
        return [
            *(Rule(policy, self.stock.reference) for _, policy in sorted(self.stock.policies.items())),
            *(Rule(policy, reference, custom=True) for _, policy in sorted(self.own.policies.items())),
        ]

    def fault_rules(self) -> list[FaultRule]:
        reference = {**self.stock.reference, **self.own.reference}
        return [
            *(FaultRule.of(kind, self.stock.reference) for _, kind in sorted(self.stock.faults.items())),
            *(FaultRule.of(kind, reference, custom=True) for _, kind in sorted(self.own.faults.items())),
        ]

    def fault_kinds(self) -> list[str]:
        return [*self.stock.faults, *self.own.faults]

    def criteria(self) -> list[str]:
        return [*self.stock.policies, *self.own.policies]

    def for_edition(self, edition: str) -> "Packs":
        return Packs(stock=self.stock.for_edition(edition), own=self.own.for_edition(edition))

    def as_sealed(self) -> "Packs":
        """As a replay will read them. A bundle sorts the keys of maps, and messages show them in order."""
        return Packs.model_validate_json(self.to_bytes())

    def to_bytes(self) -> bytes:
        """Without the test cases, which decide nothing."""
        cases = {part: {"__all__": {"example", "tests"}} for part in ("policies", "faults")}
        left_out: dict[str, Any] = {"stock": cases, "own": {**cases, "tolerances": True, "evidence": True}}
        return canonical_json(self.model_dump(mode="json", exclude=left_out))


@cache
def stock_pack() -> Pack:
    pack, trees = cached(_load_stock)
    PARSED.update(trees)
    return pack


def _load_stock() -> tuple[Pack, dict[str, Node]]:
    pack = load_pack([STOCK])
    models = (load_model(path, TierModel) for path in sorted(STOCK.glob("tiers/[0-9]*.yaml")))
    pack.tiers = {model.edition: model for model in models}
    pack.tolerances = load_model(STOCK / "tiers/tolerances.yaml", Tolerances)
    pack.evidence = load_model(STOCK / "tiers/evidence.yaml", EvidenceRules)
    rules = [*Packs(stock=pack).rules(), *Packs(stock=pack).fault_rules()]
    return pack, {each.source: each.tree for rule in rules for each in rule.expressions}


def load_reference(paths: Sequence[Path]) -> dict[str, Any]:
    tables = (table for path in paths for table in _yaml_files(path / "reference", path))
    files = {table.stem.replace("-", "_"): load_yaml(table) for table in tables}
    for file in files.values():
        file.validate(_Dating)
    return {name: file.data for name, file in files.items()}


def load_pack(paths: Sequence[Path], base: Pack | None = None) -> Pack:
    """Each path is a criterion or a fault, or a directory of them with optional tables in `reference/`."""
    pack, base = Pack(reference=load_reference(paths)), base or Pack()
    rules = list(_checked_rules(paths, {**base.reference, **pack.reference}))
    pack.policies = {rule.policy.id: rule.policy for _, rule in rules if not isinstance(rule, FaultRule)}
    criteria = {**base.policies, **pack.policies}
    for file, rule in rules:
        if isinstance(rule, FaultRule):
            pack.faults[rule.kind.fault] = rule.kind
            for name in rule.kind.refutes:
                if name not in criteria:
                    raise file.error(
                        f"there is no criterion '{name}'", "refutes", hint=suggest(name, criteria)
                    )
    return pack


def authored_rules(paths: Sequence[Path]) -> list[tuple[YamlFile, Rule]]:
    """Policies as their author sees them, each with its file. By default the stock ones."""
    if not (rules := list(_checked_rules(paths or [STOCK], load_reference([STOCK, *paths])))):
        raise InputError("no policy file (*.yaml) is here", paths[0])
    return rules


def _checked_rules(paths: Sequence[Path], reference: Mapping[str, Any]) -> Iterator[tuple[YamlFile, Rule]]:
    declared = declarations({"reference": reference})
    places: dict[str, Path] = {}
    for path in _policy_files(paths):
        file = load_yaml(path)
        if isinstance(file.data, dict) and "fault" in file.data:
            rule: Rule = FaultRule.of(file.validate(FaultKind), reference)
        else:
            rule = Rule(file.validate(Policy), reference)
        if places.setdefault(rule.policy.id, path) != path:
            raise file.error(f"'{rule.policy.id}' is also defined in {places[rule.policy.id]}", "id")
        check_rule(rule, file, declared)
        yield file, rule


def load_packs(paths: Sequence[Path] = ()) -> Packs:
    """The stock pack and the user's own."""
    stock = stock_pack()
    if not paths:
        return Packs(stock=stock)
    own = load_pack(paths, stock)
    if not (own.policies or own.faults or own.reference):
        raise InputError("no policy file (*.yaml) is here", paths[0])
    if own.reference:
        replaced = tuple(f"reference.{name}" for name in own.reference)
        for rule in Packs(stock=stock).rules():
            if any(path.startswith(replaced) for path in rule.paths):
                own.policies.setdefault(rule.policy.id, rule.policy)
    policies = (
        _variant(policy) if policy.id in stock.policies else policy for policy in own.policies.values()
    )
    own.policies = {policy.id: policy for policy in policies}
    for name in own.faults.keys() & stock.faults.keys():
        variant = VARIANT_PREFIX + name
        own.faults[variant] = own.faults.pop(name).model_copy(update={"fault": variant})
    return Packs(stock=stock, own=own)


def override(packs: Packs, criterion: str, name: str, value: Any) -> None:
    """Judge a variant of a criterion with another threshold."""
    own = packs.own.policies
    policy = (
        own.get(criterion) or own.get(VARIANT_PREFIX + criterion) or _variant(packs.stock.policy(criterion))
    )
    if name not in policy.params:
        hint = suggest(name, policy.params) or "It has no thresholds."
        raise InputError(f"{criterion} has no parameter '{name}'", hint=hint)
    usual = policy.params[name]
    if _sort_of(value) != _sort_of(usual.value):
        raise InputError(f"{name} must be a {_sort_of(usual.value)}, as its usual value {usual.value!r} is")
    params = {**policy.params, name: Param(value=value, description=usual.description)}
    own[policy.id] = policy.model_copy(update={"params": params})


def _sort_of(value: Any) -> str:
    sorts = {bool: "boolean", int: "number", float: "number", str: "string", list: "list", dict: "map"}
    return next((name for sort, name in sorts.items() if isinstance(value, sort)), "null")


def _variant(policy: Policy) -> Policy:
    return policy.model_copy(update={"id": VARIANT_PREFIX + policy.id})


def _yaml_files(directory: Path, pack: Path) -> list[Path]:
    """A pack is sealed in the bundle and may be someone else's, so its links must not lead out of it."""
    found = (path for path in directory.rglob("*") if path.suffix.lower() in (".yaml", ".yml"))
    files = sorted(
        p for p in found if not any(part.startswith(".") for part in p.relative_to(directory).parts)
    )
    for path in files:
        if pack != STOCK and not lies_within(path, pack):
            raise InputError(f"is a link that leads out of {pack}", path, hint="Copy the file there.")
    return files


def _policy_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            yield from (
                f for f in _yaml_files(path, path) if f.relative_to(path).parts[0] not in _DATA_DIRECTORIES
            )
        else:
            yield path
