# Counts and reads many distances. distances.py is the twin.

cdef enum:
    NO_NUMBER = -2
    TALLIES = 8


def histogram(const int32_t[::1] distances, size_t most):
    # Equal distances often follow each other, and with one tally each would wait for the last.
    cdef bytearray storage = bytearray(4 * TALLIES * (most + 2))
    cdef uint32_t* tallies = <uint32_t*>start_of(storage)
    cdef const int32_t* values = &distances[0]
    cdef size_t n, lane, count = distances.shape[0]
    cdef int32_t group[TALLIES]
    with nogil:
        for n in range(count // TALLIES):
            memcpy(group, values + n * TALLIES, sizeof(group))
            for lane in range(<size_t>TALLIES):
                tallies[(group[lane] + 1) * TALLIES + lane] += 1
        for n in range(count - count % TALLIES, count):
            tallies[(values[n] + 1) * TALLIES] += 1
    totals = [sum([tallies[n * TALLIES + lane] for lane in range(<size_t>TALLIES)]) for n in range(most + 2)]
    return {entry - 1: total for entry, total in enumerate(totals) if total}


cdef int32_t parse_distance(const uint8_t* text, size_t length) noexcept nogil:
    cdef int32_t number = 0
    cdef size_t at
    if length == 10 and (text[0] == c"I" or text[0] == c"i") and not memcmp(text + 1, b"mpossible", 9):
        return -1
    if length == 0 or (length == 2 and not memcmp(text, b"-1", 2)):
        return -1
    if length > 9:
        return NO_NUMBER
    for at in range(length):
        if not c"0" <= text[at] <= c"9":
            return NO_NUMBER
        number = 10 * number + text[at] - c"0"
    return number


def parse_distances(texts):
    cdef column source = column_of(texts)
    cdef size_t n, count = len(texts.starts)
    cdef bytearray result = new_buffer(4 * count)
    cdef int32_t* out = <int32_t*>start_of(result)
    with nogil:
        for n in range(count):
            out[n] = parse_distance(source.data + source.starts[n], source.ends[n] - source.starts[n])
    return memoryview(result).cast("i")
