"""Runs the jobs on the system's `sqlite3`, which is older than the one that the tests bundle."""

import math
import subprocess

from scoring_jobs import Job, Result, from_csv, serve

TYPES = {"numeric": "REAL", "date": "TEXT", "timestamp": "TEXT", "text": "TEXT"}


def constant(cell: str | None, kind: str) -> str:
    """The cell, spelled so that no parser can round or alter it."""
    if cell is None or (kind == "numeric" and math.isnan(float(cell))):
        return "NULL"
    if kind != "numeric":
        return f"CAST(x'{cell.encode().hex()}' AS TEXT)"
    fraction, exponent = math.frexp(float(cell))
    return f"ieee754({int(fraction * 2**53)}, {exponent - 53})" if fraction else "0"


def sqlite(script: str) -> str:
    command = ["sqlite3", "-bail", "-csv", "-header", ":memory:"]
    done = subprocess.run(
        command, input=script, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout


def run(job: Job) -> Result:
    rows = (", ".join(map(constant, row, job.kinds)) for row in job.rows)
    statements = [
        f"CREATE TABLE data ({job.definition(TYPES)})",
        *(f"INSERT INTO data VALUES ({row})" for row in rows),
        job.query,
    ]
    return from_csv(sqlite(";\n".join(statements) + ";\n"))


serve(sqlite("SELECT sqlite_version() AS version;").split()[1], run)
