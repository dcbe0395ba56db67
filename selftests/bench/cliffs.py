# SPDX-License-Identifier: GPL-2.0
"""Usage: cliffs.py DATA RESULT

Times bloomnf on awkward lists, taking turns with the server workload, in User-mode Linux.
"""
import json
import sys
from pathlib import Path

from packets import make_engine, read_stream, take_turns
from workloads import CLIFFS


def main(data: Path, output: Path) -> None:
    engines = {name: make_engine("bloomnf", data / name) for name in ("server", *CLIFFS)}
    output.write_text(json.dumps({
        stream: take_turns(engines, {name: read_stream(data / name, stream) for name in engines})
        for stream in ("unlisted", "listed")}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
