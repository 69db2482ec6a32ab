# What native.pyx uses of the C headers.

cdef extern from "cpu.h" nogil:
    enum:
        PORTABLE, AVX2, NEON
    bint cpu_runs(int isa)
    uint32_t count_bits(uint64_t word)

cdef extern from "scan.h" nogil:
    enum:
        MAX_RECORD
    ctypedef struct layout:
        size_t length
    void layout_init(layout* self, const uint8_t* record, size_t length, const uint16_t* places, size_t cells,
                     uint8_t off, uint8_t on, bint any_case)
    size_t scan_records(int isa, const layout* self, const uint8_t* data, size_t size, uint64_t* boards)

cdef extern from "lightest.h" nogil:
    ctypedef struct cosets:
        uint64_t unmet
        const uint64_t* goals
        const uint64_t* quiet
        size_t goal_count, quiet_count
    void find_lightest(int isa, cosets of, const uint64_t* starts, size_t count, int8_t* distances, uint64_t* presses)

cdef extern from "walsh.h" nogil:
    enum:
        PEAK_SCRATCH
    ctypedef struct terms:
        const uint64_t* signatures
        const int32_t* weights
        size_t count
    ctypedef struct peak:
        int32_t score
        uint64_t counter
    peak find_peak(int isa, terms of, uint64_t first, uint64_t stop, char* scratch)

cdef extern from "render.h" nogil:
    enum:
        STEP, INDEX_DIGITS, RENDER_SLACK, INDEX, DISTANCE
    ctypedef struct piece:
        int source, shift
        size_t stride
        const char* texts
        uint32_t lengths[512]
    char* render_distances(const piece* line, const int8_t* distances, size_t count, char* out)
    char* render_lines(const piece* pieces, size_t split, size_t total, const uint64_t* boards,
                       const int8_t* distances, const uint64_t* presses, size_t count, uint64_t index, char* out)
