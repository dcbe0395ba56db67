# SPDX-License-Identifier: GPL-2.0
"""Usage: loads.py DATA RESULT

Measures what changing the lists costs in time and memory, in a QEMU guest.
"""
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median_low
from typing import Any

from engines import LOADERS, Namespace, about, load_bloomnf, run, stats

CROWDSEC = Path(__file__).parents[2] / "userspace/integrations/bloomnf-crowdsec"
SCRATCH = Path("/run/bench")


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def read_kernel_bytes() -> int:
    """Memory that is neither free nor a process's nor a file's."""
    info = {name: int(value) * 1024 for name, value in
            re.findall(r"(\S+): +(\d+) kB", Path("/proc/meminfo").read_text())}
    per_cpu_pages = sum(map(int, re.findall(r"count: +(\d+)", Path("/proc/zoneinfo").read_text())))
    return (info["MemTotal"] - info["MemFree"] - info["Cached"] - info["AnonPages"]
            - per_cpu_pages * os.sysconf("SC_PAGE_SIZE"))


def kernel_bytes() -> int:
    """Once frees have settled. A reading is off if per-CPU pages drain between its two files."""
    time.sleep(3)
    return median_low(read_kernel_bytes() for _ in range(7))


def in_memory(workload: Path, *patterns: str) -> Path:
    """So that no engine waits for the host's files."""
    copy = SCRATCH / workload.name
    copy.mkdir(parents=True, exist_ok=True)
    for pattern in ("about.json", *patterns):
        for file in workload.glob(pattern):
            shutil.copy(file, copy)
    return copy


def compare_loads(workload: Path) -> dict[str, Any]:
    """A peer takes a minute, so it runs once, and bloomnf before, between and after."""
    result: dict[str, Any] = about(workload) | {"seconds": {}, "bytes": {}}
    for engine in ("bloomnf", "ipset", "bloomnf", "nftables", "bloomnf"):
        Namespace()
        before = kernel_bytes()
        result["seconds"].setdefault(engine, []).append(seconds(lambda: LOADERS[engine](workload)))
        result["bytes"].setdefault(engine, []).append(kernel_bytes() - before)
    if run("bloomnfctl", "show", "s0") != run("bloomnfctl", "parse", workload / "0.list"):
        raise RuntimeError(f"{workload.name} was not loaded whole")
    result["stats"] = stats()
    return result


def vmalloc_bytes() -> int:
    return int(re.findall(r"VmallocUsed: +(\d+)", Path("/proc/meminfo").read_text())[0]) * 1024


def reload_peak(workload: Path) -> dict[str, int]:
    """Both copies last through a grace period, which is long enough to be sampled."""
    Namespace()
    before = peak = vmalloc_bytes()
    load_bloomnf(workload)
    steady = stats()
    with subprocess.Popen(["bloomnfctl", "load", "--list", "s0", workload / "0.list"],
                          stdout=subprocess.DEVNULL) as tool:
        while tool.poll() is None:
            peak = max(peak, vmalloc_bytes())
    if tool.returncode:
        raise RuntimeError("cannot reload")
    filter_bytes = steady["filter_bits"] // 8
    return {"peak": peak - before, "list": steady["memory_bytes"] - filter_bytes,
            "filter": filter_bytes}


def ten_million(workload: Path) -> dict[str, Any]:
    empty, full = Namespace(), Namespace()
    before = kernel_bytes()
    tool = subprocess.Popen(["bloomnfctl", "load", "--force", workload / "0.list"],
                            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(tool.pid, 0)
    if status:
        raise RuntimeError("cannot load ten million hosts")
    result: dict[str, Any] = about(workload) | {
        "bytes": kernel_bytes() - before, "tool_bytes": usage.ru_maxrss * 1024,
        "add": {"empty": [], "full": []}, "read_stats": {"empty": [], "full": []}}
    for i in range(51):
        for name, namespace in (("empty", empty), ("full", full)):
            namespace.enter()
            result["add"][name].append(seconds(lambda: run("bloomnfctl", "add", f"192.0.2.{i}")))
            result["read_stats"][name].append(seconds(stats))
    return result


def batch_add(workload: Path) -> dict[str, list[float]]:
    def add() -> None:
        run("bloomnfctl", "add", "-", stdin=workload / "0.list")

    result: dict[str, list[float]] = {"bloomnf": [], "ipset": []}
    for _ in range(3):
        Namespace()
        result["bloomnf"].append(seconds(add))
        if stats()["entries"] != about(workload)["entries"]:
            raise RuntimeError("not every host was added")
        result["ipset"].append(seconds(lambda: run("ipset", "restore", "-file",
                                                   workload / "0.ipset")))
    return result


def bytes_an_entry(workload: Path) -> float:
    """Once the lists are merged."""
    Namespace()
    before = kernel_bytes()
    load_bloomnf(workload)
    run("bloomnfctl", "rebuild")
    entries = sum(len(file.read_text().split()) for file in workload.glob("[0-9]*"))
    return (kernel_bytes() - before) / entries


def crowdsec_renewals() -> dict[str, list[float]]:
    """A thousand bans are each deleted and made again, in two orders."""
    def decision(action: str, i: int) -> str:
        return json.dumps({"action": action, "value": f"11.{i // 250}.{i % 250}.1", "scope": "Ip",
                           "type": "ban", "duration": "4h"}) + "\n"

    actions, bans = ("del", "add"), range(1000)
    orders = {"grouped": [decision(action, i) for action in actions for i in bans],
              "interleaved": [decision(action, i) for i in bans for action in actions]}
    result: dict[str, list[float]] = {order: [] for order in orders}
    Namespace()
    for _ in range(7):
        for order, lines in orders.items():
            (SCRATCH / order).write_text("".join(lines))
            result[order].append(seconds(lambda: run(CROWDSEC, stdin=SCRATCH / order)))
            if stats()["entries"] != len(bans):
                raise RuntimeError(f"the {order} bans are not all there")
    return result


def warm_up(workload: Path) -> None:
    """Brings in each engine's programs and modules."""
    for engine in ("bloomnf", "ipset", "nftables"):
        Namespace()
        LOADERS[engine](workload)


def main(data: Path, output: Path) -> None:
    inputs = ("*.list", "*.ipset", "*.nft")
    result: dict[str, Any] = {"reload": reload_peak(in_memory(data / "hosts-1m", "*.list"))}
    warm_up(data / "hosts-10k")
    run("modprobe", "ip_set_hash_net")
    for name in ("hosts-1m", "threat"):
        result[name] = compare_loads(in_memory(data / name, *inputs))
    result["batch"] = batch_add(in_memory(data / "hosts-100k", *inputs))
    result["server_bytes"] = bytes_an_entry(in_memory(data / "server", "*.list"))
    result["ban_bytes"] = bytes_an_entry(in_memory(data / "bans", "*.bans"))
    result["crowdsec"] = crowdsec_renewals()
    result["hosts-10m"] = ten_million(in_memory(data / "hosts-10m", "*.list"))
    output.write_text(json.dumps(result))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
