"""`bollhav init`."""

import shlex
from argparse import Namespace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from string import Template

from bollhav.cli.output import show
from bollhav.errors import DefinitionError

_STARTER = Path(__file__).parent / "starter"
_NEXT = """\
  export TARGET_DSN=postgresql://USER@HOST/DATABASE
  bollhav run --tags '[all]'    # loads a week into the schema shop
  bollhav status
  pytest

Under Airflow, use dags/ as the DAG folder, and add a Postgres connection named warehouse."""


def init(args: Namespace) -> None:
    root = Path(args.directory)
    files = {root / it.relative_to(_STARTER).with_suffix(""): it for it in sorted(_STARTER.rglob("*.template"))}
    if taken := [str(path) for path in files if path.exists()]:
        raise DefinitionError(f"nothing was written: {', '.join(taken)} would be overwritten; name a new directory")
    first_day = datetime.now(UTC).date() - timedelta(days=7)
    for path, template in files.items():
        text = Template(template.read_text()).substitute(first_day=first_day, second_day=first_day + timedelta(days=1))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        show(f"wrote {path}")
    show("\nNext:")
    if root != Path():
        show(f"  cd {shlex.quote(str(root))}")
    show(_NEXT)
