/* Stands in for OProfile's libopagent. It writes each call to $TOOL_LOG, as a line of JSON. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct debug_line_info {
    unsigned long vma;
    unsigned int lineno;
    const char *filename;
};

void *op_open_agent(void) {
    const char *path = getenv("TOOL_LOG");
    errno = EACCES;
    return path != NULL ? fopen(path, "w") : NULL;
}

int op_close_agent(void *log) {
    fputs("{\"call\":\"close\"}\n", log);
    return fclose(log);
}

/* Only Lua's names are known to need no escapes. */
static void write_plain(FILE *log, const char *text) {
    for (; *text != '\0'; text++) {
        fputc(*text == '"' || *text == '\\' ? '_' : *text, log);
    }
}

int op_write_native_code(void *log, const char *symbol, uint64_t vma, const void *code,
                         const unsigned int size) {
    (void)code;
    fprintf(log, "{\"call\":\"code\",\"address\":%lu,\"size\":%u,\"name\":\"", vma, size);
    write_plain(log, symbol);
    fputs("\"}\n", log);
    return 0;
}

int op_write_debug_line_info(void *log, const void *code, size_t count,
                             const struct debug_line_info *lines) {
    fprintf(log, "{\"call\":\"lines\",\"address\":%lu,\"lines\":[", (uintptr_t)code);
    for (size_t index = 0; index < count; index++) {
        fprintf(log, "%s{\"address\":%lu,\"line\":%u,\"file\":\"%s\"}", index > 0 ? "," : "",
                lines[index].vma, lines[index].lineno, lines[index].filename);
    }
    fputs("]}\n", log);
    return 0;
}

int op_unload_native_code(void *log, uint64_t vma) {
    fprintf(log, "{\"call\":\"unload\",\"address\":%lu}\n", vma);
    return 0;
}
