# SPDX-License-Identifier: GPL-2.0
"""Usage: generate.py DIR small|full|huge [FEEDS]

Writes the data of the volume tests, a directory for each set of lists:

    *.list              plain lists
    ranges              how many ranges they merge to
    listed, unlisted    distinct sources that they hold, and that they do not
    edges-listed, edges-unlisted
                        the first and last addresses of entries, and their neighbours

This is the tests' oracle, so it shares no code with bloomnfctl.
"""
import bisect
import lzma
import random
import re
import socket
import sys
from pathlib import Path

THREAT_FEEDS = """firehol_level2.netset.xz firehol_level3.netset.xz firehol_level4.netset.xz
    firehol_abusers_30d.netset.xz firehol_proxies.netset.xz stopforumspam_180d.ipset.xz
    alienvault_reputation.ipset.xz alienvault-reputation.data.xz abuseipdb-s100-120d.ipv4.xz
    ipsum.txt.xz""".split()
IPV6_FEEDS = """abuseipdb-2025-08-18.ipv6 spamhaus-dropv6.txt country-br-ipv6.cidr
    ipverse-us-ipv6-aggregated.txt""".split()
BOGON_FEEDS = ["fullbogons-ipv6.txt.xz"]

FAMILY = {32: socket.AF_INET, 128: socket.AF_INET6}
rng = random.Random(1)


def text(address, bits):
    return socket.inet_ntop(FAMILY[bits], address.to_bytes(bits // 8, "big"))


def span(entry, bits):
    address, _, length = entry.partition("/")
    value = int.from_bytes(socket.inet_pton(FAMILY[bits], address), "big")
    hosts = (1 << bits - int(length or bits)) - 1
    return value & ~hosts, value | hosts


def reaches_hook(address, bits):
    """IPv6 discards ::1 and multicast sources first; IPv4-mapped ones are IPv4's."""
    if bits == 32:
        return 0 <= address < 1 << 32
    return 0 <= address < 0xFF << 120 and address != 1 and address >> 32 != 0xFFFF


class Union:
    def __init__(self, spans, bits):
        self.bits, self.firsts, self.lasts = bits, [], []
        for first, last in sorted(spans):
            if self.lasts and first <= self.lasts[-1] + 1:
                self.lasts[-1] = max(self.lasts[-1], last)
            else:
                self.firsts.append(first)
                self.lasts.append(last)

    def __contains__(self, address):
        i = bisect.bisect_right(self.firsts, address) - 1
        return i >= 0 and address <= self.lasts[i]

    def inside(self):
        """Every range gets its turn, however small it is."""
        ranges = list(zip(self.firsts, self.lasts))
        rng.shuffle(ranges)
        while True:
            yield from (rng.randint(first, last) for first, last in ranges)

    def outside(self):
        """Half lie anywhere, and half between two ranges, where mistakes are likelier."""
        while True:
            anywhere = rng.getrandbits(self.bits)
            if anywhere not in self:
                yield anywhere
            i = rng.randrange(1, len(self.firsts))
            yield rng.randrange(self.lasts[i - 1] + 1, self.firsts[i])


def take(addresses, count, bits):
    chosen = {}
    for address in addresses:
        if reaches_hook(address, bits):
            chosen[address] = None
        if len(chosen) == count:
            break
    return chosen


def write_lines(path, lines):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))


def write_addresses(path, addresses, bits):
    write_lines(path, (text(address, bits) for address in addresses))


def write_set(directory, lists, bits, sources):
    for i, entries in enumerate(lists):
        write_lines(directory / f"{i}.list", entries)
    spans = [span(entry, bits) for entries in lists for entry in entries]
    union = Union(spans, bits)
    write_lines(directory / "ranges", [len(union.firsts)])
    write_addresses(directory / "listed", take(union.inside(), sources, bits), bits)
    write_addresses(directory / "unlisted", take(union.outside(), sources, bits), bits)

    wide = [s for s in spans if s[0] != s[1]]
    chosen = [s for some in (wide, spans) for s in rng.sample(some, min(len(some), sources // 200))]
    edges = [a for first, last in chosen for a in (first - 1, first, last, last + 1)]
    edges = take(edges, len(edges), bits)
    write_addresses(directory / "edges-listed", (a for a in edges if a in union), bits)
    write_addresses(directory / "edges-unlisted", (a for a in edges if a not in union), bits)


def look_alike(count, bits, networks, lengths):
    """Entries that crowd into some networks, as real ones do, in ten lists that overlap."""
    entries = []
    for length in rng.choices(list(lengths), list(lengths.values()), k=count):
        network, host_bits = rng.choice(networks)
        address = (network | rng.getrandbits(host_bits)) >> bits - length << bits - length
        entries.append(text(address, bits) + (f"/{length}" if length < bits else ""))
    return [entries[i::10] + rng.sample(entries, count // 100) for i in range(10)]


def look_alike4(count):
    networks = [(rng.randrange(1 << 8, 224 << 8) << 16, 16) for _ in range(count // 60)]
    lengths = {32: 9500, 31: 250, 30: 80, 29: 40, 27: 20, 24: 90, 23: 10, 22: 6, 19: 2, 14: 0.1}
    return look_alike(count, 32, networks, lengths)


def look_alike6(count):
    networks = [(rng.randrange(0x2001 << 16, 0x2C10 << 16) << 96, 96) for _ in range(count // 4)]
    lengths = {128: 40, 126: 2, 112: 1, 64: 15, 62: 2, 56: 4, 48: 25, 46: 3, 40: 3, 32: 4, 29: 1}
    return look_alike(count, 128, networks, lengths)


def read_feeds(directory, names):
    """In these feeds an entry starts its line, and nothing else starts with a digit."""
    for name in names:
        with (lzma.open if name.endswith(".xz") else open)(directory / name, "rb") as file:
            yield re.findall(r"^[0-9a-f:]+[.:][0-9a-f.:/]+", file.read().decode("latin1"), re.M)


def write_hosts(directory, hosts, probes):
    """Single addresses that never touch, and unlisted ones among them."""
    addresses = [(16 << 24) + 2 * i for i in rng.sample(range(1 << 27), hosts + probes)]
    write_addresses(directory / "listed", addresses[:hosts], 32)
    write_addresses(directory / "unlisted", addresses[hosts:], 32)


def main(directory, volume, feeds=None):
    directory = Path(directory)
    full = volume != "small"
    sources = 1_000_000 if full else 10_000
    write_set(directory / "generated-ipv4", look_alike4(sources * 13 // 10), 32, sources)
    write_set(directory / "generated-ipv6", look_alike6(50_000 if full else 5_000), 128, sources)
    write_hosts(directory / "hosts", *((1_000_000, 300_000) if full else (30_000, 10_000)))
    if volume == "huge":
        write_addresses(directory / "hosts/ten-million", range(16 << 24, 96 << 24, 128)[:10**7], 32)
    if feeds and full:
        for name, files, bits, count in (("ipv4", THREAT_FEEDS, 32, sources),
                                         ("ipv6", IPV6_FEEDS, 128, sources),
                                         ("bogons", BOGON_FEEDS, 128, sources // 10)):
            write_set(directory / f"real-{name}", list(read_feeds(Path(feeds), files)), bits, count)


main(*sys.argv[1:])
