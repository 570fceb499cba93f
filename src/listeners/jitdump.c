/* jit-PID.dump, from which `perf inject --jit` makes one ELF file for each function. */
#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "record_file.h"
#include "unwind.h"

enum {
    MAGIC = 0x4A695444,
    VERSION = 1,
    HEADER_SIZE = 40
};
enum {
    JIT_CODE_LOAD = 0,
    JIT_CODE_DEBUG_INFO = 2,
    JIT_CODE_UNWINDING_INFO = 4
};
enum {
    EH_FRAME_ALIGNMENT = 8,
    MIN_CODE_PER_TAIL = 8
};

typedef struct jitdump {
    spn_record_file *file;
    void *marker;
    uint64_t code_count;
} jitdump;

/* The clock of `perf record -k mono`. */
static uint64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* ---- Records ---- */

static size_t begin_record(spi_bytes *buffer, uint32_t kind, uint64_t time) {
    size_t start = buffer->size;
    spi_bytes_u32(buffer, kind);
    spi_bytes_u32(buffer, 0); /* its size */
    spi_bytes_u64(buffer, time);
    return start;
}

static void end_record(spi_bytes *buffer, size_t start) {
    uint32_t size = (uint32_t)(buffer->size - start);
    spi_bytes_patch(buffer, start + sizeof(uint32_t), &size, sizeof size);
}

static void put_line(spi_bytes *buffer, const spn_code *code, const spn_line *line, size_t offset) {
    spi_bytes_u64(buffer, (uintptr_t)code->start + offset);
    spi_bytes_u32(buffer, line->line);
    spi_bytes_u32(buffer, 0); /* discriminator */
    spi_bytes_c_string(buffer, code->frames[line->frame].file);
}

static void put_debug_info(spi_bytes *buffer, const spn_code *code, uint64_t time) {
    size_t record = begin_record(buffer, JIT_CODE_DEBUG_INFO, time);
    spi_bytes_u64(buffer, (uintptr_t)code->start);
    spi_bytes_u64(buffer, code->line_count + 1);
    for (size_t index = 0; index < code->line_count; index++) {
        put_line(buffer, code, &code->lines[index], code->lines[index].offset);
    }
    /* perf ends the table at the last entry, which would leave the last line no code. */
    put_line(buffer, code, &code->lines[code->line_count - 1], code->size);
    end_record(buffer, record);
}

/*
 * perf reads unwinding tables as if they lay in memory just after the code, where the engine will
 * put its next function. So they take the place of the code's tail, which in a large function is
 * traps and data. A small one has no tail to spare, and is unwound by its frame pointer.
 *
 * Returns how much of the code is left for the load record.
 */
static size_t put_unwinding_info(spi_bytes *buffer, const spn_code *code, uint64_t time) {
    size_t tables_size = spn_eh_frame_size(&code->unwind) + SPN_EH_FRAME_HEADER_SIZE;
    bool has_room = code->size >= MIN_CODE_PER_TAIL * tables_size;
    size_t kept = code->size;

    size_t record = begin_record(buffer, JIT_CODE_UNWINDING_INFO, time);
    spi_bytes_u64(buffer, has_room ? tables_size : SPN_EH_FRAME_HEADER_SIZE);
    spi_bytes_u64(buffer, SPN_EH_FRAME_HEADER_SIZE);
    spi_bytes_u64(buffer, has_room ? tables_size : 0); /* how much counts as mapped */
    if (has_room) {
        kept = (code->size - tables_size) / EH_FRAME_ALIGNMENT * EH_FRAME_ALIGNMENT;
        spn_put_eh_frame(buffer, code, kept);
        spn_put_eh_frame_header(buffer, code, kept);
    } else {
        spn_put_empty_eh_frame_header(buffer);
    }
    end_record(buffer, record);
    return kept;
}

static void put_load(jitdump *dump, const spn_code *code, size_t size, uint64_t time) {
    spi_bytes *buffer = &dump->file->pending;
    size_t record = begin_record(buffer, JIT_CODE_LOAD, time);
    spi_bytes_u32(buffer, (uint32_t)getpid());
    spi_bytes_u32(buffer, (uint32_t)syscall(SYS_gettid));
    spi_bytes_u64(buffer, (uintptr_t)code->start); /* where it runs */
    spi_bytes_u64(buffer, (uintptr_t)code->start); /* where it lies */
    spi_bytes_u64(buffer, size);
    spi_bytes_u64(buffer, dump->code_count++);
    spi_bytes_c_string(buffer, code->symbol);
    spi_bytes_append(buffer, code->start, size);
    end_record(buffer, record);
}

/* perf gives lines and unwinding tables to the next load, whichever function that is. */
static bool write_function(void *state, const spn_code *code, void **note, spn_problem *problem) {
    (void)note;
    jitdump *dump = state;
    uint64_t time = now_ns();
    if (code->line_count > 0) {
        put_debug_info(&dump->file->pending, code, time);
    }
    size_t size = put_unwinding_info(&dump->file->pending, code, time);
    put_load(dump, code, size, time);
    return spn_record_file_commit(dump->file, problem);
}

/* ---- The file ---- */

static bool write_header(spn_record_file *file, spn_problem *problem) {
    const uint32_t words[] = {MAGIC, VERSION, HEADER_SIZE, EM_X86_64, 0, (uint32_t)getpid()};
    spi_bytes_append(&file->pending, words, sizeof words);
    spi_bytes_u64(&file->pending, now_ns());
    spi_bytes_u64(&file->pending, 0); /* flags */
    return spn_record_file_commit(file, problem);
}

/* perf learns of the file by seeing it mapped as code. */
static bool map_marker(jitdump *dump, spn_problem *problem) {
    dump->marker =
        mmap(NULL, HEADER_SIZE, PROT_READ | PROT_EXEC, MAP_PRIVATE, dump->file->descriptor, 0);
    return dump->marker != MAP_FAILED ||
           spn_fail(problem, "cannot map %s: %s. Use a folder that is not mounted noexec",
                    dump->file->path, strerror(errno));
}

static bool open_dump(void **state, const char *folder, spn_problem *problem) {
    jitdump *dump = calloc(1, sizeof *dump);
    if (dump == NULL) {
        return spn_fail(problem, "out of memory");
    }
    dump->file = spn_record_file_create(folder, "jit", "dump", problem);
    if (dump->file != NULL && write_header(dump->file, problem) && map_marker(dump, problem)) {
        *state = dump;
        return true;
    }
    if (dump->file != NULL) {
        unlink(dump->file->path);
        spn_record_file_close(dump->file);
    }
    free(dump);
    return false;
}

static void close_dump(void *state) {
    jitdump *dump = state;
    munmap(dump->marker, HEADER_SIZE);
    spn_record_file_close(dump->file);
    free(dump);
}

const spn_listener spn_jitdump_listener = {
    .name = "jitdump", .open = open_dump, .code_loaded = write_function, .close = close_dump};
