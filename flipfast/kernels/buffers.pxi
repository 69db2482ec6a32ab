# Declarations and buffers that all the kernels share.

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize, PyByteArray_Resize
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from array import array

from .contract import KernelAnswers, Scanned, pack, span

cdef extern from "cpu.h" nogil:
    enum:
        PORTABLE, AVX2, NEON
    bint cpu_runs(int isa)
    uint32_t count_bits(uint64_t word)
    const bint FREE_THREADED "CYTHON_COMPILING_IN_CPYTHON_FREETHREADING"  # Cython itself defines this.

cdef enum:
    WANT_PRESSES = 1
    WANT_TIES = 2

# glibc would map and unmap the kernels' large buffers on every call. Freeing one larger block raises its threshold for
# that (mallopt(3), M_MMAP_THRESHOLD), so it reuses them instead. The block is never touched.
bytes(24 << 20)


cdef bytearray new_buffer(size_t size):
    """Allocate a buffer without clearing it."""
    return PyByteArray_FromStringAndSize(NULL, size)


cdef inline void* start_of(bytearray buffer) noexcept:
    return PyByteArray_AS_STRING(buffer)


cdef class AnswerBuffers:
    """Holds the answers to `count` boards. The pointer to a part that is not wanted is NULL."""
    cdef bytearray distance_bytes, press_bytes, way_bytes, hint_bytes
    cdef int32_t* distances
    cdef uint8_t* presses
    cdef int64_t* ways
    cdef uint8_t* hints

    def __cinit__(self, size_t count, size_t width, int wanted):
        self.distance_bytes = new_buffer(4 * count)
        self.distances = <int32_t*>start_of(self.distance_bytes)
        if wanted >= WANT_PRESSES:
            self.press_bytes = new_buffer(width * count)
            self.presses = <uint8_t*>start_of(self.press_bytes)
        if wanted >= WANT_TIES:
            self.way_bytes = new_buffer(8 * count)
            self.hint_bytes = new_buffer(width * count)
            self.ways = <int64_t*>start_of(self.way_bytes)
            self.hints = <uint8_t*>start_of(self.hint_bytes)

    cdef result(self):
        distances = memoryview(self.distance_bytes).cast("i")
        ways = memoryview(self.way_bytes).cast("q") if self.ways else ()
        return KernelAnswers(distances, self.press_bytes or b"", ways, self.hint_bytes or b"")
