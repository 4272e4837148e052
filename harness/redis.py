"""A throwaway Redis on 127.0.0.1, as Celery's broker."""

import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from harness.postgres import free_port


def find_redis() -> str:
    if path := shutil.which("redis-server"):
        return path
    raise SystemExit("No Redis found. Install one on PATH: `apt-get install redis-server` or `brew install redis`.")


@contextmanager
def throwaway_redis() -> Iterator[str]:
    """Yields its URL. Celery waits for a broker that is still starting."""
    port, password = free_port(), secrets.token_hex(16)
    command = [find_redis(), "--bind", "127.0.0.1", "--port", str(port), "--requirepass", password, "--save", ""]
    with tempfile.TemporaryDirectory() as home, subprocess.Popen(command, cwd=home, stdout=subprocess.DEVNULL) as it:
        try:
            yield f"redis://:{password}@127.0.0.1:{port}/0"
        finally:
            it.kill()
