# SPDX-License-Identifier: GPL-2.0
"""Usage: netlink.py KERNEL_SOURCE SPEC

Prints what a netlink client relies on, a fact a line. The linter holds the uAPI header to
the same spec.
"""
import sys

sys.path.insert(0, f"{sys.argv[1]}/tools/net/ynl")
from lib import SpecFamily  # noqa: E402 (found by the path above)

spec = SpecFamily(sys.argv[2], "")


def facts():
    yield f"family {spec.name}, version {spec.yaml.get('version', 1)}"
    for name, const in spec.consts.items():
        if const["type"] == "enum":
            yield from (f"{name} {entry.name} = {entry.value}" for entry in const.entries.values())
        elif name in ("max-name-len", "max-interfaces"):
            yield f"{name} = {const['value']}"
    for name, attrs in spec.attr_sets.items():
        yield from (f"attribute {name} {attr.name} = {attr.value}, {attr['type']}"
                    for attr in attrs.attrs.values())
    for name, op in spec.msgs.items():
        yield f"operation {name} = {op.value}, set {op['attribute-set']}"
        for mode in ("do", "dump"):
            for side, message in op.yaml.get(mode, {}).items():
                yield from (f"{name} {mode} {side} has {attr}" for attr in message["attributes"])


print("\n".join(f"netlink: {fact}" for fact in facts()))
