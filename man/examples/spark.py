#!/usr/bin/env python3
"""Crawls to the end on Apache Spark, a round at a time.

    swim-seed https://example.org/
    spark-submit --master spark://HOST:7077 spark.py ['swim-fetch | swim-extract']

The database (SWIM_DB, SWIM_RUN) stays with the driver, so use client mode. The executors need
bash, and the command's programs on the same PATH as here. See swim-fleet(1).
"""
# mypy: disable-error-code="import"
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict

from pyspark import SparkConf, SparkContext, TaskContext

NEXT = ["swim-next", "-n", "10000"]
MARK = ["swim-mark", "--fail-empty"]
BAD_ROUNDS = 3
# What swim-fetch takes from the environment: credentials, headers and proxies.
FETCH_VARIABLES = re.compile(r"SWIM_(HEADER|USER|LOGIN|COOKIE|PROXY\w*)|(?i:(https?|all)_proxy)")


def deal(records: list[str], count: int) -> list[list[str]]:
    """Splits jobs and host records into even shares, each host name whole in one."""
    hosts = defaultdict(list)
    for record in records:
        authority = record.split("\t")[2].split("/")[2].rpartition("@")[2]
        hosts[re.sub(r":\d+$", "", authority)].append(record)
    shares: list[list[str]] = [[] for _ in range(min(count, len(hosts)))]
    for lines in sorted(hosts.values(), key=len, reverse=True):
        min(shares, key=len).extend(lines)
    return shares


def first_attempt_only(share: list[str]) -> list[str]:
    """Spark would retry a lost task at once, not knowing when its hosts were last asked.
    Left undone, the jobs stay pending, and swim-next rests their hosts first."""
    return [] if TaskContext.get().attemptNumber() else share


def run_round(spark: SparkContext, command: str, records: list[str]) -> list[str]:
    """A task's output counts only if every stage succeeds, so no torn line comes home."""
    shares = deal(records, spark.defaultParallelism)
    rdd = spark.parallelize(shares, len(shares)).flatMap(first_attempt_only)
    shell = shlex.join(["bash", "-o", "pipefail", "-c", command])
    return list(rdd.pipe(shell, env={"PATH": os.environ["PATH"]}, checkCode=True).collect())


def crawl(spark: SparkContext, command: str) -> int:
    bad_rounds = 0
    while bad_rounds < BAD_ROUNDS:
        # They start together, since swim-next holds its leases while its swim-mark lives.
        with (subprocess.Popen(NEXT, stdout=subprocess.PIPE) as source,
              subprocess.Popen(MARK, stdin=subprocess.PIPE) as sink):
            assert source.stdout
            records = [line.decode() for line in source.stdout]
            results = run_round(spark, command, records) if records else []
            sink.communicate("".join(line + "\n" for line in results).encode())
        if not records:
            return source.returncode
        bad_rounds = bad_rounds + 1 if sink.returncode else 0
    print(f"spark.py: {BAD_ROUNDS} rounds in a row failed; see Spark's logs", file=sys.stderr)
    return 1


def refuse_unshared_variables(spark: SparkContext) -> None:
    """Executors would fetch without them: logged out, or past the proxy. They are not passed on
    unasked, since Spark sends and shows its settings in the clear."""
    for name, value in os.environ.items():
        setting = f"spark.executorEnv.{name}"
        if value and FETCH_VARIABLES.fullmatch(name) and not spark.getConf().contains(setting):
            print(f"spark.py: {name} is set here, but the executors would not get it; "
                  f"unset it, or give it to them with --conf {setting}=...", file=sys.stderr)
            sys.exit(2)


if __name__ == "__main__":
    if len(sys.argv) > 2:
        print("spark.py: the command must be one argument, so quote it", file=sys.stderr)
        sys.exit(2)
    # A speculative copy of a task would ask its hosts at the same time as the original.
    settings = SparkConf().setAppName("swim").set("spark.speculation", "false")
    with SparkContext(conf=settings) as context:
        refuse_unshared_variables(context)
        exit_status = crawl(context, sys.argv[1] if sys.argv[1:] else "swim-fetch | swim-extract")
    sys.exit(exit_status)
