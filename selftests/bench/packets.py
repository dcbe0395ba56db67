# SPDX-License-Identifier: GPL-2.0
"""Usage: packets.py DATA WORKLOAD.json

Times the engines on one workload, in User-mode Linux. They take turns, because the
machine's speed drifts; the result keeps every round.
"""
import json
import re
import socket
import sys
from pathlib import Path
from statistics import median
from typing import Any

import bpf
import timer
from engines import LOADERS, Namespace, about, load_bloomnf, load_ipset, run, stats

ROUNDS = 15
TURN_SECONDS = 0.04
FEW_SOURCES = 1000
FALSE_POSITIVE_TRIES = 100_000_000
PKTGEN_PACKETS = 200_000
TARGETS_PPM = (100_000, 30_000, 10_000, 3_000, 1_000, 300, 100)

Rounds = dict[str, list[float]]


def load_bpf(workload: Path) -> None:
    keys, = workload.glob("bpf.*")
    words, is_trie = about(workload)["bits"] // 32, keys.suffix == ".trie"
    fd = bpf.make_map(keys.read_bytes(), 4 * (words + is_trie), is_trie)
    timer.call(timer.Request(timer.MAP_HOOK, words=words, map_fd=fd))


def make_engine(name: str, workload: Path) -> Namespace:
    namespace = Namespace()
    run("ip", "link", "add", "wan0", "type", "veth", "peer", "name", "far0")
    if name == "empty":
        timer.call(timer.Request(timer.EMPTY_HOOK))
    elif name in ("bloomnf", "no-filter"):
        load_bloomnf(workload)
        # Or the worker would merge the lists during the timing.
        run("bloomnfctl", "rebuild")
        if name == "no-filter":
            timer.call(timer.Request(timer.BYPASS))
    elif name == "bpf":
        load_bpf(workload)
    elif name.startswith("reduced-"):
        load_ipset(workload, name)
    else:
        LOADERS[name](workload)
    return namespace


def take_turns(engines: dict[str, Namespace], streams: dict[str, timer.Stream],
               rounds: int = ROUNDS) -> Rounds:
    results: Rounds = {name: [] for name in engines}
    for _ in range(rounds):
        for name, namespace in engines.items():
            namespace.enter()
            results[name].append(streams[name].send(TURN_SECONDS, name != "empty"))
    return results


def keep_best_reduction(results: Rounds) -> Rounds:
    if reduced := [results.pop(name) for name in list(results) if name.startswith("reduced-")]:
        results["ipset-reduced"] = min(reduced, key=median)
    return results


def read_stream(workload: Path, name: str) -> timer.Stream:
    return timer.Stream((workload / f"{name}.sources").read_bytes(),
                        (workload / f"{name}.listed").read_bytes())


def one_list_against_ten(ten: Namespace, workload: Path) -> Rounds:
    engines = {"one": make_engine("bloomnf", workload.with_name("threat")), "ten": ten}
    stream: timer.Stream | None = read_stream(workload, "unlisted")
    for namespace in engines.values():
        namespace.enter()
        stream = stream and stream.select(timer.REJECTED, len(stream.listed))
    assert stream
    return take_turns(engines, dict.fromkeys(engines, stream), 3 * ROUNDS)


def false_positive_rates(workload: Path) -> list[Any]:
    make_engine("bloomnf", workload)
    rates = []
    for target in TARGETS_PPM:
        run("bloomnfctl", "rebuild", "--fp-rate", f"{target / 1e6:f}")
        # An eighth of IPv4 has no listed host, and so is not probed.
        timer.call(timer.Request(timer.SWEEP, words=1, limit=max(10**6, 3000 * 10**6 // target)))
        rates.append(stats())
    return rates


def pktgen(file: str, *commands: str) -> None:
    for command in commands:
        Path("/proc/self/net/pktgen", file).write_text(f"{command}\n")


def udp_arrivals() -> int:
    names, values = re.findall(r"^Udp: (.*)", Path("/proc/self/net/snmp").read_text(), re.M)
    counters = dict(zip(names.split(), map(int, values.split())))
    return int(counters["InDatagrams"] + counters["InErrors"])


def prepare_pktgen() -> socket.socket:
    """Random sources to a socket that nobody reads, over this namespace's veth pair."""
    run("ip", "link", "set", "wan0", "up", "address", "02:00:00:00:00:01")
    run("ip", "link", "set", "far0", "up")
    run("ip", "address", "add", "198.18.0.1/24", "dev", "wan0")
    pktgen("kpktgend_0", "add_device far0")
    pktgen("far0", f"count {PKTGEN_PACKETS}", "pkt_size 60", "dst 198.18.0.1",
           "dst_mac 02:00:00:00:00:01", "src_min 1.0.0.0", "src_max 126.255.255.255",
           "flag IPSRC_RND")
    sink = socket.socket(type=socket.SOCK_DGRAM)
    sink.bind(("198.18.0.1", 9))
    return sink


def whole_stack(engines: dict[str, Namespace]) -> Rounds:
    """Packets a second."""
    results: Rounds = {name: [] for name in engines}
    sinks = []
    for namespace in engines.values():
        namespace.enter()
        sinks.append(prepare_pktgen())
    for _ in range(3 * ROUNDS):
        for name, namespace in engines.items():
            namespace.enter()
            before = udp_arrivals()
            pktgen("pgctrl", "start")
            # The stack loses a few even with an empty hook, so no count is exact here.
            if udp_arrivals() - before < 0.99 * PKTGEN_PACKETS:
                raise RuntimeError(f"{name}: the packets did not reach the socket")
            report = Path("/proc/self/net/pktgen/far0").read_text()
            results[name].append(float(re.findall(r"(\d+)pps", report)[0]))
    return results


def main(data: Path, output: Path) -> None:
    name = output.stem
    workload = data / name
    names = ["empty", "bloomnf", "no-filter", "ipset", "nftables", "bpf"]
    names += [file.suffix[1:] for file in sorted(workload.glob("0.reduced-*"))]
    engines = {engine: make_engine(engine, workload) for engine in names}

    streams = {stream: read_stream(workload, stream)
               for stream in ("unlisted", "listed", "half", "nearby")}
    streams["few"] = streams["half"].start(FEW_SOURCES)
    engines["bloomnf"].enter()
    if worst := streams["nearby"].select(timer.FALSE_POSITIVES, FALSE_POSITIVE_TRIES):
        streams["false-positives"] = worst

    result = about(workload) | {"stats": stats()}
    result["ns"] = {key: keep_best_reduction(take_turns(engines, dict.fromkeys(engines, stream)))
                    for key, stream in streams.items()}
    if name == "threat-ten":
        result["rejected"] = one_list_against_ten(engines["bloomnf"], workload)
    if name == "hosts-1m":
        result["rates"] = false_positive_rates(workload)
        result["pps"] = whole_stack(engines)
    output.write_text(json.dumps(result))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
