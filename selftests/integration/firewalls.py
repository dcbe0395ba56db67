#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: firewalls.py iptables|nft SEED ROUNDS

Loads random rules into the real firewall, and compares what they do to real packets with what
"bloomnfctl parse" makes of them, both as they were written and as the firewall lists them.
"""
import fcntl
import ipaddress
import itertools
import os
import random
import socket
import struct
import subprocess
import sys

TUNSETIFF = 0x400454CA
IFF_TUN_WITHOUT_HEADER = 0x1001
SOURCES = list(ipaddress.ip_network("198.51.100.0/29"))
DESTINATIONS = ["192.0.2.1", "192.0.2.2"]
INTERFACES = ["tun0", "tun1"]
SERVICES = [(6, 22), (6, 80), (17, 53), (1, 0)]
CHAINS = ["INPUT", "one", "two"]

# In the words of iptables and of nftables.
NARROWINGS = [
    ("-p tcp --dport 22", "tcp dport 22"),
    ("-p icmp", "ip protocol icmp"),
    ("-i tun0", 'iifname "tun0"'),
    ("! -i tun0", 'iifname != "tun0"'),
    ("-d 192.0.2.2", "ip daddr 192.0.2.2"),
]
OTHER_CONDITIONS = [
    ("-i lo", 'iif "lo"'),
    ("! -i lo", 'iif != "lo"'),
    ("-m conntrack --ctstate INVALID", "ct state invalid"),
    ("-m comment --comment \"-j DROP\"", "counter"),
]


def run(*command, text=None):
    return subprocess.run(command, input=text, text=True, capture_output=True, timeout=120)


def must(*command, text=None):
    result = run(*command, text=text)
    assert result.returncode == 0, f"{command}: {result.stderr}\n{text}"
    return result.stdout


def random_source(rng):
    return ipaddress.ip_network((rng.choice(SOURCES), rng.choice([32, 32, 31, 30])), strict=False)


def random_rule(rng, chain, names_all):
    """With names_all, no rule drops anyone but the sources that it names."""
    later = CHAINS[CHAINS.index(chain) + 1:]
    verdicts = [("-j DROP", "drop")] * 4 + [("-j ACCEPT", "accept"), ("-j RETURN", "return")]
    verdicts += [(f"-j {name}", f"jump {name}") for name in later]
    verdicts += [(f"-g {name}", f"goto {name}") for name in later[:1]]
    verdict = rng.choice(verdicts)
    source, draw = random_source(rng), rng.random()
    parts = [(f"-s {source}", f"ip saddr {source}")]
    if draw < 0.3 and not (names_all and verdict[1] == "drop"):
        parts = [(f"! -s {source}", f"ip saddr != {source}")] if draw < 0.1 else []
    if rng.random() < 0.3:
        parts.append(rng.choice(NARROWINGS if rng.random() < 0.4 else OTHER_CONDITIONS))
    return [" ".join(words) for words in zip(*parts, verdict)]


def load_iptables(rules):
    lines = ["*filter", ":INPUT ACCEPT [0:0]", ":one - [0:0]", ":two - [0:0]"]
    lines += [f"{'-I' if first else '-A'} {chain} {rule[0]}" for chain, first, rule in rules]
    text = "\n".join(lines + ["COMMIT", ""])
    must("iptables-nft-restore", text=text)
    return [text, must("iptables-nft-save"), must("iptables-nft", "-L", "-n", "-v")]


def load_nft(rules):
    lines = ["flush ruleset", "add table ip t", "add chain ip t one", "add chain ip t two",
             "add chain ip t INPUT { type filter hook input priority 0; }"]
    lines += [f"{'insert' if first else 'add'} rule ip t {chain} {rule[1]}"
              for chain, first, rule in rules]
    text = "\n".join(lines + [""])
    must("nft", "-f", "-", text=text)
    # The optimiser turns rules into sets and verdict maps.
    texts = [text, must("nft", "list", "ruleset")]
    if run("nft", "-o", "-f", "-", text="flush ruleset\n" + texts[1]).returncode == 0:
        texts.append(must("nft", "list", "ruleset"))
        must("nft", "-f", "-", text=text)
    return texts


def checksum(data):
    return struct.pack("!H", 0xFFFF - (int.from_bytes(data, "big") % 0xFFFF or 0xFFFF))


def packet(source, destination, protocol, port, serial):
    ends = source.packed + socket.inet_aton(destination)
    if protocol == 6:
        body = struct.pack("!HHIIHHHH", serial, port, 1, 0, 0x5002, 1000, 0, 0)
        body = body[:16] + checksum(ends + struct.pack("!HH", 6, 20) + body) + body[18:]
    elif protocol == 17:
        body = struct.pack("!HHHH", serial, port, 8, 0)
    else:
        body = struct.pack("!HHHH", 0x800, 0, serial, 0)
        body = body[:2] + checksum(body) + body[4:]
    header = struct.pack("!BBHIBBH", 0x45, 0, 20 + len(body), 0, 64, protocol, 0) + ends
    return header[:10] + checksum(header) + header[12:] + body


class Network:
    """A tun device hands a packet to the stack before write() returns."""

    def __init__(self):
        self.serial = itertools.cycle(range(1024, 65536))
        self.sockets = {number: socket.socket(socket.AF_INET, socket.SOCK_RAW, number)
                        for number in (1, 6, 17)}
        self.devices = [os.open("/dev/net/tun", os.O_RDWR) for _ in INTERFACES]
        for device, name, address in zip(self.devices, INTERFACES, DESTINATIONS):
            request = struct.pack("16sH", name.encode(), IFF_TUN_WITHOUT_HEADER)
            fcntl.ioctl(device, TUNSETIFF, request)
            must("ip", "address", "add", address, "dev", name)
            must("ip", "link", "set", name, "up")

    def arrives(self, device, source, destination, service):
        os.write(device, packet(source, destination, *service, next(self.serial)))
        try:
            return bool(self.sockets[service[0]].recv(100, socket.MSG_DONTWAIT))
        except BlockingIOError:
            return False

    def fates(self, source):
        return {self.arrives(device, source, destination, service) for device in self.devices
                for destination in DESTINATIONS for service in SERVICES}


def parse(text, *options):
    """Returns the sources that are listed, or None if it asks for --ignore-conditions."""
    result = run("bloomnfctl", "parse", *options, "-", text=text)
    if "--ignore-conditions" in result.stderr:
        return None
    assert result.returncode == 0 or "holds no address" in result.stderr, result.stderr + text
    return {address for line in result.stdout.split() for address in ipaddress.ip_network(line)}


def main():
    load = {"iptables": load_iptables, "nft": load_nft}[sys.argv[1]]
    rng, rounds = random.Random(int(sys.argv[2])), int(sys.argv[3])
    network = Network()
    assert all(network.fates(source) == {True} for source in SOURCES)
    listing = doubting = 0
    for number in range(rounds):
        names_all = number % 2 == 0
        rules = [(chain, rng.random() < 0.2, random_rule(rng, chain, names_all))
                 for chain in ["INPUT"] * 5 + ["one", "two"] * 2]
        texts = load(rules)
        fates = {source: network.fates(source) for source in SOURCES}
        dropped = {source for source in SOURCES if True not in fates[source]}
        touched = {source for source in SOURCES if False in fates[source]}
        for text in texts:
            listed = parse(text)
            if listed is None:
                doubting += 1
                listed = parse(text, "--ignore-conditions")
                assert not names_all or listed >= touched, f"{listed} lacks {touched}\n{text}"
            else:
                listing += bool(listed)
                assert listed <= dropped, f"{listed} is listed, {dropped} dropped\n{text}"
                assert not names_all or listed == touched, f"{listed} is not {touched}\n{text}"
    print(f"# {listing} texts listed sources, and {doubting} were refused for a condition")
    assert listing and doubting


main()
