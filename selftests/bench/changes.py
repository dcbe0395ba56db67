# SPDX-License-Identifier: GPL-2.0
"""Usage: changes.py DATA RESULT

Measures how the cost of a change grows with what is already there, in a guest whose clock
counts instructions. Each result is a pair: the instructions with little there, and with much.
"""
import json
import os
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from engines import Namespace, load_bloomnf, run, stats

SCRATCH = Path("/run/bench")
ROUNDS = 5
FULL_TABLE = 1_000_000
# Longer than the worker's pause after any job here. An idle guest skips ahead.
SETTLE_SECONDS = 30
RTM_NEWROUTE, CREATE_REQUEST, RTA_DST, RTA_GATEWAY = 24, 0x401, 1, 5

Pair = tuple[float, float]


def busy() -> int:
    """What all tasks have run so far, the kernel's workers too."""
    time.sleep(0.001)
    return int(Path("/proc/schedstat").read_text().splitlines()[2].split()[7])


def cost(action: Callable[[], object]) -> float:
    """With the work that it leaves for later, and less what an idle guest does meanwhile."""
    start = busy()
    action()
    time.sleep(SETTLE_SECONDS)
    settled = busy()
    time.sleep(SETTLE_SECONDS)
    return (settled - start) - (busy() - settled)


def latency(action: Callable[[], object]) -> float:
    """Not by the clock, which skips ahead if an idle guest waits for the host's files."""
    start = busy()
    action()
    return busy() - start


def compare(little: Namespace, much: Namespace, measure: Callable[[int], float]) -> Pair:
    results = []
    for namespace in (little, much):
        namespace.enter()
        time.sleep(SETTLE_SECONDS)
        results.append(median(measure(i) for i in range(ROUNDS)))
    return results[0], results[1]


def tool(*arguments: str | Path) -> Callable[[], object]:
    return lambda: run("bloomnfctl", *arguments)


def write_list(name: str, entries: list[str]) -> Path:
    (SCRATCH / name).write_text("".join(f"{entry}\n" for entry in entries))
    return SCRATCH / name


def hundred_hosts(number: int) -> list[str]:
    return [f"11.{number}.{i}.1" for i in range(100)]


def reload_a_hundred(i: int) -> float:
    return cost(tool("load", "--force", write_list("small", hundred_hosts(i))))


def flush_a_jail(i: int) -> float:
    run("bloomnfctl", "add", "--force", "--list", "jail", *hundred_hosts(100 + i))
    time.sleep(SETTLE_SECONDS)
    return cost(tool("flush", "jail"))


def ban_during_a_rebuild(i: int) -> float:
    with subprocess.Popen(["bloomnfctl", "rebuild"]):
        time.sleep(0.05)
        return latency(tool("add", "--force", "--list", "jail", f"192.0.2.{i}"))


def beside_ten_million(data: Path) -> dict[str, Pair]:
    little, much = Namespace(), Namespace()
    load_bloomnf(data / "hosts-10m")
    return {measure.__name__: compare(little, much, measure)
            for measure in (reload_a_hundred, flush_a_jail, ban_during_a_rebuild)}


def feeds_in_a_row(data: Path) -> Pair:
    """For each feed, of ten and of fifty."""
    hosts = (data / "hosts-1m" / "0.list").read_text().split()
    feeds = [write_list(f"feed{i}", hosts[i::50]) for i in range(50)]

    def each_of(count: int) -> float:
        Namespace()
        return cost(lambda: [run("bloomnfctl", "load", "--force", feed)
                             for feed in feeds[:count]]) / count

    return each_of(10), each_of(50)


def one_expiry(data: Path) -> Pair:
    def ban_and_expire(i: int) -> float:
        entries = stats()["entries"]
        result = cost(tool("add", "--force", "--list", "s0", "--timeout", "1s", f"192.0.2.{i}"))
        if stats()["entries"] != entries:
            raise RuntimeError("the ban did not expire")
        return result

    little, much = Namespace(), Namespace()
    load_bloomnf(data / "bans")
    return compare(little, much, ban_and_expire)


def make_host(count: int) -> Namespace:
    """With this many lists and subnets."""
    namespace = Namespace()
    run("ip", "-batch", write_list("links", [
        "link add wan0 up type veth peer name far0", "link set far0 up",
        *(f"address add 10.{i}.0.1/24 dev wan0" for i in range(count)),
        "route add default via 10.0.0.2"]))
    for i in range(count):
        run("bloomnfctl", "load", "--force", write_list(f"list{i}", hundred_hosts(i)))
    return namespace


def add_routes() -> None:
    """ip would take minutes."""
    head = struct.pack("IHHII8BI2H4s2H", 44, RTM_NEWROUTE, CREATE_REQUEST, 0, 0,
                       socket.AF_INET, 24, 0, 0, 254, 4, 0, 1, 0,
                       8, RTA_GATEWAY, socket.inet_aton("10.0.0.3"), 8, RTA_DST)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW) as link:
        for first in range(0, FULL_TABLE, 2000):
            link.send(b"".join(head + ((20 << 24) + (i << 8)).to_bytes(4, "big")
                               for i in range(first, first + 2000)))
    if "10.0.0.3" not in run("ip", "route", "get", "35.66.63.1"):
        raise RuntimeError("the routes are not there")


def guard() -> dict[str, Pair]:
    def guarded_ban(i: int) -> float:
        return cost(tool("add", f"192.0.2.{i}"))

    def guarded_ban_in_a_subnet(i: int) -> float:
        return cost(tool("add", f"10.0.0.{10 + i}"))

    def guarded_load(i: int) -> float:
        return cost(tool("load", "--action", "drop", write_list("list0", hundred_hosts(i))))

    def guarded_policy(_: int) -> float:
        run("bloomnfctl", "set", "list0", "--action", "count")
        time.sleep(SETTLE_SECONDS)
        return cost(tool("set", "list0", "--action", "drop"))

    little, much = make_host(1), make_host(200)
    result = {measure.__name__: compare(little, much, measure) for measure in
              (guarded_ban, guarded_ban_in_a_subnet, guarded_load, guarded_policy)}
    router = make_host(1)
    add_routes()
    return result | {"guarded_ban_on_a_router": compare(little, router, guarded_ban)}


def main(data: Path, output: Path) -> None:
    os.makedirs(SCRATCH)
    result = beside_ten_million(data)
    result |= {"feeds_in_a_row": feeds_in_a_row(data), "one_expiry": one_expiry(data)}
    output.write_text(json.dumps(result | guard()))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
