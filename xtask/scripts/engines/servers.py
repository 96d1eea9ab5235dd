"""Engines of our own, on loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# Every connection is in this zone, since UTC would hide a query that depends on it.
ZONE = "America/New_York"
# PostgreSQL refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None


def postgres_program(name: str) -> str:
    return str(max(Path("/usr/lib/postgresql").glob("*/bin")) / name)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def postgres() -> Iterator[dict[str, str]]:
    """A running server, as the environment that connects to it."""
    with tempfile.TemporaryDirectory() as home:

        def administer(program: str, *arguments: str) -> None:
            command = [postgres_program(program), "-D", "data", *arguments]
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
                "PGTZ": ZONE,
                "PGCLIENTENCODING": "UTF8",
            }
        finally:
            administer("pg_ctl", "-m", "immediate", "stop")


def spark(megabytes: int = 1024) -> Any:
    """A session with two executors, each of one core and so much memory."""
    import pyspark
    from pyspark.sql import SparkSession

    os.environ |= {
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_HOME": str(Path(pyspark.__file__).parent),
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
    }
    return (
        SparkSession.builder.master(f"local-cluster[2,1,{megabytes}]")
        .config("spark.executor.memory", f"{megabytes}m")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.memory", "2g")
        .config("spark.ui.enabled", "false")
        # It would keep a thousand queries' plans, which can fill the driver's memory.
        .config("spark.sql.ui.retainedExecutions", "1")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.log.level", "OFF")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.sql.session.timeZone", ZONE)
        .config("spark.sql.timeType.enabled", "true")
        .getOrCreate()
    )
