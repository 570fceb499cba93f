#include "testing.h"

static const uint8_t memory[1000];
static char heard[1000];

static bool open_log(void **state, const char *folder, spn_problem *problem) {
    (void)state;
    heard[0] = '\0';
    return folder != NULL || spn_fail(problem, "no folder");
}

/* The note is the symbol's first letter. */
static bool log_load(void *state, const spn_code *code, void **note, spn_problem *problem) {
    (void)state, (void)problem;
    char text[40];
    snprintf(text, sizeof text, "%s at %d", code->symbol, (int)(code->start - memory));
    append(heard, sizeof heard, "load", text);
    *note = (void *)(uintptr_t)code->symbol[0];
    return true;
}

static void log_free(void *state, const uint8_t *start, void *note) {
    (void)state;
    char text[40];
    snprintf(text, sizeof text, "%c at %d", (char)(uintptr_t)note, (int)(start - memory));
    append(heard, sizeof heard, "free", text);
}

static bool refuse_load(void *state, const spn_code *code, void **note, spn_problem *problem) {
    (void)state, (void)note;
    return spn_fail(problem, "no room for %s", code->symbol);
}

static const spn_listener logger = {"logger", open_log, log_load, log_free};
static const spn_listener refuser = {"refuser", open_log, refuse_load, log_free};

static spn_hub *logged_hub(void) {
    spn_hub *hub = new_hub();
    assert_true(spn_hub_add(hub, &logger, "."));
    return hub;
}

TEST(freed_code_is_told_once_with_its_note) {
    spn_hub *hub = logged_hub();
    load(hub, "f", memory + 100, 50);
    spn_hub_unload(hub, memory + 101);
    spn_hub_unload(hub, memory + 500);
    assert_string_equal(heard, "load: f at 100\n");

    spn_hub_unload(hub, memory + 100);
    spn_hub_unload(hub, memory + 100);
    assert_true(spn_hub_close(hub));
    assert_string_equal(heard, "load: f at 100\nfree: f at 100\n");
}

TEST(new_code_frees_all_that_it_overlaps_and_not_its_neighbours) {
    spn_hub *hub = logged_hub();
    load(hub, "a", memory, 100);
    load(hub, "b", memory + 100, 10);
    load(hub, "c", memory + 150, 60);
    load(hub, "d", memory + 210, 10);
    heard[0] = '\0';
    load(hub, "e", memory + 100, 51);
    spn_hub_close(hub);

    assert_int_equal(strlen(heard), 3 * strlen("free: b at 100\n"));
    assert_non_null(strstr(heard, "free: b at 100\n"));
    assert_non_null(strstr(heard, "free: c at 150\n"));
    assert_string_equal(strstr(heard, "load"), "load: e at 100\n");
}

TEST(repeated_and_empty_code_is_not_passed_on) {
    spn_hub *hub = logged_hub();
    load(hub, "f", memory, 50);
    load(hub, "f", memory, 50);
    load(hub, "nothing", memory + 10, 0);
    spn_hub_close(hub);
    assert_string_equal(heard, "load: f at 0\n");
}

TEST(moved_code_keeps_its_name) {
    spn_hub *hub = logged_hub();
    load(hub, "f", memory, 50);
    spn_hub_move(hub, memory, memory + 20);
    spn_hub_move(hub, memory + 500, memory + 600);
    spn_hub_close(hub);
    assert_string_equal(heard, "load: f at 0\nfree: f at 0\nload: f at 20\n");
}

TEST(code_in_a_file_goes_only_to_listeners_that_want_it) {
    spn_listener eager = logger;
    eager.wants_code_in_files = true;
    spn_hub *hub = new_hub();
    assert_true(spn_hub_add(hub, &refuser, "."));
    assert_true(spn_hub_add(hub, &eager, "."));
    spn_hub_load(hub,
                 &(spn_code){.symbol = "f", .start = memory, .size = 50, .is_in_a_file = true});

    assert_true(spn_hub_close(hub));
    assert_string_equal(heard, "load: f at 0\n");
}

TEST(a_listener_that_fails_is_reported_once_and_the_others_go_on) {
    spn_hub *hub = new_hub();
    assert_false(spn_hub_add(hub, &logger, NULL));
    assert_true(spn_hub_add(hub, &refuser, "."));
    assert_true(spn_hub_add(hub, &logger, "."));
    load(hub, "f", memory, 50);
    load(hub, "g", memory, 50);

    assert_false(spn_hub_close(hub));
    assert_string_equal(problems, "logger: no folder\nrefuser: no room for f\n");
    assert_string_equal(heard, "load: f at 0\nfree: f at 0\nload: g at 0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(freed_code_is_told_once_with_its_note),
        cmocka_unit_test(new_code_frees_all_that_it_overlaps_and_not_its_neighbours),
        cmocka_unit_test(repeated_and_empty_code_is_not_passed_on),
        cmocka_unit_test(moved_code_keeps_its_name),
        cmocka_unit_test(code_in_a_file_goes_only_to_listeners_that_want_it),
        cmocka_unit_test(a_listener_that_fails_is_reported_once_and_the_others_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
