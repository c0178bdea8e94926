"""Reading and writing files, with errors that name the cause."""

import errno
import glob
import json
import os
import re
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, Literal

from clusteraudit.evidence.errors import InputError

MIB = 1 << 20
StrPath = str | PathLike[str]
Readers = Literal["owner", "usual", "unchanged"]
PRIVATE_FILE = 0o600
PRIVATE_DIRECTORY = 0o700

_WRITE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS)
_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/(\d+)")
_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False, ensure_ascii=False)


def open_file(path: StrPath) -> BinaryIO:
    """The file, open for reading."""
    try:
        if os.path.isdir(path):
            raise InputError("is a directory, not a file", path)
        return open(path, "rb")
    except FileNotFoundError:
        raise InputError("no such file", path) from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {_cause(error)}", path) from None


def read_file(path: StrPath, limit: int = 256 * MIB) -> bytes:
    """The bytes of a file or pipe that holds at most `limit` of them."""
    chunks, size = [], 0
    with open_file(path) as file:
        try:
            while size <= limit and (chunk := file.read(MIB)):
                chunks.append(chunk)
                size += len(chunk)
        except OSError as error:
            raise InputError(f"cannot be read: {_cause(error)}", path) from None
    if size > limit:
        raise InputError(f"is larger than the limit of {format_size(limit)}", path)
    return b"".join(chunks)


def format_size(size: int) -> str:
    return f"{size // MIB:,} MiB" if size >= MIB else f"{size:,} bytes"


def is_stream(path: StrPath) -> bool:
    """Whether it is a pipe, a terminal or a name like /dev/stdout, which is written to and never replaced."""
    return _descriptor(path) is not None or Path(path).is_fifo() or Path(path).is_char_device()


def holds_data(path: StrPath) -> bool:
    """Whether replacing it would destroy anything. It would not for an empty file, as `mktemp` makes."""
    return not is_stream(path) and os.path.isfile(path) and os.path.getsize(path) > 0


def is_same_file(first: StrPath, second: StrPath) -> bool:
    """Under any spelling, and even if it does not exist yet."""
    if os.path.exists(first) and os.path.exists(second):
        return os.path.samefile(first, second)
    return os.path.realpath(first) == os.path.realpath(second)


def _descriptor(path: StrPath) -> int | None:
    name = os.path.abspath(path)
    return int(found[1]) if (found := _DESCRIPTOR.fullmatch(name)) else _STANDARD_STREAMS.get(name)


def private_opener(path: str, flags: int) -> int:
    """For `open`, so that no other user can read the file at any moment."""
    return os.open(path, flags, PRIVATE_FILE)


@contextmanager
def atomic_write(path: StrPath, readers: Readers = "owner") -> Iterator[BinaryIO]:
    """A file that replaces `path` only once it is whole and on disk. Missing directories are made.

    Its readers are its owner alone, those whom the umask allows, or those of the file that it replaces.
    """
    target = Path(os.path.realpath(path))
    if is_stream(path):
        # An inherited descriptor is shared, since opening it afresh would undo the shell's `>>`.
        descriptor = _descriptor(path)
        with writing(path), open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
            yield stream
        return
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(
            f"is {'a directory' if os.path.isdir(path) else 'a device or socket'}, not a file", path
        )
    temporary = target.with_name(f".{target.name[:50]}.{secrets.token_hex(6)}.tmp")
    try:
        with writing(path):
            if not target.parent.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
            temporary.touch(0o666 if readers == "usual" else PRIVATE_FILE, exist_ok=False)
        try:
            with temporary.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            if error.errno not in _WRITE_FAILURES:
                raise  # The caller's own, from some other file or socket.
            raise InputError(f"cannot be written: {_cause(error)}", path) from None
        with writing(path):
            if readers == "unchanged":
                _copy_access(target.stat(), temporary)
            os.replace(temporary, target)
        sync_directory(target.parent)
    finally:
        with suppress(OSError):
            temporary.unlink()


def _copy_access(old: os.stat_result, file: Path) -> None:
    mode, new = stat.S_IMODE(old.st_mode), file.stat()
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        try:
            os.chown(file, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
        except OSError:
            mode &= ~stat.S_IRWXG  # These rights were given to another group.
    file.chmod(mode)


def sync_directory(path: StrPath) -> None:
    """Makes the renames in it survive a power cut, on the systems that can."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def discard_unfinished(path: StrPath) -> None:
    """Removes what `atomic_write` left beside `path` when it was killed."""
    target = Path(os.path.realpath(path))
    for leftover in target.parent.glob(f".{glob.escape(target.name[:50])}.{'?' * 12}.tmp"):
        with suppress(OSError):
            leftover.unlink()


@contextmanager
def writing(path: StrPath) -> Iterator[None]:
    """Reports a failure of the operating system as one to write `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot be written: {_cause(error)}", path) from None


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def canonical_json(value: Any) -> bytes:
    """The same bytes for equal values: sorted keys, no spaces, UTF-8. NaN and infinity raise ValueError."""
    text = _CANONICAL.encode(value)
    try:
        return text.encode()
    except UnicodeEncodeError:
        # A name that was not UTF-8 has lone surrogates. Strict readers refuse even their JSON escapes.
        return re.sub("[\ud800-\udfff]", lambda found: f"\\\\u{ord(found[0]):04x}", text).encode()
