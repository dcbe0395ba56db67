# SPDX-License-Identifier: GPL-2.0
"""Usage: spec.py KERNEL_SOURCE SPEC HEADER

Checks a netlink spec against the kernel's schema, and prints C that compiles only if
the header gives every name the spec's number.
"""
import re
import sys

source, spec_path, header_path = sys.argv[1:]
sys.path.insert(0, f"{source}/tools/net/ynl")
from lib import SpecFamily  # noqa: E402 (found by the path above)

spec = SpecFamily(spec_path, f"{source}/Documentation/netlink/genetlink.yaml")


def numbers():
    yield f"{spec.name}-family-version", spec.yaml.get("version", 1)
    for name, const in spec.consts.items():
        if const["type"] == "const":
            yield f"{spec.name}-{name}", const["value"]
        else:
            for entry in const.entries.values():
                yield f"{spec.name}-{name}-{entry.name}", entry.user_value()
    for attrs in spec.attr_sets.values():
        if not attrs.subset_of:
            prefix = attrs.yaml.get("name-prefix", f"{spec.name}-a-{attrs.name}-")
            yield from ((prefix + attr.name, attr.value) for attr in attrs.attrs.values())
            yield prefix + "max", max(attrs.attrs_by_val)
    yield from ((f"{spec.name}-cmd-{name}", op.value) for name, op in spec.msgs.items())
    yield f"{spec.name}-cmd-max", max(op.value for op in spec.msgs.values())


expected = {name.upper().replace("-", "_"): value for name, value in numbers()}
with open(header_path) as header:
    text = header.read()
print(text)
for name, value in expected.items():
    print(f'_Static_assert({name} == {value}, "the spec makes {name} {value}");')
for name in set(re.findall(r"\bBLOOMNF_\w+", text)) - set(expected) - {"BLOOMNF_FAMILY_NAME"}:
    print(f"#error the spec has no {name}")
