# SPDX-License-Identifier: GPL-2.0
"""Usage: charts.py RESULTS

Draws cost.svg and false-positives.svg there, if their results are there.
"""
import math
import sys
from pathlib import Path
from statistics import median
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from report import ENGINES, STREAMS, read_results

STYLES = {
    "nftables": ("#d55e00", "s-"), "ipset": ("#e69f00", "^-"), "no-filter": ("#56b4e9", "o--"),
    "bpf": ("#009e73", "d-"), "bloomnf": ("#0050a0", "o-"), "empty": ("#888888", ":"),
}


def save(figure: Figure, path: Path) -> None:
    figure.savefig(path, metadata={"Date": None, "Creator": None})
    print(f"drew {path}", file=sys.stderr)


def draw_cost(hosts: list[Any], path: Path) -> None:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    sizes = [result["entries"] for result in hosts]
    panels = figure.subplots(1, 2, sharey=True)
    for axes, stream in zip(panels, ("unlisted", "listed")):
        for engine, (colour, line) in STYLES.items():
            axes.semilogx(sizes, [median(result["ns"][stream][engine]) for result in hosts], line,
                          color=colour, label=ENGINES[engine])
        axes.set(title=STREAMS[stream], xlabel="Addresses on the list")
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    panels[0].set(ylabel="Nanoseconds a packet", ylim=(0, None))
    panels[0].legend()
    save(figure, path)


def draw_rates(million: Any, path: Path) -> None:
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    rates = million["rates"]
    bits = [stats["filter_bits"] / million["entries"] for stats in rates]
    axes.semilogy(bits, [100 * math.exp(-b * math.log(2) ** 2) for b in bits], ":",
                  color="#888888", label="A classic filter, in theory")
    axes.semilogy(bits, [stats["fp_predicted_ppm"] / 1e4 for stats in rates], "-",
                  color="#56b4e9", label="Predicted")
    axes.semilogy(bits, [stats["fp_measured_ppm"] / 1e4 for stats in rates], "o",
                  color="#0050a0", label="Measured")
    axes.set(xlabel="Bits a key", ylabel="False positives a probe")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}%"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.3)
    axes.legend()
    save(figure, path)


def main(directory: Path) -> None:
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "bloomnf"})
    results = read_results(directory)
    hosts = [result for name, result in results.items() if name.startswith("hosts-")]
    if len(hosts) > 1:
        draw_cost(hosts, directory / "cost.svg")
    if "hosts-1m" in results:
        draw_rates(results["hosts-1m"], directory / "false-positives.svg")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
