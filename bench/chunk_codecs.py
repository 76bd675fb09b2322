"""The libraries that compress chunks, called directly, since HDF5 may lack their plugins."""

import time
from ctypes import CDLL, Array, byref, c_char, c_size_t, c_void_p, create_string_buffer
from functools import cache
from typing import Any, Protocol

Buffer = Array[c_char]


def size_of(data: bytes | Buffer) -> c_size_t:
    return c_size_t(len(data))


class Codec(Protocol):
    """Both methods return the number of bytes that they made."""

    filters: dict[str, Any]  # for h5py's create_dataset

    def pack(self, plain: bytes, room: Buffer) -> int: ...

    def unpack(self, packed: bytes, room: Buffer) -> int: ...


class Deflate:
    def __init__(self) -> None:
        self.filters: dict[str, Any] = {"compression": "gzip", "shuffle": True}
        self.library = CDLL("libdeflate.so.0")
        self.library.libdeflate_alloc_compressor.restype = c_void_p
        self.library.libdeflate_alloc_decompressor.restype = c_void_p
        self.packer = c_void_p(self.library.libdeflate_alloc_compressor(1))
        self.unpacker = c_void_p(self.library.libdeflate_alloc_decompressor())

    def pack(self, plain: bytes, room: Buffer) -> int:
        compress = self.library.libdeflate_zlib_compress
        return int(compress(self.packer, plain, size_of(plain), room, size_of(room)))

    def unpack(self, packed: bytes, room: Buffer) -> int:
        count = c_size_t()
        self.library.libdeflate_zlib_decompress(
            self.unpacker, packed, size_of(packed), room, size_of(room), byref(count)
        )
        return count.value


class Zstd:
    def __init__(self) -> None:
        self.filters: dict[str, Any] = {"compression": 32015, "shuffle": True}
        self.library = CDLL("libzstd.so.1")
        self.library.ZSTD_createDCtx.restype = c_void_p
        self.unpacker = c_void_p(self.library.ZSTD_createDCtx())

    def pack(self, plain: bytes, room: Buffer) -> int:
        return int(self.library.ZSTD_compress(room, size_of(room), plain, size_of(plain), 1))

    def unpack(self, packed: bytes, room: Buffer) -> int:
        decompress = self.library.ZSTD_decompressDCtx
        return int(decompress(self.unpacker, room, size_of(room), packed, size_of(packed)))


class Blosc:
    """LZ4, after blosc's own shuffle of 16-bit values."""

    def __init__(self) -> None:
        self.filters: dict[str, Any] = {"compression": 32001, "shuffle": False}
        self.library = CDLL("libblosc.so.1")

    def pack(self, plain: bytes, room: Buffer) -> int:
        level, shuffles, width, any_block, threads = 5, 1, c_size_t(2), c_size_t(0), 1
        buffers = (size_of(plain), plain, room, size_of(room))
        compress = self.library.blosc_compress_ctx
        return int(compress(level, shuffles, width, *buffers, b"lz4", any_block, threads))

    def unpack(self, packed: bytes, room: Buffer) -> int:
        return int(self.library.blosc_decompress_ctx(packed, room, size_of(room), 1))


@cache
def load_codec(name: str) -> Codec:
    codecs: dict[str, type[Codec]] = {"deflate": Deflate, "zstd": Zstd, "blosc": Blosc}
    return codecs[name]()


def pack(codec: Codec, plain: bytes) -> tuple[bytes, float]:
    """Also gives the processor seconds of the library's call."""
    room = create_string_buffer(2 * len(plain) + 1024)
    start = time.thread_time()
    count = codec.pack(plain, room)
    seconds = time.thread_time() - start
    if count <= 0:
        raise RuntimeError("cannot compress a chunk")
    return bytes(memoryview(room)[:count]), seconds


def unpack(codec: Codec, packed: bytes, count: int) -> tuple[bytes, float]:
    """Also gives the processor seconds of the library's call."""
    room = create_string_buffer(count)
    start = time.thread_time()
    made = codec.unpack(packed, room)
    seconds = time.thread_time() - start
    if made != count:
        raise RuntimeError("cannot inflate a chunk")
    return room.raw, seconds
