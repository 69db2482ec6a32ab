"""Compressed input and output.

This uses the codecs' incremental objects. Their file objects wait to fill a whole buffer, and drop it at a cut.
"""

import sys
from collections.abc import Iterator
from typing import Any

from ..errors import BoardError, OptionError

GZIP_FRAME = 31  # zlib's `wbits` for a gzip header and checksum
PACKAGES = {"bz2": "bz2", "xz": "lzma", "zst": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"}


def _codec(kind: str) -> Any:
    try:
        if kind == "gz":
            return _zlib()
        return __import__(PACKAGES[kind], fromlist=["_"])
    except ImportError as error:
        if kind == "zst" and sys.version_info < (3, 14):
            raise OptionError("zst files need a package that is missing: pip install backports.zstd") from None
        raise OptionError(f"{kind} files need the module {error.name}, which this Python was built without") from None


def _zlib() -> Any:
    """Return the module for gzip. ISA-L is several times faster than zlib, but exists only for some processors."""
    try:
        from isal import isal_zlib
    except ImportError:
        import zlib

        return zlib
    return isal_zlib


def compressor(kind: str) -> Any:
    codec = _codec(kind)
    if kind == "gz":
        return codec.compressobj(1, wbits=GZIP_FRAME)
    if kind == "zst":  # the only one whose checksum has to be asked for
        return codec.ZstdCompressor(options={codec.CompressionParameter.checksum_flag: True})
    return codec.BZ2Compressor() if kind == "bz2" else codec.LZMACompressor()


def _decompressor(kind: str) -> Any:
    codec = _codec(kind)
    if kind == "gz":
        return codec.decompressobj(GZIP_FRAME)
    if kind == "zst":  # as `zstd --long=31` writes
        window = codec.DecompressionParameter.window_log_max
        return codec.ZstdDecompressor(options={window: window.bounds()[1]})
    return codec.BZ2Decompressor() if kind == "bz2" else codec.LZMADecompressor()


def unpack(pieces: Iterator[bytes], kind: str, size: int) -> Iterator[bytes]:
    """Yield an archive's contents as they arrive, up to `size` bytes at a time. Raise an error at a cut or damage."""
    stream = None  # an archive may be several streams, one after another
    for packed in pieces:
        while True:
            if stream is None:
                packed = packed.lstrip(b"\0") if kind in ("gz", "xz") else packed  # these may be padded
                if not packed:
                    break
                stream = _decompressor(kind)
            data = _decompress(stream, packed, kind, size)
            if data:
                yield data
            if stream.eof:
                packed, stream = stream.unused_data, None
                continue
            packed = getattr(stream, "unconsumed_tail", b"")  # zlib gives it back; the others keep it
            if not data and not packed:
                break
    if stream is not None:
        raise BoardError(f"the {kind} archive is cut off or corrupt (it ends in the middle of a stream)")


def _decompress(stream: Any, packed: bytes, kind: str, size: int) -> bytes:
    try:
        return bytes(stream.decompress(packed, size))
    except MemoryError:
        raise
    except Exception as error:  # every codec has errors of its own
        raise BoardError(f"the {kind} archive is cut off or corrupt ({error})") from None
