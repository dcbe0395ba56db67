# SPDX-License-Identifier: GPL-2.0
"""Usage: router.py DATA RESULT

Times a router that blocks countries in both directions and allows replies, in User-mode
Linux. Each packet begins a connection, and so meets every look-up.
"""
import json
import sys
from pathlib import Path

from engines import run
from packets import make_engine, read_stream, take_turns

TRACKING = "table ip tracking { chain pre { type filter hook input priority 0; ct state new; }; }"
RULES = """flush chain ip bench pre; delete chain ip bench pre
    table ip bench {
        chain in {
            type filter hook prerouting priority -190
            ct direction reply accept; ip saddr @s0 ct state != related drop
        }
        chain out {
            type filter hook forward priority -90
            ct direction reply accept; ip daddr @s0 ct state != related drop
        }
    }"""


def main(data: Path, output: Path) -> None:
    workload, engines = data / "countries", {}
    for name, command in (
            ("empty", ["nft", TRACKING]),
            ("bloomnf", "bloomnfctl set s0 --force --direction both --replies allow".split()),
            ("nftables", ["nft", RULES])):
        engines[name] = make_engine(name, workload)
        run(*command)

    result = {}
    for name in ("unlisted", "listed"):
        stream = read_stream(workload, name)
        stream.forward = True
        result[name] = take_turns(engines, dict.fromkeys(engines, stream))
    output.write_text(json.dumps(result))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
