"""The declared calls of a cloud. The plan, the least-privilege grant and the guard all come from them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from clusteraudit.evidence.exhibit import Reason

Json = dict[str, Any]

_SLOT = re.compile(r"\{\w+\}")
_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Call:
    name: str
    permission: str | None  # None if it needs none
    purpose: str
    # Where the list lies in a reply, as keys joined by dots. `*` stands for every value of a map, and
    # `.` alone for a reply that is itself the list. Empty for a reply that is one object.
    items: str = ""
    omits_empty: bool = False  # the API leaves out the key of an empty list
    omitted: tuple[str, ...] = ()  # the other fields that it leaves out, from the cloud's `omitted.py`
    needs: tuple[str, ...] = ()  # an item without one of these is left out, which makes the list partial
    of_text: bool = False  # the list holds strings, each of which is read as {"text": ...}
    drop: tuple[str, ...] = ()  # keys whose values are masked, at any depth, before the reply is stored
    absent: tuple[str, ...] = ()  # error codes that mean "not configured", which is an empty answer
    sample: bool = False  # only the first page is read, and any further one makes the list partial
    route: str = ""  # for REST APIs: "GET https://compute.example/v1/projects/{project}/instances"

    @cached_property
    def omitted_paths(self) -> tuple[str, ...]:
        """From the top of a page, where `omitted` starts at each item."""
        steps = [step for step in self.items.split(".") if step]
        return tuple(".".join([*steps, path]) for path in self.omitted)


class CallError(Exception):
    """One request gave no usable answer."""

    def __init__(
        self,
        reason: Reason,
        message: str,
        *,
        status: int | None = None,
        code: str = "",
        transient: bool = False,
        retry_after_s: float = 0,
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.status = status
        self.code = code
        self.transient = transient
        self.retry_after_s = retry_after_s


class Refused(CallError):
    """The guard stopped a request before it was sent."""

    def __init__(self, request: str) -> None:
        super().__init__(Reason.FAILED, f"not sent, as it is not a declared read: {request}")


def http_error(
    status: int, message: str, code: str = "", *, throttled: bool = False, retry_after: str | None = None
) -> CallError:
    """The error for a reply that is not a success. Some clouds say `throttled` with a 400 or 403."""
    transient = throttled or status in (429, 500, 502, 503, 504)
    reason = Reason.DENIED if status in (401, 403) and not transient else Reason.FAILED
    delay = float(retry_after) if retry_after and retry_after.isdecimal() else 0
    text = " ".join(filter(None, [f"HTTP {status}", code])) + (f": {message}" if message else "")
    return CallError(reason, text, status=status, code=code, transient=transient, retry_after_s=delay)


def permissions(calls: Iterable[Call]) -> list[str]:
    return sorted({call.permission for call in calls if call.permission})


def origin(url: str) -> tuple[str, str | None, int | None]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS.get(parts.scheme)


class RestGuard:
    """Lets through only requests that match a declared route, on that route's own host."""

    def __init__(self, calls: Iterable[Call], endpoint_url: str | None = None, **host_values: str) -> None:
        """`endpoint_url` replaces every host; `host_values` fill slots in hosts, such as `{region}`."""
        self._routes: dict[Call, tuple[str, str, str]] = {}
        for call in calls:
            method, url = call.route.split(" ", 1)
            if method not in ("GET", "POST"):
                raise ValueError(f"{call.name} is not a read")
            parts = urlsplit(url)
            base = endpoint_url or f"{parts.scheme}://{parts.netloc}".format(**host_values)
            self._routes[call] = method, base.rstrip("/"), parts.path

    def method(self, call: Call) -> str:
        return self._routes[call][0]

    def base(self, call: Call) -> str:
        return self._routes[call][1]

    def url(self, call: Call, **values: Any) -> str:
        """The call's address. Each value fills one segment of the path; values without a slot are ignored."""
        _, base, path = self._routes[call]
        return base + path.format(**{name: quote(str(value), safe="") for name, value in values.items()})

    def check(self, method: str, url: str) -> Call:
        """The declared call that this request is. Raises Refused for any other, a next-page link included."""
        try:
            parts, place = urlsplit(url), origin(url)
        except ValueError:
            raise Refused(f"{method} to a malformed address") from None
        path = unquote(parts.path)
        if "@" not in parts.netloc and "\\" not in url and ".." not in path.split("/"):
            for call, (allowed, base, template) in self._routes.items():
                pattern = "[^/]+".join(map(re.escape, _SLOT.split(urlsplit(base).path + template)))
                if (method, place) == (allowed, origin(base)) and re.fullmatch(pattern, path, re.IGNORECASE):
                    return call
        raise Refused(f"{method} {parts.scheme}://{parts.hostname}{parts.path}")
