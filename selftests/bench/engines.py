# SPDX-License-Identifier: GPL-2.0
"""Puts a workload in force with each engine, in a network namespace of its own."""
import ctypes
import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from peers import BAN_SECONDS

CLONE_NEWNET = 0x40000000
libc = ctypes.CDLL(None, use_errno=True)
# Otherwise glibc checks /etc/resolv.conf for each address that ipset reads.
os.environ["RES_OPTIONS"] = "no-reload"


def check(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def run(*command: str | Path, stdin: Path = Path(os.devnull)) -> str:
    with stdin.open() as file:
        result = subprocess.run(command, stdin=file, text=True, capture_output=True)
    if result.returncode:
        raise RuntimeError(f"{command}: {result.stderr}")
    return result.stdout


def about(workload: Path) -> Any:
    return json.loads((workload / "about.json").read_text())


def stats() -> Any:
    return json.loads(run("bloomnfctl", "stats", "--json"))


class Namespace:
    """Making one enters it. It lasts as long as the guest."""

    def __init__(self) -> None:
        check(libc.unshare(CLONE_NEWNET))
        self.fd = os.open("/proc/self/ns/net", os.O_RDONLY)

    def enter(self) -> None:
        check(libc.setns(self.fd, CLONE_NEWNET))


def load_bloomnf(workload: Path) -> None:
    for file in sorted(workload.glob("*.list")):
        run("bloomnfctl", "load", "--force", "--list", f"s{file.stem}", file)
    for file in workload.glob("*.bans"):
        run("bloomnfctl", "add", "--force", "--list", f"s{file.stem}",
            "--timeout", f"{BAN_SECONDS}s", "-", stdin=file)


def load_ipset(workload: Path, suffix: str = "ipset") -> None:
    iptables = "iptables-legacy" if about(workload)["bits"] == 32 else "ip6tables-legacy"
    for file in sorted(workload.glob(f"*.{suffix}")):
        run("ipset", "restore", "-file", file)
        run(iptables, "-t", "raw", "-A", "PREROUTING",
            "-m", "set", "--match-set", f"s{file.stem}", "src", "-j", "DROP")


def load_nftables(workload: Path) -> None:
    for file in sorted(workload.glob("*.nft")):
        run("nft", "-f", file)


LOADERS: dict[str, Callable[[Path], None]] = {
    "bloomnf": load_bloomnf,
    "ipset": load_ipset,
    "nftables": load_nftables,
}
