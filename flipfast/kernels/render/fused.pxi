# Runs a Scanner, a Table and a Renderer in one loop. It has no twin: pure Python takes the three steps in turn.

cdef extern from "render/fused.h" nogil:
    ctypedef struct fusion:
        const layout* of
        const int8_t* table
        const pair* pairs
        int32_t side
        lines lines
        char* out
        size_t count, impossible
    void answer_records(void* context, const uint8_t* data, size_t size) noexcept


cdef class Fused:
    cdef Scanner scanner
    cdef Table table
    cdef Renderer renderer

    def answer(self, const uint8_t[::1] data):
        cdef bytearray text = self.output_buffer(data.shape[0])
        cdef fusion job = self.job(text)
        with nogil:
            answer_records(&job, &data[0], data.shape[0])
        return result_of(job, text)

    def answer_file(self, int descriptor, uint64_t offset, size_t size):
        cdef bytearray text = self.output_buffer(size)
        cdef fusion job = self.job(text)
        cdef bint done
        with nogil:
            done = scan_mapped(answer_records, &job, descriptor, offset, size)
        return result_of(job, text) if done else None

    cdef bytearray output_buffer(self, size_t size):
        return new_buffer(size // self.scanner.layout.length * self.renderer.longest + RENDER_SLACK)

    cdef fusion job(self, bytearray text):
        return fusion(&self.scanner.layout, &self.table.distances[0], self.renderer.pairs, self.renderer.side,
                      self.renderer.lines, <char*>start_of(text), 0, 0)


cdef result_of(fusion job, bytearray text):
    return job.count, job.impossible, memoryview(text)[:job.out - <char*>start_of(text)]


def fuse(Scanner scanner not None, Table table not None, Renderer renderer not None):
    if scanner.isa == PORTABLE or not scanner.layout.all_fixed or scanner.layout.width != 2 or not renderer.pairs:
        return None
    cdef Fused made = Fused()
    made.scanner = scanner
    made.table = table
    made.renderer = renderer
    return made
