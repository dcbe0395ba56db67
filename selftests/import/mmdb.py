#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: mmdb.py NETWORK=COUNTRY=ASN...

Writes a MaxMind database with 24-bit records. As in real ones, ::ffff:0:0/96
and 2002::/16 lead to the IPv4 networks a second time.
"""
import ipaddress
import sys

UINT16, UINT32, UINT64 = b"\xa2", b"\xc4", b"\x08\x02"


def encode(value):
    if isinstance(value, bytes):
        return value
    if isinstance(value, str):
        return bytes([0x40 | len(value)]) + value.encode()
    return bytes([0xe0 | len(value)]) + b"".join(
        encode(key) + encode(member) for key, member in value.items())


def place(nodes, network, record=None):
    """Returns what stands at the network, after putting the record there."""
    bits = f"{int(network.network_address):0128b}"
    bits = bits[:network.prefixlen + 128 - network.max_prefixlen]
    node = nodes[0]
    for bit in map(int, bits[:-1]):
        if node[bit] is None:
            node[bit] = ("node", len(nodes))
            nodes.append([None, None])
        node = nodes[node[bit][1]]
    node[int(bits[-1])] = record or node[int(bits[-1])]
    return node[int(bits[-1])]


def main():
    nodes, data = [[None, None]], b""
    for argument in sys.argv[1:]:
        network, country, asn = argument.split("=")
        place(nodes, ipaddress.ip_network(network), ("data", len(data)))
        data += encode({
            "country": {"iso_code": country},
            "autonomous_system_number": UINT32 + int(asn).to_bytes(4, "big"),
        })
    ipv4 = place(nodes, ipaddress.ip_network("::/96"))
    for alias in "::ffff:0:0/96", "2002::/16":
        place(nodes, ipaddress.ip_network(alias), ipv4)

    bases = {"node": 0, "data": len(nodes) + 16}
    tree = b"".join(
        (bases[record[0]] + record[1] if record else len(nodes)).to_bytes(3, "big")
        for node in nodes for record in node)
    sys.stdout.buffer.write(tree + bytes(16) + data + b"\xab\xcd\xefMaxMind.com" + encode({
        "node_count": UINT32 + len(nodes).to_bytes(4, "big"),
        "record_size": UINT16 + b"\0\x18",
        "ip_version": UINT16 + b"\0\6",
        "database_type": "Test",
        "languages": b"\0\4",
        "binary_format_major_version": UINT16 + b"\0\2",
        "binary_format_minor_version": UINT16 + b"\0\0",
        "build_epoch": UINT64 + (1).to_bytes(8, "big"),
        "description": {},
    }))


main()
