# SPDX-License-Identifier: GPL-2.0
"""Usage: workloads.py DIR BLOOMNFCTL FEEDS WORKLOAD

Writes a workload into DIR: each list as N.list, the same ready for the peers, and streams
of sources. Where the directory FEEDS is missing, look-alikes stand in for real lists.
"""
import bisect
import json
import random
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

STREAM_LENGTH = 1_000_000
# How many more entries iprange may make, in percent, to spare ipset prefix lengths
REDUCTIONS = (20, 300)
HOSTS = {"hosts-10k": 10**4, "hosts-100k": 10**5, "hosts-1m": 10**6, "hosts-10m": 10**7}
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
FAMILY = {32: socket.AF_INET, 128: socket.AF_INET6}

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


def make_lists(name: str, bits: int, tool: str, feeds: Path) -> list[list[str]]:
    if name in HOSTS:
        return [[text(host, 32) for host in rng.sample(range(*SPACE[32][0]), HOSTS[name])]]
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


def only_hosts(entries: list[str]) -> bool:
    return not any("/" in entry for entry in entries)


def write_ipset(path: Path, name: str, entries: list[str], bits: int) -> None:
    size = 1 << (len(entries) - 1).bit_length()
    path.write_text(f"create {name} hash:{'ip' if only_hosts(entries) else 'net'} "
                    f"family {'inet' if bits == 32 else 'inet6'} hashsize {size} maxelem {size}\n"
                    + "".join(f"add {name} {entry}\n" for entry in entries))


def write_nft(directory: Path, index: int, entries: list[str], bits: int) -> None:
    """Ten million elements in one file would take nft four gigabytes."""
    family, kind = ("ip", "ipv4_addr") if bits == 32 else ("ip6", "ipv6_addr")
    options = f"size {len(entries)}" if only_hosts(entries) else "flags interval"
    head = f"""table {family} bench {{
        set s{index} {{ type {kind}; {options}; }}
        chain pre {{ type filter hook prerouting priority -425; {family} saddr @s{index} drop; }}
    }}\n"""
    for part, start in enumerate(range(0, len(entries), 2_000_000)):
        elements = ",\n".join(entries[start:start + 2_000_000])
        (directory / f"{index}.{part}.nft").write_text(
            f"{'' if part else head}add element {family} bench s{index} {{\n{elements} }}\n")


def write_lists(directory: Path, lists: list[list[str]], bits: int, hosts: bool) -> None:
    for index, entries in enumerate(lists):
        plain = directory / f"{index}.list"
        plain.write_text("".join(f"{entry}\n" for entry in entries))
        write_ipset(directory / f"{index}.ipset", f"s{index}", entries, bits)
        write_nft(directory, index, entries, bits)
        for percent in REDUCTIONS if bits == 32 and not hosts else ():
            reduced = subprocess.run(["iprange", "--ipset-reduce", str(percent), plain], text=True,
                                     stdout=subprocess.PIPE, check=True).stdout.split()
            write_ipset(directory / f"{index}.reduced-{percent}", f"s{index}", reduced, bits)


def write_streams(directory: Path, spans: list[tuple[int, int]], bits: int) -> None:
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
            address = anywhere(bits)
            rank = bisect.bisect_right(firsts, address)
            if not rank or address > lasts[rank - 1]:
                return address

    def nearby() -> int:
        rank = rng.randrange(1, len(firsts))
        return rng.randrange(lasts[rank - 1] + 1, firsts[rank])

    def write(name: str, miss: Callable[[], int], listed_share: float) -> None:
        flags = bytes(rng.random() < listed_share for _ in range(STREAM_LENGTH))
        sources = (rng.randint(*rng.choice(spans)) if flag else miss() for flag in flags)
        (directory / f"{name}.sources").write_bytes(
            b"".join(source.to_bytes(bits // 8, "big") for source in sources))
        (directory / f"{name}.listed").write_bytes(flags)

    write("unlisted", unlisted, 0)
    write("listed", unlisted, 1)
    write("half", unlisted, 0.5)
    write("nearby", nearby, 0)


def main(directory: Path, tool: str, feeds: Path, name: str) -> None:
    bits = 128 if name == "ipv6" else 32
    lists = make_lists(name, bits, tool, feeds)
    write_lists(directory, lists, bits, name in HOSTS)
    write_streams(directory, [span(entry, bits) for entries in lists for entry in entries], bits)
    (directory / "about.json").write_text(json.dumps({
        "bits": bits, "entries": sum(map(len, lists)), "real": name not in HOSTS and feeds.is_dir()
    }))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), sys.argv[4])
