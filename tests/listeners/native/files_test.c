/* The two listeners that write files. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "testing.h"

enum {
    THREADS = 8,
    FUNCTIONS_PER_THREAD = 200,
    CODE_SIZE = 1024
};

/* From perf's specification of the format. */
enum {
    HEADER_SIZE = 40,
    LOAD = 0,
    DEBUG_INFO = 2,
    UNWINDING_INFO = 4,
    FIRST_FIELD = 16,
    MAPPED_SIZE = 32,
    LOAD_ADDRESS = 24,
    LOAD_SIZE = 40,
    LOAD_NAME = 56,
    FIRST_LINE_FILE = 48
};

static const uint8_t memory[THREADS][FUNCTIONS_PER_THREAD][CODE_SIZE];
static char folder[64], map_path[100], dump_path[100], victim_path[100];
static uint8_t contents[4 << 20];
static spn_hub *hub;

static int set_up(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "files-test-XXXXXX");
    assert_non_null(mkdtemp(folder));
    snprintf(map_path, sizeof map_path, "%s/perf-%d.map", folder, (int)getpid());
    snprintf(dump_path, sizeof dump_path, "%s/jit-%d.dump", folder, (int)getpid());
    snprintf(victim_path, sizeof victim_path, "%s/victim", folder);
    hub = new_hub();
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    remove(map_path);
    remove(dump_path);
    remove(victim_path);
    return remove(folder);
}

static size_t read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(contents, 1, sizeof contents - 1, file);
    contents[size] = '\0';
    fclose(file);
    return size;
}

static uint64_t number_at(const uint8_t *bytes, size_t size) {
    uint64_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

static const uint8_t *take_record(const uint8_t **next, uint32_t kind) {
    const uint8_t *record = *next;
    assert_int_equal(number_at(record, 4), kind);
    *next += number_at(record + 4, 4);
    return record;
}

/* Returns how many functions the dump holds, each as three records that belong together. */
static size_t count_whole_functions(void) {
    const uint8_t *end = contents + read_file(dump_path);
    const uint8_t *next = contents + HEADER_SIZE;
    size_t count = 0;
    for (; next < end; count++) {
        const uint8_t *lines = take_record(&next, DEBUG_INFO);
        const uint8_t *unwinding = take_record(&next, UNWINDING_INFO);
        const uint8_t *code = take_record(&next, LOAD);
        assert_int_equal(number_at(lines + FIRST_FIELD, 8), number_at(code + LOAD_ADDRESS, 8));
        assert_string_equal((const char *)lines + FIRST_LINE_FILE, (const char *)code + LOAD_NAME);

        /* What perf maps must not reach the next function. */
        uint64_t tables_size = number_at(unwinding + MAPPED_SIZE, 8);
        assert_true(tables_size > 0);
        assert_in_range(number_at(code + LOAD_SIZE, 8) + tables_size, CODE_SIZE - 7, CODE_SIZE);
    }
    assert_ptr_equal(next, end);
    return count;
}

static void *load_functions(void *thread) {
    for (int index = 0; index < FUNCTIONS_PER_THREAD; index++) {
        char name[40];
        snprintf(name, sizeof name, "f%d_%d", (int)(uintptr_t)thread, index);
        spn_code code = code_at(name, memory[(uintptr_t)thread][index], CODE_SIZE);
        code.frames = &(spn_frame){name, name, 1};
        code.lines = &(spn_line){0, 0, 1};
        code.frame_count = code.line_count = 1;
        spn_hub_load(hub, &code);
    }
    return NULL;
}

TEST(a_functions_records_stay_together_when_threads_report_at_once) {
    assert_true(spn_hub_add(hub, &spn_jitdump_listener, folder));
    pthread_t threads[THREADS];
    for (uintptr_t index = 0; index < THREADS; index++) {
        assert_int_equal(pthread_create(&threads[index], NULL, load_functions, (void *)index), 0);
    }
    for (size_t index = 0; index < THREADS; index++) {
        pthread_join(threads[index], NULL);
    }
    assert_true(spn_hub_close(hub));
    assert_int_equal(count_whole_functions(), THREADS * FUNCTIONS_PER_THREAD);
}

TEST(a_file_that_cannot_grow_ends_with_a_whole_function) {
    assert_true(spn_hub_add(hub, &spn_jitdump_listener, folder));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4 * CODE_SIZE, usual.rlim_max});
    load_functions(0);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_false(spn_hub_close(hub));
    assert_non_null(strstr(problems, "File too large. Raise the limit"));
    assert_int_equal(count_whole_functions(), 3);
}

TEST(a_link_in_the_maps_place_is_replaced_and_not_followed) {
    FILE *victim = fopen(victim_path, "w");
    assert_non_null(victim);
    fputs("precious", victim);
    fclose(victim);
    assert_int_equal(symlink("victim", map_path), 0);

    assert_true(spn_hub_add(hub, &spn_perf_map_listener, folder));
    load(hub, "f (t.lua:1)", memory[0][0], 0x2A);
    assert_true(spn_hub_close(hub));

    read_file(victim_path);
    assert_string_equal((char *)contents, "precious");
    char line[80];
    snprintf(line, sizeof line, "%lx 2a f (t.lua:1)\n", (unsigned long)memory[0][0]);
    read_file(map_path);
    assert_string_equal((char *)contents, line);
    struct stat status;
    assert_int_equal(lstat(map_path, &status), 0);
    assert_int_equal(status.st_mode, S_IFREG | S_IRUSR | S_IWUSR);
}

TEST(what_cannot_be_replaced_is_left_alone) {
    assert_int_equal(mkdir(map_path, S_IRWXU), 0);
    assert_false(spn_hub_add(hub, &spn_perf_map_listener, folder));
    spn_hub_close(hub);
    assert_non_null(strstr(problems, "File exists. Remove what is there"));
}

#define ENTRY(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_functions_records_stay_together_when_threads_report_at_once),
        ENTRY(a_file_that_cannot_grow_ends_with_a_whole_function),
        ENTRY(a_link_in_the_maps_place_is_replaced_and_not_followed),
        ENTRY(what_cannot_be_replaced_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
