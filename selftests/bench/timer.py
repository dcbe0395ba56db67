# SPDX-License-Identifier: GPL-2.0
"""The user's end of timer.c. Everything acts on the current namespace."""
import ctypes
import fcntl
import struct

SEND, SWEEP, EMPTY_HOOK, MAP_HOOK, BYPASS, FALSE_POSITIVES, REJECTED, SEND_ONCE = range(8)


class Request(ctypes.Structure):
    _fields_ = [(name, ctypes.c_uint64) for name in
                "op words sources count next limit sent dropped timed ns map_fd forward".split()]


def call(request: Request) -> Request:
    with open("/proc/bloomnf_timer", "rb") as timer:
        fcntl.ioctl(timer, 0, request)
    return request


def send_once(sources: bytes) -> tuple[float, set[int]]:
    """For IPv4. Returns nanoseconds a packet, and the sources of those that were dropped."""
    array = ctypes.create_string_buffer(sources, len(sources))
    result = call(Request(SEND_ONCE, 1, ctypes.addressof(array), len(sources) // 4))
    return result.ns / result.count, set(struct.unpack_from(f"!{result.dropped}I", array.raw))


class Stream:
    """Source addresses, and for each a byte that says whether it is listed."""

    def __init__(self, sources: bytes, listed: bytes) -> None:
        self.sources = ctypes.create_string_buffer(sources, len(sources))
        self.listed = listed
        self.width = len(sources) // len(listed)
        self.next = 0
        self.forward = False

    def request(self, op: int, limit: int) -> Request:
        return call(Request(op, self.width // 4, ctypes.addressof(self.sources),
                            len(self.listed), self.next, limit, forward=self.forward))

    def send(self, seconds: float, drops: bool) -> float:
        """Returns nanoseconds a packet, if exactly the right packets were dropped."""
        start = self.next
        result = self.request(SEND, int(seconds * 1e9))
        self.next = result.next
        laps = (start + result.sent) // len(self.listed)
        expected = (laps * self.listed.count(1) + self.listed.count(1, 0, self.next)
                    - self.listed.count(1, 0, start)) if drops else 0
        if result.dropped != expected:
            raise RuntimeError(f"{result.dropped} of {result.sent} dropped, not {expected}")
        return float(result.ns / result.timed)

    def start(self, count: int) -> "Stream":
        return Stream(self.sources.raw[:count * self.width], self.listed[:count])

    def select(self, op: int, tries: int) -> "Stream | None":
        copy = Stream(self.sources.raw, self.listed)
        found = copy.request(op, tries).sent
        return Stream(copy.sources.raw[:found * self.width], bytes(found)) if found else None
