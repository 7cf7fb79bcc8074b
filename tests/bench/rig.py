"""What the benchmarks share: nginx on loopback, and measuring one command."""
import os
import shutil
import socket
import subprocess
import threading
import time
from collections import defaultdict, namedtuple
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

WORK = Path(os.environ["BENCH_FOLDER"])
RUNS = int(os.environ.get("RUNS") or 5)
OUT = WORK / "out"
LOG = WORK / "nginx.log"

Cost = namedtuple("Cost", "wall cpu memory disk")
# The most memory of any one process in the last measurement, in MB, by its name.
STAGES = {}
Request = namedtuple("Request", "time host status path")

CONFIG = """
load_module /usr/lib/nginx/modules/ngx_http_echo_module.so;
daemon off; master_process off; pid {work}/nginx.pid; error_log {work}/nginx.errors;
worker_rlimit_nofile 8192; events {{ worker_connections 4096; }}
http {{
    include /etc/nginx/mime.types; sendfile on; tcp_nopush on; keepalive_requests 1000000;
    client_body_temp_path {work}/temp; proxy_temp_path {work}/temp; fastcgi_temp_path {work}/temp;
    uwsgi_temp_path {work}/temp; scgi_temp_path {work}/temp;
    log_format tsv '$msec\\t$host\\t$status\\t$request_uri';
    access_log {log} tsv buffer=256k flush=100ms;
    server {{ {listen} root {root}; {rules} }}
}}
"""


@contextmanager
def nginx(root, rules="", hosts=1, protocols=""):
    """Serves a folder on 127.0.0.1 to 127.0.0.HOSTS, and gives the port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    listen = "".join(f"listen 127.0.0.{n}:{port} {protocols} backlog=4096;"
                     for n in range(1, hosts + 1))
    config = WORK / "nginx.conf"
    config.write_text(CONFIG.format(work=WORK, log=LOG, listen=listen, root=root, rules=rules))
    server = subprocess.Popen(["nginx", "-e", WORK / "nginx.errors", "-c", config])
    try:
        while server.poll() is None:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.02)
        yield port
    finally:
        server.terminate()
        server.wait()


def requests():
    """What the server was asked for in the last measurement, robots.txt aside."""
    time.sleep(0.3)
    lines = [line.split("\t") for line in LOG.read_text().splitlines()]
    return [Request(float(at), *rest) for at, *rest in lines if rest[2] != "/robots.txt"]


def family(pid):
    yield pid
    with suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            yield from family(child)


def watch_memory(pid, peaks, over):
    while not over.wait(0.1):
        for member in family(pid):
            with suppress(OSError, IndexError):
                status = Path(f"/proc/{member}/status").read_text()
                peaks[member] = int(status.split("VmHWM:")[1].split()[0])
                name = status.split()[1]
                STAGES[name] = max(STAGES.get(name, 0), peaks[member] * 1024 / 1e6)


def measure(command, fresh=True, allowed=(0,)):
    """Runs a shell command in an empty folder. Memory is the sum of its processes' peaks."""
    if fresh:
        shutil.rmtree(OUT, ignore_errors=True)
        OUT.mkdir()
        time.sleep(0.2)  # for nginx to flush the log of the last run
        LOG.write_text("")
        os.sync()
    STAGES.clear()
    peaks, over = {}, threading.Event()
    began = time.monotonic()
    child = subprocess.Popen(command, shell=True, cwd=OUT, stdout=subprocess.DEVNULL)
    threading.Thread(target=watch_memory, args=(child.pid, peaks, over)).start()
    _, status, usage = os.wait4(child.pid, 0)
    wall = time.monotonic() - began
    over.set()
    if os.waitstatus_to_exitcode(status) not in allowed:
        raise SystemExit(f"failed: {command}")
    disk = sum(file.stat().st_blocks * 512 for file in OUT.rglob("*"))
    return Cost(wall, usage.ru_utime + usage.ru_stime, sum(peaks.values()) * 1024 / 1e6, disk / 1e6)


def middle(costs):
    return Cost(*map(median, zip(*costs)))


def show(name, cost):
    memory = f"{cost.memory:7.0f} MB memory" if cost.memory else " " * 17
    print(f"  {name:<14}{cost.wall:7.2f} s wall{cost.cpu:7.2f} s CPU"
          f"{memory}{cost.disk:7.0f} MB disk")


def show_stages():
    print("  " + ", ".join(f"{name} {size:.0f} MB" for name, size in sorted(STAGES.items())
                           if name.startswith("swim")))


def show_ratios(name, above, below):
    ratios = [f"{a / b:7.2f}" if a and b > 0.01 else "      -" for a, b in zip(above, below)]
    print(f"  {name:<14}{ratios[0]}       {ratios[1]}      {ratios[2]}          {ratios[3]}")


def against_wget2(ours, theirs, pages_of):
    """Runs both commands in turn. `pages_of` the server's log must be the same for each."""
    costs, pages = defaultdict(list), {}
    for _ in range(RUNS):
        for command in ours, theirs:
            # wget2 exits 8 after any 404.
            costs[command].append(measure(command, allowed=(0, 8)))
            pages[command] = pages_of(requests())
        if not pages[ours] or pages[ours] != pages[theirs]:
            raise SystemExit(f"not the same pages: {sorted(pages[ours] ^ pages[theirs])[:10]}")
    print(f"  both fetched the same {len(pages[ours])} URLs")
    show("swim", middle(costs[ours]))
    show("wget2", middle(costs[theirs]))
    show_ratios("wget2 / swim", middle(costs[theirs]), middle(costs[ours]))
    speeds = [b.wall / a.wall for a, b in zip(costs[ours], costs[theirs])]
    print(f"  speed in each pair of runs: {min(speeds):.2f} to {max(speeds):.2f}")
