"""Spares judging a node again where a rule reads the same of it as of an earlier node."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import repeat
from operator import itemgetter
from typing import Any

from clusteraudit.engine.cel import syntax
from clusteraudit.engine.rule import NODE_ROOTS, Outcome, Rule

_REMEMBERED = 64  # for each rule
# Ends the route of `has(group)`, so that the group counts as there or not, whatever it holds.
_NO_FIELD = ""

Route = tuple[str, ...]


class Outcomes:
    """For one cluster: nothing but `node` and `usual` may differ from call to call."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        routes = [sorted({*_routes(rule.applies.tree), *_routes(rule.check.tree)}) for rule in rules]
        self._routes = sorted({route for own in routes for route in own})
        self._rules: list[tuple[Rule, Callable[[Any], Any], dict[Any, Outcome]]] = [
            (rule, itemgetter(*map(self._routes.index, own)) if own else len, {})
            for rule, own in zip(rules, routes, strict=True)
        ]
        self._fields = _fields_read([tree for rule in rules for tree in (rule.applies.tree, rule.check.tree)])
        self._latest: list[tuple[Any, Any]] = [(object(), None)] * len(self._routes)

    def decide(self, variables: Mapping[str, Any]) -> Iterator[Outcome]:
        """What `Rule.decide` gives for each rule."""
        prints = self._fingerprints(variables)
        for rule, key_of, earlier in self._rules:
            if (outcome := earlier.get(key := key_of(prints))) is None:
                if len(earlier) == _REMEMBERED:
                    earlier.clear()
                outcome = earlier[key] = rule.decide({**variables, **rule.constants})
            yield outcome

    def _fingerprints(self, variables: Mapping[str, Any]) -> list[Any]:
        """For each route, the depth at which it ends, with a pickle of its value if it has one.

        `==` would not do: it takes true for 1, and a cut-off list for a whole one.
        """
        prints: list[Any] = []
        for position, route in enumerate(self._routes):
            value, depth = variables, 0
            try:
                for name in route:
                    value = value[name]
                    depth += 1
            except KeyError:
                prints.append(depth)
                continue
            except TypeError:  # a value that has no fields
                if route[depth] == _NO_FIELD:
                    prints.append(depth)
                    continue
            if value is not self._latest[position][0]:  # like nodes share their values
                self._latest[position] = value, pickle.dumps(_narrowed(value, self._fields.get(route)))
            prints.append((depth, self._latest[position][1]))
        return prints


def _narrowed(value: Any, fields: Sequence[str] | None) -> Any:
    """Return a list of records without the fields that no rule reads, such as each GPU's temperature."""
    if fields is None or type(value) is not list or not all(type(item) is dict for item in value):
        return value
    return [list(map(item.get, fields, repeat(...))) for item in value]


def _fields_read(trees: Sequence[syntax.Node]) -> dict[Route, Sequence[str]]:
    """Return the fields taken from the elements of each list that is only counted or looped over."""
    uses = Counter(route for tree in trees for route in _routes(tree))
    fields: dict[Route, set[str]] = {}
    for node in (node for tree in trees for node in syntax.walk(tree)):
        match node:
            case syntax.Call(function="size", args=(syntax.Comprehension(macro="filter") as loop,)):
                pass
            case syntax.Comprehension() as loop if loop.macro != "filter":
                pass
            case syntax.Call(function="size", args=(counted,)) if route := _route(counted):
                uses[route] -= 1
                continue
            case _:
                continue
        inner = [each for part in loop.body for each in syntax.walk(part)]
        taken = [
            each.field
            for each in inner
            if isinstance(each, syntax.Select | syntax.Has) and _is_name(each.operand, loop.variable)
        ]
        if (route := _route(loop.source)) and len(taken) == sum(_is_name(e, loop.variable) for e in inner):
            uses[route] -= 1
            fields.setdefault(route, set()).update(taken)
    return {route: sorted(names) for route, names in fields.items() if not uses[route]}


def _is_name(node: syntax.Node, name: str) -> bool:
    return isinstance(node, syntax.Name) and node.name == name


def _route(node: syntax.Node) -> Route | None:
    """Return the route of an expression that is nothing but a path from `node` or `usual`."""
    names: Route = ()
    while isinstance(node, syntax.Select | syntax.Has):
        own = (node.field, _NO_FIELD) if isinstance(node, syntax.Has) else (node.field,)
        names, node = own + names, node.operand
    return (node.name, *names) if isinstance(node, syntax.Name) and node.name in NODE_ROOTS else None


def _routes(node: syntax.Node) -> Iterator[Route]:
    """The field names that lead from a root to each value that the expression takes from it.

    A loop variable called `node` counts too, which at worst adds a route.
    """
    if route := _route(node):
        yield route
        return
    for child in syntax.children(node):
        yield from _routes(child)
