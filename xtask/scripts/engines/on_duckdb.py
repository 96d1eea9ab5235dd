"""Runs the jobs on DuckDB."""

import duckdb
from scoring_jobs import Job, Result, serve


def run(job: Job) -> Result:
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        database.from_arrow(job.arrow()).create("data")
        result = database.execute(job.query)
        names = [column[0] for column in result.description]
        return names, [list(row) for row in result.fetchall()]


serve(duckdb.__version__, run)
