"""Asks a monitoring server for JSON, within limits of time and size. No redirect is followed."""

import base64
import http.client
import json
import os
import re
import ssl
import time
import urllib.request
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit

from clusteraudit.collectors.fields import Missing, strict
from clusteraudit.collectors.prometheus.omitted import omitted_at
from clusteraudit.collectors.prometheus.settings import Server
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Reason, Record, now
from clusteraudit.evidence.files import MIB, canonical_json, format_size

MAX_BYTES = 64 * MIB
_REQUESTS_OF_PATIENCE = 10  # a server gets this many times `timeout_s` in all


class _NoAnswer(Exception):
    def __init__(self, reason: Reason, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.reason, self.status = reason, status


class Client:
    def __init__(self, server: Server, timeout_s: float) -> None:
        self._url, self._timeout_s = server.url, timeout_s
        self._patience_s = _REQUESTS_OF_PATIENCE * timeout_s
        self._headers = {**server.headers, "Accept": "application/json", **_credential(server)}
        try:
            context = ssl.create_default_context(cafile=server.ca_file)
        except OSError as error:
            raise InputError("this is not a file of PEM certificates", server.ca_file) from error
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.ProxyHandler({} if server.is_loopback else None))
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler(context=context))

    def fetch(
        self, name: str, path: str, keep: Callable[[Any], Any], parameters: Mapping[str, str] | None = None
    ) -> Record:
        """Only what `keep` makes of the reply is stored, which leaves out secrets and others' names."""
        parameters = parameters or {}
        method = "POST" if "query" in parameters else "GET"  # queries are too long for some proxies' URLs
        request = " ".join(
            [method, self._url + path, *(f"{key}={value}" for key, value in parameters.items())]
        )
        host, asked, started = urlsplit(self._url).hostname, now(), time.monotonic()
        try:
            reply = self._exchange(method, self._url + path, urlencode(parameters))
            try:
                kept = keep(strict(json.loads(reply), "the reply", omitted_at(name.split()[0])))
                return Record(name, request, canonical_json(kept), host, asked, 200)
            except Missing as error:
                raise _NoAnswer(Reason.UNPARSABLE, str(error), 200) from None
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError, InputError):
                raise _NoAnswer(
                    Reason.UNPARSABLE, "the reply is not this API's, or is incomplete", 200
                ) from None
        except _NoAnswer as error:
            return Record(name, request, b"", host, asked, error.status, error.reason, str(error))
        finally:
            self._patience_s -= time.monotonic() - started

    def _exchange(self, method: str, url: str, form: str) -> bytes:
        if self._patience_s <= 0:
            raise _NoAnswer(Reason.TIMED_OUT, "not asked, as earlier requests used up the time")
        if method == "POST":
            request = urllib.request.Request(url, form.encode(), self._headers)
        else:
            request = urllib.request.Request(f"{url}?{form}" if form else url, headers=self._headers)
        deadline = time.monotonic() + self._timeout_s
        try:
            with self._opener.open(request, timeout=self._timeout_s) as reply:
                _require_success(reply.status)
                return _read(reply, deadline)
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                raise _NoAnswer(Reason.TIMED_OUT, f"no whole reply in {self._timeout_s:g} s") from None
            if isinstance(cause, ssl.SSLCertVerificationError):
                message = f"the certificate is not trusted ({cause.verify_message}); see `ca_file`"
                raise _NoAnswer(Reason.UNREACHABLE, message) from None
            raise _NoAnswer(
                Reason.UNREACHABLE, getattr(cause, "strerror", None) or type(cause).__name__
            ) from None


def _require_success(status: int) -> None:
    if status in (401, 403):
        raise _NoAnswer(Reason.DENIED, f"HTTP {status}: the credential is missing or refused", status)
    if 300 <= status < 400:
        raise _NoAnswer(
            Reason.FAILED, f"HTTP {status}: redirects are not followed; give the final address", status
        )
    if status != 200:
        raise _NoAnswer(Reason.FAILED, f"HTTP {status}", status)


def _read(reply: http.client.HTTPResponse, deadline: float) -> bytes:
    body = bytearray()
    while chunk := reply.read1(MIB):
        body += chunk
        if len(body) > MAX_BYTES:
            raise _NoAnswer(Reason.CUT_OFF, f"the reply is larger than {format_size(MAX_BYTES)}")
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)


def _credential(server: Server) -> dict[str, str]:
    if not (variable := server.token_env or server.password_env):
        return {}
    if not (secret := os.environ.get(variable, "").strip()):
        setting = "token_env" if server.token_env else "password_env"
        raise InputError(f"the environment variable that `{setting}` names for {server.url} is not set")
    if server.username:
        return {"Authorization": "Basic " + base64.b64encode(f"{server.username}:{secret}".encode()).decode()}
    if not re.fullmatch(r"[!-~]+", secret):
        raise InputError(f"{variable} must hold the token alone, with no spaces or line breaks")
    return {"Authorization": f"Bearer {secret}"}
