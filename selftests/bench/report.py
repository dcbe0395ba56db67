# SPDX-License-Identifier: GPL-2.0
"""Usage: report.py RESULTS

Prints the results that are there as Markdown tables, with the targets beside them.
"""
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

WORKLOADS = {
    "hosts-10k": "10,000 hosts", "hosts-100k": "100,000 hosts", "hosts-1m": "1 million hosts",
    "hosts-10m": "10 million hosts", "threat": "Threats", "threat-ten": "Threats, ten lists",
    "countries": "Countries", "ipv6": "IPv6",
}
ENGINES = {
    "empty": "Empty hook", "bloomnf": "bloomnf", "no-filter": "No filter", "ipset": "ipset",
    "ipset-reduced": "ipset, reduced", "nftables": "nftables",
}
PEERS = ("ipset", "ipset-reduced", "nftables")
STREAMS = {
    "unlisted": "Unlisted sources", "listed": "Listed sources", "half": "Half of each",
    "nearby": "Unlisted sources between listed ones", "false-positives": "Only false positives",
    "few": "The same 1,000 sources, half of them listed",
}
# Times faster than the better peer
TARGETS: dict[str, dict[str, float]] = {
    "unlisted": {"hosts-10k": 3, "hosts-1m": 6, "hosts-10m": 1, "threat": 25, "countries": 8,
                 "ipv6": 6},
    "listed": {"hosts-10k": 2, "hosts-1m": 1.5, "hosts-10m": 1, "threat": 1.5, "countries": 5,
               "ipv6": 4},
}

Row = list[str]


def read_results(directory: Path) -> dict[str, Any]:
    return {name: json.loads(file.read_text()) for name in (*WORKLOADS, "loads")
            if (file := directory / f"{name}.json").exists()}


def table(title: str, head: Row, rows: list[Row]) -> None:
    if not rows:
        return
    widths = [max(len(row[i]) for row in (head, *rows)) for i in range(len(head))]
    rule = ["-" * (width - 1) + (":" if i else "-") for i, width in enumerate(widths)]
    print(f"### {title}\n")
    for row in (head, rule, *rows):
        cells = [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        print(f"| {' | '.join(cells)} |")
    print()


def at_least(value: float, target: float | None) -> Row:
    return [f"{value:.1f}", f"{target}{'' if value >= target else ', missed'}" if target else ""]


def at_most(value: float, target: float) -> Row:
    return [f"{value:.2f}", f"{target}{'' if value <= target else ', missed'}"]


def lead(rounds: dict[str, list[float]]) -> float:
    return min(median(rounds[peer]) for peer in PEERS if peer in rounds) / median(rounds["bloomnf"])


def packet_rows(results: dict[str, Any], stream: str) -> Iterator[Row]:
    for name, title in WORKLOADS.items():
        if rounds := results.get(name, {}).get("ns", {}).get(stream):
            costs = [f"{median(rounds[e]):,.0f}" if e in rounds else "" for e in ENGINES]
            yield [title, *costs, *at_least(lead(rounds), TARGETS.get(stream, {}).get(name))]


def workload_rows(results: dict[str, Any]) -> Iterator[Row]:
    for name, title in WORKLOADS.items():
        if result := results.get(name):
            stats = result["stats"]
            yield [title, "real" if result["real"] else "generated", f"{result['entries']:,}",
                   f"{stats['filter_keys']:,}", f"{stats['filter_bits'] // 8192:,}",
                   f"{stats['memory_bytes'] // 1024:,}"]


def rate_rows(rates: list[Any], keys: int) -> Iterator[Row]:
    for stats in rates:
        yield [*(f"{stats[f'fp_{kind}_ppm'] / 1e4:.3g}%"
                 for kind in ("target", "measured", "predicted")),
               f"{stats['filter_bits'] / keys:.2f}", str(stats["hashes"])]


def stack_rows(pps: dict[str, list[float]]) -> Iterator[Row]:
    for engine, rounds in pps.items():
        yield [ENGINES[engine], f"{median(rounds):,.0f}", f"{1e9 / median(rounds):,.0f}",
               f"{1 - median(rounds) / median(pps['empty']):.0%}"]


def load_rows(loads: dict[str, Any]) -> Iterator[Row]:
    for name in ("hosts-1m", "threat"):
        result = loads[name]
        yield [WORKLOADS[name],
               *(f"{median(result['seconds'][engine]):.1f} s, "
                 f"{median(result['bytes'][engine]) / result['entries']:.1f} B"
                 for engine in ("bloomnf", "ipset", "nftables")),
               *at_least(lead(result["seconds"]), 15)]


def ratio(rounds: dict[str, list[float]], top: str, bottom: str) -> float:
    return median(rounds[top]) / median(rounds[bottom])


def limit_rows(results: dict[str, Any]) -> Iterator[Row]:
    if "threat-ten" in results:
        yield ["A source that the filter rejects: ten lists against one",
               *at_most(ratio(results["threat-ten"]["rejected"], "ten", "one"), 1.15)]
    if loads := results.get("loads"):
        large, reload = loads["hosts-10m"], loads["reload"]
        for name in ("hosts-1m", "threat"):
            yield [f"Kernel bytes an entry: {WORKLOADS[name].lower()}",
                   *at_most(median(loads[name]["bytes"]["bloomnf"]) / loads[name]["entries"], 8)]
        yield ["Kernel bytes an entry: 10 million hosts",
               *at_most(large["bytes"] / large["entries"], 8)]
        yield ["The tool's bytes an entry: 10 million hosts",
               *at_most(large["tool_bytes"] / large["entries"], 48)]
        yield ["A reload's peak, less one filter, against the list",
               *at_most((reload["peak"] - reload["filter"]) / reload["list"], 2.5)]
        for key, command in (("add", "add"), ("read_stats", "stats")):
            yield [f"`{command}`: 10 million entries against none",
                   *at_most(ratio(large[key], "full", "empty"), 1.15)]
        yield ["100,000 through `add -` against `ipset restore`",
               *at_most(ratio(loads["batch"], "bloomnf", "ipset"), 1)]


def main(directory: Path) -> None:
    results = read_results(directory)
    table("Workloads", ["Workload", "Data", "Entries", "Filter keys", "Filter, KiB", "All, KiB"],
          list(workload_rows(results)))
    for stream, title in STREAMS.items():
        table(f"{title}, ns a packet", ["Workload", *ENGINES.values(), "Times faster", "Target"],
              list(packet_rows(results, stream)))
    if million := results.get("hosts-1m"):
        table("The whole stack, 1 million hosts",
              ["Engine", "Packets a second", "ns a packet", "The look-up's share"],
              list(stack_rows(million["pps"])))
        table("False positives, 1 million hosts",
              ["Target", "Measured", "Predicted", "Bits a key", "Hashes"],
              list(rate_rows(million["rates"], million["entries"])))
    if "loads" in results:
        table("From a text file to enforcement, and kernel memory an entry",
              ["Workload", "bloomnf", "ipset", "nftables", "Times faster", "Target"],
              list(load_rows(results["loads"])))
    table("Scaling and memory", ["Measure", "Result", "At most"], list(limit_rows(results)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
