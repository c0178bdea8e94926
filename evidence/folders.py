"""Keeps what someone else supplied from reaching files outside its own folder."""

import os
from pathlib import Path


def lies_within(path: Path, folder: Path) -> bool:
    """Whether the path leads to the folder or below it, once `..` and links are followed."""
    try:
        return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
    except ValueError:  # The name holds a null byte.
        return False


def may_be_cited(path: Path, folder: Path) -> bool:
    """Whether a supplied file in the folder may name this path. Hidden files, such as `.env`, are ours."""
    steps = Path(os.path.relpath(path, folder)).parts if lies_within(path, folder) else (".",)
    return not any(step.startswith(".") and step != ".." for step in steps)
