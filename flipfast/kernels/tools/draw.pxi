# Random grids that depend on a seed and their own number alone. draw.py is the twin.

cdef inline uint64_t mix(uint64_t seed, uint64_t step) noexcept nogil:
    cdef uint64_t word = seed + (step + 1) * 0x9E3779B97F4A7C15ULL
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ word >> 27) * 0x94D049BB133111EBULL
    return word ^ word >> 31


def draw(uint64_t seed, uint64_t first, size_t count, int cells, int weight, size_t width):
    cdef bytearray result = new_buffer(width * count)
    cdef void* out = start_of(result)
    cdef uint64_t word, grid, bit
    cdef size_t n
    cdef int top
    with nogil:
        for n in range(count):
            word = mix(seed, first + n)
            grid = word >> (64 - cells) if weight < 0 else 0
            for top in range(cells - weight, cells):
                bit = 1ULL << ((mix(word, top) >> 8) * (top + 1) >> 56)
                grid |= 1ULL << top if grid & bit else bit
            if width == 2:
                (<uint16_t*>out)[n] = <uint16_t>grid
            else:
                (<uint64_t*>out)[n] = grid
    return result
