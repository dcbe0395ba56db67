# SPDX-License-Identifier: GPL-2.0
"""Makes and fills BPF maps."""
import ctypes
import os
import struct

SYS_BPF = 321
MAP_CREATE, MAP_UPDATE_BATCH = 0, 26
HASH, LPM_TRIE = 1, 11
NO_PREALLOC = 1
libc = ctypes.CDLL(None, use_errno=True)


def call(command: int, attributes: bytes) -> int:
    buffer = ctypes.create_string_buffer(attributes, len(attributes))
    result: int = libc.syscall(SYS_BPF, command, buffer, len(attributes))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def fill(fd: int, keys: bytes, key_size: int, values: bytes) -> None:
    key_array = ctypes.create_string_buffer(keys, len(keys))
    value_array = ctypes.create_string_buffer(values, len(values))
    call(MAP_UPDATE_BATCH, struct.pack("4Q2I", 0, 0, ctypes.addressof(key_array),
                                       ctypes.addressof(value_array), len(keys) // key_size, fd))


def make_map(keys: bytes, key_size: int, is_trie: bool) -> int:
    """Returns its descriptor. A value is one byte."""
    count = len(keys) // key_size
    fd = call(MAP_CREATE, struct.pack("5I", LPM_TRIE if is_trie else HASH, key_size, 1, count,
                                      NO_PREALLOC if is_trie else 0))
    fill(fd, keys, key_size, bytes(count))
    return fd
