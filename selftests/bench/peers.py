# SPDX-License-Identifier: GPL-2.0
"""Writes lists in the form that each peer loads fastest and looks up fastest."""
import socket
import struct
import subprocess
from pathlib import Path

# How many more entries iprange may make, in percent, to spare ipset prefix lengths
REDUCTIONS = (20, 300)
BAN_SECONDS = 86400
FAMILY = {32: socket.AF_INET, 128: socket.AF_INET6}


def only_hosts(entries: list[str]) -> bool:
    return not any("/" in entry for entry in entries)


def write_ipset(path: Path, entries: list[str], bits: int, timed: bool) -> None:
    name, size = f"s{path.stem}", 1 << (len(entries) - 1).bit_length()
    path.write_text(f"create {name} hash:{'ip' if only_hosts(entries) else 'net'} "
                    f"family {'inet' if bits == 32 else 'inet6'} hashsize {size} maxelem {size}"
                    + (f" timeout {BAN_SECONDS}\n" if timed else "\n")
                    + "".join(f"add {name} {entry}\n" for entry in entries))


def write_nft(plain: Path, entries: list[str], bits: int, timed: bool) -> None:
    """Ten million elements in one file would take nft four gigabytes."""
    family, kind = ("ip", "ipv4_addr") if bits == 32 else ("ip6", "ipv6_addr")
    options = f"size {len(entries)}" if only_hosts(entries) else "flags interval"
    options += f"; timeout {BAN_SECONDS}s" if timed else ""
    name = f"s{plain.stem}"
    head = f"""table {family} bench {{
        set {name} {{ type {kind}; {options}; }}
        chain pre {{ type filter hook prerouting priority -425; {family} saddr @{name} drop; }}
    }}\n"""
    for part, start in enumerate(range(0, len(entries), 2_000_000)):
        elements = ",\n".join(entries[start:start + 2_000_000])
        plain.with_suffix(f".{part}.nft").write_text(
            f"{'' if part else head}add element {family} bench {name} {{\n{elements} }}\n")


def write_list(plain: Path, entries: list[str], bits: int, reduce: bool) -> None:
    timed = plain.suffix == ".bans"
    write_ipset(plain.with_suffix(".ipset"), entries, bits, timed)
    write_nft(plain, entries, bits, timed)
    for percent in REDUCTIONS if reduce else ():
        reduced = entries if timed else subprocess.run(
            ["iprange", "--ipset-reduce", str(percent), plain], text=True,
            stdout=subprocess.PIPE, check=True).stdout.split()
        write_ipset(plain.with_suffix(f".reduced-{percent}"), reduced, bits, timed)


def write_bpf(directory: Path, entries: list[str], bits: int) -> None:
    """The keys of a hash map, or of an LPM trie."""
    is_hash, keys = only_hosts(entries), []
    for entry in entries:
        address, _, length = entry.partition("/")
        keys.append((b"" if is_hash else struct.pack("I", int(length or bits)))
                    + socket.inet_pton(FAMILY[bits], address))
    (directory / ("bpf.hash" if is_hash else "bpf.trie")).write_bytes(b"".join(keys))
