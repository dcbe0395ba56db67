# SPDX-License-Identifier: GPL-2.0
"""Usage: report.py RESULTS

Prints the results that are there as Markdown tables.
"""
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

WORKLOADS = {
    "server": "Server", "bans": "100,000 timed bans",
    "hosts-10k": "10,000 hosts", "hosts-100k": "100,000 hosts", "hosts-1m": "1 million hosts",
    "hosts-10m": "10 million hosts", "threat": "Threats", "threat-ten": "Threats, ten lists",
    "countries": "Countries", "ipv6": "IPv6",
}
ENGINES = {
    "empty": "Empty hook", "bloomnf": "bloomnf", "no-filter": "No filter", "ipset": "ipset",
    "ipset-reduced": "ipset, reduced", "nftables": "nftables", "bpf": "BPF map",
}
PEERS = ("ipset", "ipset-reduced", "nftables", "bpf")
STREAMS = {
    "unlisted": "Unlisted sources", "listed": "Listed sources", "half": "Half of each",
    "nearby": "Unlisted sources between listed ones", "false-positives": "Only false positives",
    "few": "The same 1,000 sources, half of them listed",
}
CLIFFS = {
    "server": "Server", "lists-200": "200 lists",
    "lists-200-ban": "The same and a /28, sources from its /8",
    "every-16": "Ten lists and a /25 in every /16", "ipv6-56-40": "IPv6 lists of /56 and /40",
    "ipv6-97": "Bans of 97 lengths", "ipv6-lengths": "The same, 500 of each",
    "ipv6-nested": "The same, 100 of each, one inside the other",
}
FLOOD = {
    "prerouting": "bloomnf at PRE_ROUTING", "ingress": "bloomnf at ingress",
    "xdp": "bloomnf at XDP", "trie": "BPF LPM trie at XDP",
    "xdp-filter": "`xdp-filter`, 10,000 addresses",
}
PATHS = {
    "unlisted": "Unlisted", "flood": "Listed, in a flood",
    "unlisted_for": "Unlisted, with 1,024 prefixes in `--for`",
    "flood_for": "Listed, in a flood, with those",
    "trickle": "Listed, at a trickle (each is sampled)", "xdp": "Dropped at XDP",
    "replies": "The same, by a list that allows replies",
    "stateless": "The same, with `--replies stateless`",
    "xdp_for": "The same, with 1,024 prefixes in `--for`",
    "scoped": "The same, by a scoped list, with a scoped allow list",
    "vlans": "The same, under 500 VLANs",
    "attach": "Added to an unlisted packet by `attach`",
}
SPOOFING = {
    "bloomnf": "bloomnf, `--replies stateless`", "nftables": "nftables meter, large enough",
    "hashlimit": "`hashlimit`, large enough", "nftables-default": "nftables meter, default size",
    "hashlimit-default": "`hashlimit`, default size", "tracking": "Connection tracking alone",
    "bloomnf-tracking": "bloomnf, with tracking",
    "nftables-tracking": "nftables meter, with tracking",
}
TEN_MILLION, MANY = "10 million entries / none", "200 lists and subnets / 1"
CHANGES = {
    "reload_a_hundred": ["Reloading 100 entries", TEN_MILLION],
    "flush_a_jail": ["Flushing 100 bans", TEN_MILLION],
    "ban_during_a_rebuild": ["A ban during a rebuild", TEN_MILLION],
    "feeds_in_a_row": ["A feed of 20,000 hosts", "50 in a row / 10"],
    "one_expiry": ["A ban and its expiry", "100,000 bans / none"],
    "guarded_ban": ["A guarded ban", MANY],
    "guarded_ban_in_a_subnet": ["The same, in a connected subnet", MANY],
    "guarded_load": ["A guarded load", MANY],
    "guarded_policy": ["A guarded change of action", MANY],
    "guarded_ban_on_a_router": ["A guarded ban", "1 million routes / none"],
}

Row = list[str]


def read_results(directory: Path) -> dict[str, Any]:
    return {name: json.loads(file.read_text())
            for name in (*WORKLOADS, "cliffs", "router", "flood", "instructions", "spoofing",
                         "loads", "changes")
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


def lead(rounds: dict[str, list[float]]) -> float:
    return min(median(rounds[peer]) for peer in PEERS if peer in rounds) / median(rounds["bloomnf"])


def packet_rows(results: dict[str, Any], stream: str) -> Iterator[Row]:
    for name, title in WORKLOADS.items():
        if rounds := results.get(name, {}).get("ns", {}).get(stream):
            costs = [f"{median(rounds[e]):,.0f}" if e in rounds else "" for e in ENGINES]
            yield [title, *costs, f"{lead(rounds):.1f}"]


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
               f"{lead(result['seconds']):.1f}"]


def ratio(rounds: dict[str, list[float]], top: str, bottom: str) -> float:
    return median(rounds[top]) / median(rounds[bottom])


def cliff_rows(cliffs: dict[str, Any]) -> Iterator[Row]:
    for name, title in CLIFFS.items():
        yield [title, *(cell for rounds in cliffs.values() for cell in
                        (f"{median(rounds[name]):.0f}", f"{ratio(rounds, name, 'server'):.1f}"))]


def change_rows(changes: dict[str, list[float]]) -> Iterator[Row]:
    for name, titles in CHANGES.items():
        little, much = changes[name]
        yield [*titles, f"{much / 1e6:.1f} / {little / 1e6:.1f}", f"{much / little:.2f}"]


def spoofing_rows(turns: dict[str, list[dict[str, float]]]) -> Iterator[Row]:
    for name, title in SPOOFING.items():
        each = {key: [turn[key] for turn in turns[name]] for key in turns[name][0]}
        yield [title, f"{median(each['ns']):,.0f}", f"{median(each['bytes']) / 2**20:.1f}",
               f"{min(each['caught']):,}", f"{max(each['innocent']):,}"]


def scaling(results: dict[str, Any]) -> Iterator[tuple[str, float]]:
    if "threat-ten" in results:
        yield ("A source that the filter rejects: ten lists against one",
               ratio(results["threat-ten"]["rejected"], "ten", "one"))
    if loads := results.get("loads"):
        large, reload = loads["hosts-10m"], loads["reload"]
        yield "Kernel bytes an entry: 10 million hosts", large["bytes"] / large["entries"]
        yield "Kernel bytes an entry: the server's loaded lists", loads["server_bytes"]
        yield "Kernel bytes a ban", loads["ban_bytes"]
        yield "The tool's bytes an entry: 10 million hosts", large["tool_bytes"] / large["entries"]
        yield ("A reload's peak, less one filter, against the list",
               (reload["peak"] - reload["filter"]) / reload["list"])
        for key, command in (("add", "add"), ("read_stats", "stats")):
            yield (f"`{command}`: 10 million entries against none",
                   ratio(large[key], "full", "empty"))
        yield ("100,000 through `add -` against `ipset restore`",
               ratio(loads["batch"], "bloomnf", "ipset"))
        yield ("2,000 CrowdSec deletes and adds: interleaved against grouped",
               ratio(loads["crowdsec"], "interleaved", "grouped"))


def main(directory: Path) -> None:
    results = read_results(directory)
    table("Workloads", ["Workload", "Data", "Entries", "Filter keys", "Filter, KiB", "All, KiB"],
          list(workload_rows(results)))
    for stream, title in STREAMS.items():
        table(f"{title}, ns a packet", ["Workload", *ENGINES.values(), "Times faster"],
              list(packet_rows(results, stream)))
    if "cliffs" in results:
        table("Awkward lists, ns a packet",
              ["Workload", "Unlisted", "Times the server's", "Listed", "Times the server's"],
              list(cliff_rows(results["cliffs"])))
    table("Countries in both directions with replies allowed, ns a forwarded packet",
          ["Sources", "Tracking alone", "bloomnf", "nftables", "Times faster"],
          [[stream.capitalize(), *(f"{median(costs):,.0f}" for costs in rounds.values()),
            f"{lead(rounds):.1f}"] for stream, rounds in results.get("router", {}).items()])
    if costs := results.get("instructions"):
        table("The threat set, instructions a packet", ["Packet", "Instructions"],
              [[title, f"{costs[name]:,.0f}"] for name, title in PATHS.items()])
    if flood := results.get("flood"):
        table("A flood, instructions a frame",
              ["Where", "A drop, above a bare XDP_DROP", "Times bloomnf at XDP",
               "An unlisted frame, extra"],
              [[title, f"{flood['drop'][name]:,.0f}",
                f"{flood['drop'][name] / flood['drop']['xdp']:.1f}",
                f"{flood['pass'][name]:,.0f}" if name in flood["pass"] else ""]
               for name, title in FLOOD.items()])
    if "spoofing" in results:
        table("A spoofed flood", ["Engine", "ns a packet", "MiB", "Offenders caught, of 100",
                                  "Innocents dropped"], list(spoofing_rows(results["spoofing"])))
    if million := results.get("hosts-1m"):
        table("The whole stack, 1 million hosts",
              ["Engine", "Packets a second", "ns a packet", "The look-up's share"],
              list(stack_rows(million["pps"])))
        table("False positives, 1 million hosts",
              ["Target", "Measured", "Predicted", "Bits a key", "Hashes"],
              list(rate_rows(million["rates"], million["entries"])))
    if "loads" in results:
        table("From a text file to enforcement, and kernel memory an entry",
              ["Workload", "bloomnf", "ipset", "nftables", "Times faster"],
              list(load_rows(results["loads"])))
    if "changes" in results:
        table("The cost of a change", ["Change", "With / with", "Million instructions", "Ratio"],
              list(change_rows(results["changes"])))
    table("Scaling and memory", ["Measure", "Result"],
          [[title, f"{value:.2f}"] for title, value in scaling(results)])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
