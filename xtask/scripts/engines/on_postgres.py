"""Starts a PostgreSQL of its own on loopback, runs the jobs on it, and stops it."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scoring_jobs import Job, Result, from_csv, serve

TYPES = {"numeric": "float8", "date": "date", "timestamp": "timestamp", "text": "text"}
PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin"))
# The server refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def server() -> Iterator[dict[str, str]]:
    """A running server, as the environment that connects to it."""
    with tempfile.TemporaryDirectory() as home:

        def administer(program: str, *arguments: str) -> None:
            command = [str(PROGRAMS / program), "-D", "data", *arguments]
            subprocess.run(
                command, cwd=home, user=OWNER, stdout=subprocess.DEVNULL, check=True
            )

        port, password = free_port(), secrets.token_hex()
        Path(home, "password").write_text(password)
        if OWNER:
            shutil.chown(home, OWNER)
        administer(
            "initdb",
            "-Uchecker",
            "-Ascram-sha-256",
            "--pwfile=password",
            "-EUTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        )
        administer(
            "pg_ctl", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F", "start"
        )
        try:
            yield {
                "PGHOST": "127.0.0.1",
                "PGPORT": str(port),
                "PGUSER": "checker",
                "PGPASSWORD": password,
                "PGDATABASE": "postgres",
                "PGCLIENTENCODING": "UTF8",
            }
        finally:
            administer("pg_ctl", "-m", "immediate", "stop")


def psql(connection: dict[str, str], script: str) -> str:
    command = [str(PROGRAMS / "psql"), "-X", "-q", "--csv", "-v", "ON_ERROR_STOP=1"]
    done = subprocess.run(
        command,
        input=script,
        env=connection,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout


def constant(cell: str | None) -> str:
    return "NULL" if cell is None else "'" + cell.replace("'", "''") + "'"


def run(connection: dict[str, str], job: Job) -> Result:
    rows = ", ".join(f"({', '.join(map(constant, row))})" for row in job.rows)
    statements = [
        f"CREATE TEMPORARY TABLE data ({job.definition(TYPES)})",
        f"INSERT INTO data VALUES {rows}",
        "ANALYZE data",
        job.query,
    ]
    return from_csv(psql(connection, ";\n".join(statements) + ";\n"))


with server() as started:
    serve(
        psql(started, "SHOW server_version;").split()[1], lambda job: run(started, job)
    )
