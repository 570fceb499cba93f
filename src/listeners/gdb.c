/* GDB's JIT interface: a list of object files in memory, and a function that GDB breaks at. */
#include <stdlib.h>

#include "elf_object.h"

typedef struct jit_code_entry {
    struct jit_code_entry *next;
    struct jit_code_entry *previous;
    uint8_t *object;
    uint64_t object_size;
} jit_code_entry;

enum {
    JIT_NO_ACTION,
    JIT_REGISTER,
    JIT_UNREGISTER
};

/* GDB finds these two by name in each library. They are hidden, since Node may have its own. */
__attribute__((visibility("hidden"), used)) struct {
    uint32_t version;
    uint32_t action;
    jit_code_entry *relevant;
    jit_code_entry *first;
} __jit_debug_descriptor = {.version = 1};

__attribute__((visibility("hidden"), noinline, used)) void __jit_debug_register_code(void) {
    __asm__ volatile("" ::: "memory");
}

static void notify(uint32_t action, jit_code_entry *entry) {
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.relevant = entry;
    __jit_debug_register_code();
    __jit_debug_descriptor.action = JIT_NO_ACTION;
    __jit_debug_descriptor.relevant = NULL;
}

/* The list is kept even with no debugger, since one may attach later. */
static bool open_list(void **state, const char *folder, spn_problem *problem) {
    (void)state, (void)folder, (void)problem;
    return true;
}

static bool add_entry(void *state, const spn_code *code, void **note, spn_problem *problem) {
    (void)state;
    spi_bytes object = {0};
    spn_put_elf_object(&object, code);
    jit_code_entry *entry = object.has_failed ? NULL : malloc(sizeof *entry);
    if (entry == NULL) {
        spi_bytes_free(&object);
        return spn_fail(problem, "out of memory");
    }
    *entry = (jit_code_entry){__jit_debug_descriptor.first, NULL, object.data, object.size};
    if (entry->next != NULL) {
        entry->next->previous = entry;
    }
    __jit_debug_descriptor.first = entry;
    notify(JIT_REGISTER, entry);
    *note = entry;
    return true;
}

static void remove_entry(void *state, const uint8_t *start, void *note) {
    (void)state, (void)start;
    jit_code_entry *entry = note;
    if (entry->next != NULL) {
        entry->next->previous = entry->previous;
    }
    if (entry->previous != NULL) {
        entry->previous->next = entry->next;
    } else {
        __jit_debug_descriptor.first = entry->next;
    }
    notify(JIT_UNREGISTER, entry);
    free(entry->object);
    free(entry);
}

/* With no rules for a function, GDB trusts rbp only if the first instruction saves it. */
const spn_listener spn_gdb_listener = {.name = "gdb",
                                       .open = open_list,
                                       .code_loaded = add_entry,
                                       .code_freed = remove_entry,
                                       .wants_code_in_files = true};
