#include "support/testing.h"

#include "eventpipe/session.h"
#include "samplepoint/heap.h"
#include "sampler/lifecycle.h"

#include <string.h>

#define INTERVAL 4096
#define BLOCK_SIZE ((size_t)1000 * INTERVAL)

/* A heap whose root holds `kept` and `moved`. */
static struct { uint32_t root, kept, moved, garbage; } heap;

static void visit(sp_heap_walk *walk, const void *instance, sp_heap_node node) {
    if (node.address == instance) {
        sp_heap_add_edge(walk, &(sp_heap_edge){.index = 0}, (sp_heap_node){&heap.kept, 1});
        sp_heap_add_edge(walk, &(sp_heap_edge){.index = 1}, (sp_heap_node){&heap.moved, 1});
    }
}

static size_t heap_size(const void *instance) {
    (void)instance;
    return 0;
}

static const sp_heap_walker walker = {.visit = visit};
static const sp_runtime runtime = {.name = "test", .heap_size = heap_size, .heap_walker = &walker};

static capture *start(void) {
    sp_instance_closes(&heap.root);
    sp_instance_opened(&runtime, &heap.root);
    return START(.allocation_interval = INTERVAL);
}

static bool allocate(const void *block) {
    return sp_block_allocated(&heap.root, block, BLOCK_SIZE, "block");
}

/* In blocks. */
static double live_in(const profile *result) {
    double bytes = 0;
    for (size_t index = 0; index < result->trace.event_count; index++) {
        cursor payload = result->trace.events[index].payload;
        if (strcmp(result->trace.events[index].type->name, "Survivor") == 0) {
            read_text(&payload);
            bytes += (double)read_integer(&payload, 8);
        }
    }
    return bytes / BLOCK_SIZE;
}

TEST(only_what_is_reachable_and_not_freed_is_live) {
    capture *session = start();
    assert_true(allocate(&heap.kept) && allocate(&heap.garbage) && allocate(&heap.moved));
    sp_block_freed(&heap.moved);
    assert_near(live_in(capture_finish(session)), 1, 0.01);
}

TEST(a_block_is_followed_as_it_moves_and_shrinks) {
    capture *session = start();
    allocate(&heap.garbage);
    allocate(&heap.garbage);
    sp_block_moved(&heap.garbage, &heap.moved);
    sp_block_shrank(&heap.moved, 2 * BLOCK_SIZE, BLOCK_SIZE / 2);
    assert_near(live_in(capture_finish(session)), 0.5, 0.01);
}

TEST(the_latest_temporary_counts_as_itself_and_not_as_a_whole_interval) {
    const size_t size = 16;
    capture *session = start();
    for (size_t bytes = 0;
         !sp_block_allocated(&heap.root, &heap.kept, size, "temporary") || bytes < BLOCK_SIZE;
         bytes += size) {
        sp_block_freed(&heap.kept);
    }
    assert_near(live_in(capture_finish(session)) * BLOCK_SIZE, size, 0.5);
}

TEST(closing_leaves_nothing_live_unless_the_program_has_ended_first) {
    capture *ended = start();
    allocate(&heap.kept);
    sp_program_ends();
    capture *closed = START(.allocation_interval = INTERVAL);
    allocate(&heap.moved);
    sp_instance_closes(&heap.root);
    sp_instance_opened(&runtime, &heap.root);
    assert_near(live_in(capture_finish(ended)), 1, 0.01);
    assert_near(live_in(capture_finish(closed)), 0, 0.01);
}

TEST(without_memory_for_the_walk_what_has_outlived_a_collection_is_live) {
    capture *session = start();
    allocate(&heap.kept);
    sp_whole_collection_begins(&heap.root);
    allocate(&heap.garbage);
    sp_whole_collection_ends(&heap.root);
    allocate(&heap.moved);
    fail_allocations(1, 1);
    const profile *result = capture_finish(session);
    assert_int_equal(fail_no_allocation(), 1);
    assert_near(live_in(result), 1, 0.01);
}

static jmp_buf trap;

static void jump_out(capture *self) {
    self->on_offer = NULL;
    longjmp(trap, 1);
}

TEST(so_it_is_when_an_interrupt_lands_in_the_middle_of_a_write) {
    capture *torn = start();
    allocate(&heap.kept);
    sp_whole_collection_begins(&heap.root);
    sp_whole_collection_ends(&heap.root);
    torn->on_offer = jump_out;
    if (setjmp(trap) == 0) {
        guest_run(FUNCTION("update"), 700);
        fail_msg("the sink was not called");
    }
    spi_lifecycle_interrupt();

    /* An interrupted session is never freed, which the leak checker would report. */
    assert_int_equal(sp_session_flush(torn->session), SP_OK);
    torn->session->references = 1;
    assert_near(live_in(capture_read(torn)), 1, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(only_what_is_reachable_and_not_freed_is_live),
        ENTRY(a_block_is_followed_as_it_moves_and_shrinks),
        ENTRY(the_latest_temporary_counts_as_itself_and_not_as_a_whole_interval),
        ENTRY(closing_leaves_nothing_live_unless_the_program_has_ended_first),
        ENTRY(without_memory_for_the_walk_what_has_outlived_a_collection_is_live),
        ENTRY(so_it_is_when_an_interrupt_lands_in_the_middle_of_a_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
