# SPDX-License-Identifier: GPL-2.0
"""Usage: spoofing.py DATA RESULT

Sends a spoofed flood with a few real offenders through each way of limiting sources, in User-mode
Linux. A turn begins with a new rule, and all of it lies within one window.
"""
import json
import random
import re
import struct
import sys
import time
from pathlib import Path
from typing import Any

import timer
from engines import Namespace, run

ROUNDS = 5
SPOOFED, OFFENDERS, AT_THE_LIMIT, LIMIT = 1_000_000, 100, 100, 100
LARGE = 1 << 20  # the most that hashlimit takes

Command = list[str]
AUTOBAN = f"bloomnfctl autoban flood --over {LIMIT}/1h --timeout 1h".split()
HASHLIMIT = ("iptables-legacy -t raw -A PREROUTING -m hashlimit -j DROP --hashlimit-name flood "
             f"--hashlimit-mode srcip --hashlimit-above {LIMIT}/hour --hashlimit-burst {LIMIT} "
             "--hashlimit-htable-gcinterval 600000").split()
TRACKING = "table ip t { chain c { type filter hook input priority 0; ct state new; }; }"


def meter(size: int, condition: str = "") -> Command:
    """At its best: it keeps no second set of those that it has caught."""
    limit = f"limit rate over {LIMIT}/hour burst {LIMIT} packets"
    return ["nft", f"""table ip t {{
        set m {{ type ipv4_addr; size {size}; flags dynamic; timeout 1h; gc-interval 10m; }}
        chain c {{
            type filter hook prerouting priority -189
            {condition} add @m {{ ip saddr {limit} }} drop
        }}
    }}"""]


ENGINES = {
    "bloomnf": AUTOBAN + ["--replies", "stateless"],
    "nftables": meter(LARGE),
    "hashlimit": HASHLIMIT + [f"--hashlimit-htable-{key}={LARGE}" for key in ("size", "max")],
    "nftables-default": meter(65535),
    "hashlimit-default": HASHLIMIT,
    "tracking": ["nft", TRACKING],
    "bloomnf-tracking": AUTOBAN,
    "nftables-tracking": meter(LARGE, "ct state new"),
}


def make_flood() -> tuple[list[int], set[int]]:
    """The real sources join when a fifth of the flood has passed."""
    chance = random.Random(1)
    sources = chance.sample(range(1 << 24, 127 << 24), SPOOFED + OFFENDERS + AT_THE_LIMIT)
    real, head = sources[SPOOFED:], sources[:SPOOFED // 5]
    rest = sources[SPOOFED // 5:SPOOFED] + LIMIT * (real + real[:OFFENDERS])
    chance.shuffle(rest)
    return head + rest, set(real[:OFFENDERS])


def kernel_bytes() -> int:
    fields = re.findall(r"^(?:Slab|VmallocUsed): *(\d+)", Path("/proc/meminfo").read_text(), re.M)
    return 1024 * sum(map(int, fields))


def settled_bytes() -> int:
    """The last engine frees its entries in the background."""
    now = kernel_bytes()
    for _ in range(100):
        time.sleep(0.2)
        before, now = now, kernel_bytes()
        if abs(before - now) < 1 << 16:
            break
    return now


def take_turn(command: Command, flood: bytes, offenders: set[int]) -> dict[str, float]:
    Namespace()
    run("ip", "link", "add", "wan0", "type", "veth")
    before = settled_bytes()
    run(*command)
    ns, dropped = timer.send_once(flood)
    result = {"ns": ns, "bytes": settled_bytes() - before, "caught": len(dropped & offenders),
              "innocent": len(dropped - offenders)}
    if command[0] == "bloomnfctl":
        if len(run("bloomnfctl", "show", "flood").splitlines()) != len(dropped):
            raise RuntimeError("not everyone who was dropped has been banned")
        run("bloomnfctl", "destroy", "flood")
    run("nft", "flush", "ruleset")
    run("iptables-legacy", "-t", "raw", "-F")
    return result


def main(output: Path) -> None:
    sources, offenders = make_flood()
    flood = struct.pack(f"!{len(sources)}I", *sources)
    result: dict[str, list[Any]] = {name: [] for name in ENGINES}
    for _ in range(ROUNDS):
        for name, command in ENGINES.items():
            result[name].append(take_turn(command, flood, offenders))
    output.write_text(json.dumps(result))


if __name__ == "__main__":
    main(Path(sys.argv[2]))
