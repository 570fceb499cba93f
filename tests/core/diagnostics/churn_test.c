/* Tools that come and go in the middle of guest work, as they do through the poller. */
#include "support/testing.h"

#include "eventpipe/session.h"
#include "sampler/polling.h"
#include "support/tool.h"

#define CYCLES 10000
#define SEATS 3

/* AddressSanitizer's own count. */
size_t __sanitizer_get_current_allocated_bytes(void);

typedef struct visit {
    tool *client;
    message request;
    size_t sent;
} visit;

static visit visits[SEATS];
static size_t visits_left;
static struct {
    size_t unanswered;
    size_t refused;
    size_t tracing;
} departures;

static void arrive(visit *seat) {
    const char *provider = random_below(4) == 0 ? "Game" : SP_SAMPLE_PROVIDER;
    seat->request = collect_message(provider, "IntervalMs=0.1;AllocationIntervalBytes=64");
    if (random_below(4) == 0) {
        damage(&seat->request);
    }
    seat->client = tool_connect();
    seat->sent = 0;
    visits_left--;
}

static void send_some(visit *seat) {
    size_t left = seat->request.size - seat->sent;
    size_t size = random_below(2) == 0 ? left : random_below(left + 1);
    spi_connection_receive(seat->client->connection, seat->request.bytes + seat->sent, size);
    seat->sent += size;
}

static void depart(visit *seat) {
    tool *client = seat->client;
    seat->client = NULL;
    if (client->connection == NULL) {
        departures.refused++;
    } else if (client->size == 0) {
        departures.unanswered++;
    } else {
        departures.tracing++;
        if (random_below(4) == 0) {
            tool_finish(client);
        }
    }
    tool_vanish(client);
}

static void take_a_step(void) {
    visit *seat = &visits[random_below(SEATS)];
    if (seat->client == NULL) {
        if (visits_left > 0) {
            arrive(seat);
        }
    } else if (seat->client->connection == NULL || random_below(5) == 0) {
        depart(seat);
    } else {
        seat->client->is_stalled = random_below(3) == 0;
        spi_connection_flush(seat->client->connection);
        send_some(seat);
    }
}

static void work_a_little(void) {
    static guest_thread thread;
    sp_lmf entry;
    guest_enter(&entry, &thread);
    guest_call(&thread, FUNCTION("update"));
    guest_work(0.05);
    sp_allocated(100, "table");
    timed_work(SP_LABEL_GC, 0.05);
    write_note("worked");
    guest_return(&thread);
    sp_lmf_pop(&entry);
}

static void host_visits(size_t count) {
    visits_left = count;
    spi_poller = take_a_step;
    while (visits_left > 0) {
        work_a_little();
    }
    spi_poller = NULL;
    for (size_t index = 0; index < SEATS; index++) {
        if (visits[index].client != NULL) {
            depart(&visits[index]);
        }
    }
    assert_int_equal(spi_session_slots_used, 0);
    tools_free();
}

TEST(ten_thousand_tools_leave_not_a_byte_behind) {
    const size_t batch = 50;
    host_visits(batch); /* the C library loads its time zone on the first */
    size_t before = __sanitizer_get_current_allocated_bytes();
    for (size_t done = batch; done < CYCLES; done += batch) {
        host_visits(batch);
        assert_int_equal(__sanitizer_get_current_allocated_bytes(), before);
    }
    assert_int_equal(departures.unanswered + departures.refused + departures.tracing, CYCLES);
    assert_true(departures.unanswered > CYCLES / 20);
    assert_true(departures.refused > CYCLES / 20);
    assert_true(departures.tracing > CYCLES / 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {ENTRY(ten_thousand_tools_leave_not_a_byte_behind)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
