from pathlib import Path

import click


@click.command("init")
@click.argument("directory", default=".", type=click.Path(file_okay=False, path_type=Path))
def command(directory: Path) -> None:
    """Write a commented audit.yaml, terms.yaml and drills.yaml to start from. Never replaces a file."""
    from importlib.resources import files
    from shlex import quote

    from clusteraudit.cli.terminal import note
    from clusteraudit.collectors.drills.template import template as drills_template
    from clusteraudit.collectors.terms.template import template as terms_template
    from clusteraudit.evidence.errors import InputError
    from clusteraudit.evidence.files import atomic_write

    audit = directory / "audit.yaml"
    contents = {
        audit: (files("clusteraudit.cli") / "templates/audit.yaml").read_bytes(),
        directory / "terms.yaml": terms_template().encode(),
        directory / "drills.yaml": drills_template().encode(),
    }
    if all(path.exists() for path in contents):
        raise InputError("already exists", audit, hint="Move it, or name another directory.")
    for path, content in contents.items():
        if path.exists():
            note(f"Kept {path}, which already exists.")
            continue
        with atomic_write(path, readers="usual") as file:
            file.write(content)
        note(f"Wrote {path}.")
    note(f"Uncomment the sources that you have in {audit}, then: clusteraudit run {quote(str(audit))} -o out")
