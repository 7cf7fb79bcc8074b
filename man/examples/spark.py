#!/usr/bin/env python3
"""Crawls to the end on Apache Spark, a round at a time.

    swim-seed https://example.org/
    spark-submit --master spark://HOST:7077 spark.py ['swim-fetch | swim-extract']

The database (SWIM_DB, SWIM_RUN) stays with the driver, so use client mode. The executors need
bash, and the command's programs on the same PATH as here. See swim-fleet(1).

Spark holds a task's input and result in memory, and keeps none of it if the task dies. So Spark
only starts the command. Each task connects to the driver, and the records stream both ways.
"""
# mypy: disable-error-code="import"
import argparse
import os
import re
import secrets
import socket
import socketserver
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BufferedReader
from typing import IO, Any

from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext

BAD_ROUNDS = 3
GREETING_SECONDS = 10
POLL_SECONDS = 0.05
# What swim-fetch takes from the environment: credentials, headers and proxies.
FETCH_VARIABLES = re.compile(r"SWIM_(HEADER|USER|LOGIN|COOKIE|PROXY\w*)|(?i:(https?|all)_proxy)")
# Runs the command $1 on pipes. The end of descriptor $2 shows that the task is over or dead.
ON_EXECUTOR = '{ cat <&"$2"; kill 0; } &>/dev/null & cat | bash -o pipefail -c "$1" | cat'


def say(message: str) -> None:
    print(f"spark.py: {message}", file=sys.stderr)


def run_task(driver: tuple[str, int], password: bytes, command: str, path: str, _: int) -> int:
    """Runs on an executor, and returns the command's exit status."""
    lifeline, held_end = os.pipe()
    with open(lifeline), open(held_end, "w"), socket.create_connection(driver) as connection:
        connection.sendall(password)
        return subprocess.call(
            ["bash", "-o", "pipefail", "-c", ON_EXECUTOR, "-", command, str(lifeline)],
            stdin=connection.fileno(), stdout=connection.fileno(), pass_fds=[lifeline],
            env={**os.environ, "PATH": path}, start_new_session=True)


def deal(records: list[bytes], count: int) -> list[list[bytes]]:
    """Splits jobs and host records into even shares, each host name whole in one."""
    hosts = defaultdict(list)
    for record in records:
        authority = record.split(b"\t")[2].split(b"/")[2].rpartition(b"@")[2]
        hosts[re.sub(rb":\d+$", b"", authority)].append(record)
    shares: list[list[bytes]] = [[] for _ in range(min(count, len(hosts)))]
    for lines in sorted(hosts.values(), key=len, reverse=True):
        min(shares, key=len).extend(lines)
    return shares


def whole_groups(lines: IO[bytes]) -> Iterator[bytes]:
    """Joins each page with its links and items. Drops a torn line, and a group with no page."""
    found = defaultdict(list)
    for line in lines:
        kind, job = (line.split(b"\t", 2) + [b""])[:2]
        if not line.endswith((b"\t.\n", b"\t.\r\n") if kind in (b"page", b"host") else b"\n"):
            continue
        if kind in (b"link", b"item"):
            found[job].append(line)
        else:
            yield b"".join(found.pop(job, [])) + line if kind == b"page" else line


class Round(socketserver.ThreadingTCPServer):
    """Hands what swim-next prints to the tasks that connect, and their records to swim-mark."""
    allow_reuse_address = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self, address: tuple[str, int], tasks: int, source: IO[bytes], sink: IO[bytes]):
        self.address_family = socket.getaddrinfo(*address)[0][0]
        super().__init__(address, socketserver.BaseRequestHandler)
        self.password = secrets.token_bytes()
        self.source, self.sink = source, sink
        self.reading, self.writing = threading.Lock(), threading.Lock()
        self.connections: list[socket.socket] = []
        self.pieces = self.read_round(tasks)
        self.has_pages = self.command_failed = False

    def read_round(self, tasks: int) -> Iterator[list[bytes]]:
        """Yields each stored page as it comes, since any task may have it. Then the shares."""
        jobs = []
        for line in self.source:
            if not line.startswith(b"page\t"):
                jobs.append(line)
            elif line.endswith(b"\n"):
                yield [line]
        yield from deal([line for line in jobs if line.endswith(b"\n")], tasks)

    def feed(self, task: socket.socket) -> None:
        """No share goes out twice. If its task dies, swim-next rests its hosts first."""
        with suppress(OSError):
            while True:
                with self.reading:
                    piece = next(self.pieces, [b""])
                task.sendall(b"".join(piece))
                if not piece[0].startswith(b"page\t"):
                    break
            task.shutdown(socket.SHUT_WR)

    def finish_request(self, request: Any, client_address: Any) -> None:
        """Serves one task, in a thread of its own."""
        with suppress(OSError), request.makefile("rb") as lines:
            request.settimeout(GREETING_SECONDS)
            if not secrets.compare_digest(lines.read(len(self.password)), self.password):
                return
            request.settimeout(None)
            self.connections.append(request)
            threading.Thread(target=self.feed, args=[request], daemon=True).start()
            for group in whole_groups(lines):
                with self.writing:
                    self.has_pages |= group.startswith(b"page\t") or b"\npage\t" in group
                    self.sink.write(group)
                    self.sink.flush()

    def is_connected(self) -> bool:
        return any(connection.fileno() >= 0 for connection in self.connections)

    def hang_up(self) -> None:
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


@contextmanager
def as_filter(source: IO[bytes], sink: IO[bytes]) -> Iterator[None]:
    """swim-next finds its swim-mark by following stdin and stdout, and holds its leases for it."""
    stdin, stdout = os.dup(0), os.dup(1)
    os.dup2(sink.fileno(), 1)
    os.dup2(source.fileno(), 0)
    try:
        yield
    finally:
        for saved, number in (stdin, 0), (stdout, 1):
            os.dup2(saved, number)
            os.close(saved)


def run_tasks(spark: SparkContext, command: str, round_: Round) -> None:
    driver = (spark.getConf().get("spark.driver.host"), round_.server_address[1])
    task = partial(run_task, driver, round_.password, command, os.environ["PATH"])
    count = spark.defaultParallelism
    try:
        statuses: list[int] = spark.parallelize(range(count), count).map(task).collect()
        for status in sorted(set(statuses) - {0}):
            round_.command_failed = True
            say(f"the command ended with status {status} on an executor; see its log")
    except Py4JJavaError as error:
        say(str(error.java_exception.getMessage()).strip())


def run_round(spark: SparkContext, options: argparse.Namespace,
              source: "subprocess.Popen[bytes]", sink: IO[bytes]) -> bool:
    """Returns False if the command failed and at most handed its jobs back."""
    assert source.stdout
    settings = spark.getConf()
    host = settings.get("spark.driver.bindAddress", settings.get("spark.driver.host"))
    address = (host.strip("[]"), options.port)
    with Round(address, spark.defaultParallelism, source.stdout, sink) as round_:
        threading.Thread(target=round_.serve_forever, args=[POLL_SECONDS], daemon=True).start()
        tasks = threading.Thread(target=run_tasks, args=[spark, options.command, round_])
        tasks.start()
        try:
            # Once swim-next has given up, or has had all its jobs for a lease, a task has hung.
            last_awaited = time.monotonic()
            while ((tasks.is_alive() or round_.is_connected()) and not source.poll() and
                   time.monotonic() - last_awaited < options.lease):
                time.sleep(POLL_SECONDS)
                if source.returncode is None:
                    last_awaited = time.monotonic()
        finally:
            round_.shutdown()
            round_.hang_up()
            while tasks.is_alive():
                spark.cancelAllJobs()
                tasks.join(1)
    return round_.has_pages or not round_.command_failed


def crawl(spark: SparkContext, options: argparse.Namespace) -> bool:
    """Runs rounds until swim-next has no more. Returns False if it gave up before that."""
    next_line = ["swim-next", "-n", "10000", "--lease", str(options.lease)]
    bad_rounds = 0
    while bad_rounds < BAD_ROUNDS:
        with (subprocess.Popen(["swim-mark", "--fail-empty"], stdin=subprocess.PIPE) as sink,
              subprocess.Popen(next_line, stdout=subprocess.PIPE) as source):
            assert isinstance(source.stdout, BufferedReader) and sink.stdin
            if not source.stdout.peek(1):
                return source.wait() in (0, os.EX_TEMPFAIL)
            with as_filter(source.stdout, sink.stdin):
                worked = run_round(spark, options, source, sink.stdin)
            sink.communicate()
        bad_rounds = 0 if worked and not sink.returncode else bad_rounds + 1
    say(f"{BAD_ROUNDS} rounds in a row failed; see Spark's logs")
    return False


def refuse_unshared_variables(spark: SparkContext) -> None:
    """Executors would fetch without them: logged out, or past the proxy. They are not passed on
    unasked, since Spark sends and shows its settings in the clear."""
    for name, value in os.environ.items():
        setting = f"spark.executorEnv.{name}"
        if value and FETCH_VARIABLES.fullmatch(name) and not spark.getConf().contains(setting):
            say(f"{name} is set here, but the executors would not get it; "
                f"unset it, or give it to them with --conf {setting}=...")
            sys.exit(2)


def main() -> int:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("command", nargs="?", default="swim-fetch | swim-extract",
                        help="what the executors run, quoted as one argument")
    parser.add_argument("--lease", type=float, default=240, metavar="SECONDS",
                        help="end a round when nothing comes back for this long")
    parser.add_argument("--port", type=int, default=0, help="where the driver awaits its tasks")
    options, extra = parser.parse_known_args()
    if extra:
        parser.error(f"{extra[0]} is no option; the command must be one argument, so quote it")
    # Spark would kill a task at work as soon as its speculative copy had found nothing to do.
    settings = SparkConf().setAppName("swim").set("spark.speculation", "false")
    with SparkContext(conf=settings) as spark:
        refuse_unshared_variables(spark)
        ended = crawl(spark, options)
    verdict = subprocess.call(["swim-status", "--verdict"])
    return verdict if ended else 1


if __name__ == "__main__":
    sys.exit(main())
