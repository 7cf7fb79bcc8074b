#!/usr/bin/env python3
"""trial.py ENGINE PAGES: a large round on two workers, where ENGINE is ssh or spark.

It queues PAGES pages of 200 kB on 100 loopback hosts, and makes four passes: a first crawl, an
unchanged pass, and then both again with a worker killed. For each it prints the time, the requests
and the peak memory of the largest process of each kind. It fails if a page is lost or, with no
kill, asked for twice. 10,000 pages take 1.2 GB in TMPDIR.
"""
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOSTS, PAGE_SIZE = 100, 200_000
# Each worker's command leaves the id of its process, by which to kill that worker.
WORK = "echo $$ >{}/work; swim-fetch | swim-extract --links --item page --field title=title"
ON_SSH = """while swim-next -n 10000 | swim-fleet --ssh "ssh -F $PWD/config" -S a,b "$1" |
    swim-mark --fail-empty; do :; done; swim-status --verdict -q"""
KINDS = {
    "swim-next": r"^swim-next", "swim-mark": r"^swim-mark", "stages": r"^swim-(fetch|extract)",
    "driver JVM": r"java.*SparkSubmit", "driver Python": r"^\S*python \S*spark.py",
    "executor JVM": r"java.*ExecutorBackend", "executor Python": r"pyspark.daemon",
    "ssh": r"^sshd?\b", "worker's shell": r"^sh -c echo; read", "swim-fleet": r"perl|swim-fleet",
}


def processes():
    """The parent and the command line of each process that descends from this one."""
    table = subprocess.check_output(["ps", "-eww", "-o", "pid=,ppid=,args="], text=True)
    rows = [line.split(None, 2) for line in table.splitlines()]
    ours = {os.getpid(): (0, "")}
    while new := {int(pid): (int(parent), args) for pid, parent, args in rows
                  if int(parent) in ours and int(pid) not in ours}:
        ours.update(new)
    return ours


def note_peaks(peaks):
    for pid, (_, args) in processes().items():
        kind = next((kind for kind, pattern in KINDS.items() if re.search(pattern, args)), None)
        with suppress(OSError):
            if kind and (peak := re.search(r"VmHWM:\s*(\d+)",
                                           Path(f"/proc/{pid}/status").read_text())):
                peaks[kind] = max(peaks[kind], int(peak[1]) // 1000)


def kill_worker():
    """Kills the executor or the ssh session that ran the last command, with all below it."""
    ours, top = processes(), int(Path("work").read_text() or 0)
    while top in ours and not re.search("^sshd.*@|java.*ExecutorBackend", ours[top][1]):
        top = ours[top][0]
    doomed = [top] if top in ours else []
    for pid in doomed:
        doomed += [child for child, (parent, _) in ours.items() if parent == pid]
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    return bool(doomed)


def output(script):
    return subprocess.check_output(["sh", "-c", script], text=True)


def run_pass(name, engine, urls, kill_at=None):
    """With `kill_at`, a worker dies once that many pages are done."""
    os.truncate("log", 0)
    subprocess.run(["swim-seed", "--again"], input="\n".join(urls), text=True, check=True,
                   stderr=subprocess.DEVNULL)
    command = ["sh", "-c", ON_SSH, "-"] if engine == "ssh" else [HERE / "submit", "2"]
    began, peaks, killed = time.monotonic(), Counter(), False
    with open("messages", "w") as messages, subprocess.Popen(
            [*command, WORK.format(Path.cwd())], stdout=messages, stderr=messages) as crawl:
        while crawl.poll() is None:
            note_peaks(peaks)
            if kill_at and not killed and int(output("swim-status --json | jq .done")) >= kill_at:
                killed = kill_worker()
            time.sleep(0.2)
    asked = Counter(tuple(line.split("\t")[1:3]) for line in Path("log").read_text().splitlines()
                    if "/robots.txt" not in line)
    print(f"{engine}, {len(urls)} pages, {name}: {time.monotonic() - began:.0f} s, "
          f"{asked.total()} requests\n  MB:",
          ", ".join(f"{kind} {peaks[kind]}" for kind in KINDS if peaks[kind]), flush=True)

    whole = sum(int(size) >= PAGE_SIZE for size in output("swim-ls --state done -o size").split())
    items = int(output("swim-export items | wc -l"))
    if (crawl.returncode or {whole, items, len(asked)} != {len(urls)} or
            not (killed if kill_at else asked.total() == len(urls))):
        sys.exit(f"{Path('messages').read_text()[-3000:]}\nfailed: status {crawl.returncode}, "
                 f"{whole} pages, {items} items, {len(asked)} URLs asked for, killed: {killed}")


def launch(stack, ready, *command):
    process = stack.enter_context(subprocess.Popen(command))
    stack.callback(process.terminate)
    while not (os.path.exists(ready) and os.path.getsize(ready)):
        assert process.poll() is None, command
        time.sleep(0.05)


def main(engine, pages):
    build = os.environ.get("SWIM_BUILD", HERE.parents[1] / "build")
    for name in "SWIM_DB", "SWIM_RUN", "http_proxy", "all_proxy", "ALL_PROXY":
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        os.environ.update(PATH=f"{build}/bin:{os.environ['PATH']}", HOME=folder)
        os.chdir(folder)
        Path("replies").write_text(f'*\0tree=1\0pad={PAGE_SIZE}\0etag="1"\0\0')
        launch(stack, "port", "python3", HERE.parent / "tools/server.py", ".", str(HOSTS))
        for name in "ab" if engine == "ssh" else "":
            launch(stack, f"{name}.pid", HERE / "worker", folder, name)
        port = int(Path("port").read_text())
        urls = [f"http://127.0.0.{n % HOSTS + 1}:{port}/" + (f"p{n // HOSTS}" * (n >= HOSTS))
                for n in range(pages)]
        for kill_at, note in (None, ""), (pages // 4, ", worker killed"):
            run_pass("first crawl" + note, engine, urls, kill_at)
            run_pass("unchanged pass" + note, engine, urls, kill_at)
            output("rm swim.db*")


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("ssh", "spark"):
        sys.exit(__doc__)
    main(sys.argv[1], int(sys.argv[2]))
