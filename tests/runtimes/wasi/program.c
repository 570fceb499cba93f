/* program.wasm STEP...: takes the steps in order. */
#include <errno.h>
#include <samplepoint/scope.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void work(const char *name, double duration_ms) {
    double end = now_ms() + duration_ms;
    while (now_ms() < end) {
        SP_SCOPE(name);
        for (double pause_end = now_ms() + 1; now_ms() < pause_end;) {
        }
    }
}

static void print_file(const char *path) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    if (file == NULL) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    for (int character = getc(file); character != EOF; character = getc(file)) {
        putchar(character);
    }
    fclose(file);
}

/* Grows by a page at a time, as malloc does, with a system call after each. */
static void grow_memory(long pages) {
    for (; pages > 0; pages--) {
        __builtin_wasm_memory_grow(0, 1);
        putchar('.');
        fflush(stdout);
    }
}

static void take_step(const char *verb, const char *operand) {
    if (strcmp(verb, "work") == 0) {
        work("work", strtod(operand, NULL));
    } else if (strcmp(verb, "say") == 0) {
        puts(operand);
        fflush(stdout);
    } else if (strcmp(verb, "count") == 0) {
        for (long left = strtol(operand, NULL, 10); left > 0; left--) {
            printf("%ld\n", left);
        }
    } else if (strcmp(verb, "grow") == 0) {
        grow_memory(strtol(operand, NULL, 10));
    } else if (strcmp(verb, "cat") == 0) {
        print_file(operand);
    } else if (strcmp(verb, "env") == 0) {
        const char *value = getenv(operand);
        puts(value != NULL ? value : "unset");
    } else if (strcmp(verb, "exit") == 0) {
        SP_SCOPE("left open");
        exit((int)strtol(operand, NULL, 10));
    } else if (strcmp(verb, "abort") == 0) {
        abort();
    } else if (strcmp(verb, "trap") == 0) {
        __builtin_trap();
    }
}

__attribute__((constructor)) static void announce_start(void) {
    printf("started with errno %d\n", errno);
}

int main(int argc, char **argv) {
    for (int index = 1; index < argc; index++) {
        char *operand = argv[index] + strcspn(argv[index], "=");
        if (*operand != '\0') {
            *operand++ = '\0';
        }
        take_step(argv[index], operand);
    }
    return EXIT_SUCCESS;
}
