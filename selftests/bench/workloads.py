# SPDX-License-Identifier: GPL-2.0
"""Usage: workloads.py DIR BLOOMNFCTL FEEDS WORKLOAD

Writes a workload into DIR: each list as N.list or N.bans, the same ready for the peers, and
streams of sources. Where the directory FEEDS is missing, look-alikes stand in for real lists.
"""
import bisect
import json
import random
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import peers
from peers import FAMILY

STREAM_LENGTH = 1_000_000
HOSTS = {"hosts-10k": 10**4, "hosts-100k": 10**5, "hosts-1m": 10**6, "hosts-10m": 10**7}
# Awkward for a filter with few key lengths. No peer runs these.
CLIFFS = ("lists-200", "lists-200-ban", "every-16", "ipv6-56-40", "ipv6-97", "ipv6-lengths",
          "ipv6-nested")
THREAT = """firehol_level2.netset.xz firehol_level3.netset.xz firehol_level4.netset.xz
    firehol_abusers_30d.netset.xz firehol_proxies.netset.xz stopforumspam_180d.ipset.xz
    alienvault_reputation.ipset.xz alienvault-reputation.data.xz abuseipdb-s100-120d.ipv4.xz
    ipsum.txt.xz""".split()
COUNTRIES = ["ipip_country_us.netset.xz", "ipverse-cn-ipv4-aggregated.txt"]
IPV6 = """ipverse-us-ipv6-aggregated.txt country-br-ipv6.cidr abuseipdb-2025-08-18.ipv6
    spamhaus-dropv6.txt myip-full_blacklist_database.txt.xz delegated-afrinic-extended-latest.xz
    aws-ip-ranges.json.xz google-cloud-ip-ranges.json linode-geofeed.txt""".split()

# Where sources come from: IPv4 unicast, and the regional registries' IPv6 blocks.
SPACE = {
    32: [(1 << 24, 224 << 24)],
    128: [(top << 112, top + size << 112) for top, size in
          ((0x2001, 1), (0x2400, 16), (0x2600, 16), (0x2800, 16), (0x2A00, 16), (0x2C00, 16))],
}

rng = random.Random(1)


def anywhere(bits: int) -> int:
    return rng.randrange(*rng.choice(SPACE[bits]))


def text(address: int, bits: int) -> str:
    return socket.inet_ntop(FAMILY[bits], address.to_bytes(bits // 8, "big"))


def span(cidr: str, bits: int) -> tuple[int, int]:
    address, _, length = cidr.partition("/")
    first = int.from_bytes(socket.inet_pton(FAMILY[bits], address), "big")
    return first, first + (1 << bits - int(length or bits)) - 1


def look_alike(count: int, bits: int, networks: int, network_len: int,
               lengths: dict[int, float]) -> list[str]:
    """Prefixes of these lengths, crowded into some networks as real ones are."""
    spare = bits - network_len
    bases = [anywhere(bits) >> spare << spare for _ in range(networks)]
    return [f"{text(rng.choice(bases) | rng.getrandbits(spare), bits)}/{length}"
            for length in rng.choices(list(lengths), list(lengths.values()), k=count)]


def generated_lists(name: str) -> list[list[str]]:
    if name == "countries":
        return [look_alike(120_000, 32, 400, 11, {24: 45, 23: 15, 22: 18, 21: 7, 20: 6, 19: 4,
                                                  18: 2, 17: 1, 16: 2})]
    if name == "ipv6":
        return [look_alike(21_000, 128, 200, 20, {32: 50, 48: 25, 36: 6, 40: 6, 44: 5, 29: 3,
                                                  128: 5})]
    entries = look_alike(1_300_000, 32, 25_000, 16, {32: 9600, 31: 250, 30: 70, 29: 25, 28: 5,
                                                     26: 3, 24: 35, 22: 6, 19: 2})
    return [entries[i::10] + rng.sample(entries, 20_000) for i in range(10)]


def cover(tool: str, bits: int, source: list[Path] | list[str]) -> list[str]:
    """The minimal CIDR cover of files or of entries, so that no engine has merging to do."""
    files = [str(item) for item in source if isinstance(item, Path)]
    lines = "" if files else "".join(f"{item}\n" for item in source)
    output = subprocess.run([tool, "parse", *(files or ["-"])], input=lines, text=True,
                            stdout=subprocess.PIPE, check=True).stdout
    return [cidr for cidr in output.split() if (":" in cidr) == (bits == 128)]


def random_hosts(count: int) -> list[str]:
    return [text(host, 32) for host in rng.sample(range(*SPACE[32][0]), count)]


def prefix(address: int, length: int) -> str:
    return f"{text(address >> 128 - length << 128 - length, 128)}/{length}"


def feed_lists(name: str, bits: int, tool: str, feeds: Path) -> list[list[str]]:
    if feeds.is_dir():
        files = [feeds / file for file in {"countries": COUNTRIES, "ipv6": IPV6}.get(name, THREAT)]
        groups = [[file] for file in files] if name == "threat-ten" else [files]
        lists = [cover(tool, bits, group) for group in groups]
    else:
        parts = generated_lists(name)
        parts = parts if name == "threat-ten" else [[entry for part in parts for entry in part]]
        lists = [cover(tool, bits, part) for part in parts]
    for entries in lists:
        rng.shuffle(entries)
    return lists


def make_lists(name: str, bits: int, tool: str, feeds: Path) -> list[list[str]]:
    if name in HOSTS:
        return [random_hosts(HOSTS[name])]
    if name in ("bans", "ipv6-97", "ipv6-lengths", "ipv6-nested"):
        return []
    if name == "server":
        return feed_lists("threat-ten", 32, tool, feeds) + feed_lists("countries", 32, tool, feeds)
    if name.startswith("lists-200"):
        entries, = feed_lists("threat", 32, tool, feeds)
        return [entries[i::200] + rng.sample(entries, 500) for i in range(200)]
    if name == "every-16":
        return [*feed_lists("threat-ten", 32, tool, feeds),
                [f"{text(top << 16 | rng.getrandbits(9) << 7, 32)}/25" for top in range(1 << 16)]]
    if name == "ipv6-56-40":
        return [[prefix(anywhere(128), length) for _ in range(count)]
                for length, count in ((56, 100_000), (40, 20_000))]
    return feed_lists(name, bits, tool, feeds)


def make_bans(name: str) -> list[str]:
    lengths = range(32, 129)
    if each := {"ipv6-97": 1, "ipv6-lengths": 500}.get(name):
        return [prefix(anywhere(128), length) for _ in range(each) for length in lengths]
    if name == "ipv6-nested":
        sites = [anywhere(128) for _ in range(100)]
        return [prefix(site, length) for site in sites for length in lengths]
    if name == "lists-200-ban":
        return ["45.1.1.0/28"]
    return random_hosts({"bans": 100_000, "server": 50_000}.get(name, 0))


def write_streams(directory: Path, spans: list[tuple[int, int]], bits: int, name: str) -> None:
    firsts: list[int] = []
    lasts: list[int] = []
    for first, last in sorted(spans):
        if lasts and first <= lasts[-1] + 1:
            lasts[-1] = max(lasts[-1], last)
        else:
            firsts.append(first)
            lasts.append(last)

    def unlisted() -> int:
        while True:
            address = 45 << 24 | rng.getrandbits(24) if name.endswith("-ban") else anywhere(bits)
            rank = bisect.bisect_right(firsts, address)
            if not rank or address > lasts[rank - 1]:
                return address

    def nearby() -> int:
        rank = rng.randrange(1, len(firsts))
        return rng.randrange(lasts[rank - 1] + 1, firsts[rank])

    def write(stream: str, miss: Callable[[], int], listed_share: float) -> None:
        flags = bytes(rng.random() < listed_share for _ in range(STREAM_LENGTH))
        sources = (rng.randint(*rng.choice(spans)) if flag else miss() for flag in flags)
        (directory / f"{stream}.sources").write_bytes(
            b"".join(source.to_bytes(bits // 8, "big") for source in sources))
        (directory / f"{stream}.listed").write_bytes(flags)

    write("unlisted", unlisted, 0)
    write("listed", unlisted, 1)
    if name not in CLIFFS:
        write("half", unlisted, 0.5)
        write("nearby", nearby, 0)


def main(directory: Path, tool: str, feeds: Path, name: str) -> None:
    bits = 128 if name.startswith("ipv6") else 32
    lists, bans = make_lists(name, bits, tool, feeds), make_bans(name)
    files = {directory / f"{index}.list": entries for index, entries in enumerate(lists)}
    if bans:
        files[directory / f"{len(lists)}.bans"] = bans
    everything = [entry for entries in files.values() for entry in entries]
    hosts = peers.only_hosts(everything)

    for file, entries in files.items():
        file.write_text("".join(f"{entry}\n" for entry in entries))
        if name not in CLIFFS:
            peers.write_list(file, entries, bits, bits == 32 and not hosts)
    if name not in CLIFFS:
        peers.write_bpf(directory, everything if hosts else cover(tool, bits, everything), bits)
    write_streams(directory, [span(entry, bits) for entry in everything], bits, name)
    (directory / "about.json").write_text(json.dumps({
        "bits": bits, "entries": len(everything), "bans": len(bans),
        "real": not hosts and feeds.is_dir()}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), sys.argv[4])
