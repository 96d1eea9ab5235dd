"""Runs the jobs on Spark with two separate executors, and has it count the rows of `raw.csv`.

The last job's rows are repeated until there are as many as the second argument says.
"""

import os
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq
import pyspark
from pyspark.sql import SparkSession
from scoring_jobs import FOLDER, Job, Result, read_jobs, serve

MANY_ROWS = int(sys.argv[2])
REPEATED = read_jobs()[-1].name

os.environ |= {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "SPARK_HOME": str(Path(pyspark.__file__).parent),
    "SPARK_SCALA_VERSION": "2.13",
    "PYSPARK_PYTHON": sys.executable,
}


def score_once(spark: SparkSession, job: Job, table: Path) -> Result:
    spark.read.parquet(str(table)).createOrReplaceTempView("data")
    result = spark.sql(job.query)
    return result.columns, [list(row) for row in result.collect()]


def score_repeated(spark: SparkSession, job: Job, table: Path) -> Result:
    """Scores from Parquet to Parquet. Any copy that scores unlike its row makes one row too many."""
    many, scored = str(FOLDER / "many"), str(FOLDER / "scored")
    copies = MANY_ROWS // len(job.rows)
    rows = spark.read.parquet(str(table)).hint("broadcast")
    spark.range(copies, numPartitions=8).crossJoin(rows).drop("id").write.parquet(many)
    spark.read.parquet(many).createOrReplaceTempView("data")
    start = time.monotonic()
    spark.sql(job.query).write.parquet(scored)
    seconds = time.monotonic() - start
    print(f"  scored {copies * len(job.rows):,} rows of Parquet in {seconds:.0f} s")
    result = spark.read.parquet(scored)
    distinct = result.groupBy(*result.columns).count().collect()
    if any(row[-1] != copies for row in distinct):
        raise RuntimeError("copies of one row were lost, or scored differently")
    return result.columns, [list(row[:-1]) for row in distinct]


def run(spark: SparkSession, job: Job) -> Result:
    table = FOLDER / f"{time.monotonic_ns()}.parquet"
    pq.write_table(job.arrow(), table)
    return (score_repeated if job.name == REPEATED else score_once)(spark, job, table)


def count_rows(spark: SparkSession) -> None:
    raw = spark.read.csv(str(FOLDER / "raw.csv"), header=True, inferSchema=True)
    raw.createOrReplaceTempView("raw")
    counted = spark.sql("SELECT *, COUNT(*) AS n FROM raw GROUP BY ALL").repartition(3)
    counted.write.csv(str(FOLDER / "counted-csv"), header=True)
    counted.write.parquet(str(FOLDER / "counted-parquet"))


with (
    SparkSession.builder.master("local-cluster[2,1,1024]")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.memory", "2g")
    .config("spark.ui.enabled", "false")
    .config("spark.ui.showConsoleProgress", "false")
    .config("spark.log.level", "OFF")
    .config("spark.sql.shuffle.partitions", "2")
    .getOrCreate()
) as session:
    count_rows(session)
    serve(session.version, lambda job: run(session, job))
