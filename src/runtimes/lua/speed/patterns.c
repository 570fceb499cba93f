#include "patterns.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SET_WORDS 8

/* ---- Sets ---- */

static void add_range(spl_byte_set *set, uint8_t first, uint8_t last) {
    for (unsigned byte = first; byte <= last; byte++) {
        set->words[byte / 32] |= 1U << byte % 32;
    }
}

static void add_set(spl_byte_set *set, const spl_byte_set *other) {
    for (int index = 0; index < SET_WORDS; index++) {
        set->words[index] |= other->words[index];
    }
}

static void invert(spl_byte_set *set) {
    for (int index = 0; index < SET_WORDS; index++) {
        set->words[index] = ~set->words[index];
    }
}

static bool overlap(const spl_byte_set *left, const spl_byte_set *right) {
    uint32_t common = 0;
    for (int index = 0; index < SET_WORDS; index++) {
        common |= left->words[index] & right->words[index];
    }
    return common != 0;
}

static int only_member(const spl_byte_set *set) {
    int count = 0;
    int member = 0;
    for (int index = 0; index < SET_WORDS; index++) {
        count += __builtin_popcount(set->words[index]);
        member = set->words[index] != 0 ? index * 32 + __builtin_ctz(set->words[index]) : member;
    }
    return count == 1 ? member : SPL_SEVERAL_BYTES;
}

/* In C's locale, which is the only one here. Only the first range may begin with 0. */
static const struct {
    char letter;
    char ranges[10];
} classes[] = {
    {'a', "AZaz"},   {'c', "\0\37\177\177"}, {'d', "09"},     {'g', "!~"},
    {'l', "az"},     {'p', "!/:@[`{~"},      {'s', "\t\r  "}, {'u', "AZ"},
    {'w', "09AZaz"}, {'x', "09AFaf"},        {'z', "\0\0"},
};

/* What follows a `%`: a class, its opposite in upper case, or any other byte as itself. */
static void add_escape(spl_byte_set *set, uint8_t escaped) {
    for (size_t index = 0; index < sizeof classes / sizeof classes[0]; index++) {
        if (classes[index].letter == tolower(escaped)) {
            spl_byte_set members = {0};
            const char *range = classes[index].ranges;
            do {
                add_range(&members, (uint8_t)range[0], (uint8_t)range[1]);
                range += 2;
            } while (*range != '\0');
            if (isupper(escaped)) {
                invert(&members);
            }
            add_set(set, &members);
            return;
        }
    }
    add_range(set, escaped, escaped);
}

/* ---- Parsing. Each function returns false where Lua would, or could, raise an error. ---- */

typedef struct parser {
    const uint8_t *next;
    const uint8_t *end;
    int item_count;
    int capture_count;
    uint32_t open_captures; /* a bit for each */
    uint32_t closed_captures;
    spl_item items[SPL_MOST_ITEMS + 2]; /* one step may add two */
} parser;

static spl_item *add_item(parser *state, spl_item_kind kind) {
    spl_item *item = &state->items[state->item_count++];
    *item = (spl_item){.kind = kind};
    return item;
}

/* From just after the `[`. A `]` that comes first is a member. */
static bool parse_brackets(parser *state, spl_byte_set *set) {
    bool is_inverted = *state->next == '^';
    const uint8_t *member = state->next + is_inverted;
    const uint8_t *close = member;
    do {
        close += close < state->end && *close == '%' ? 2 : 1;
    } while (close < state->end && *close != ']');
    if (close >= state->end) {
        return false;
    }
    while (member < close) {
        if (*member == '%') {
            add_escape(set, member[1]);
            member += 2;
        } else if (member[1] == '-' && member + 2 < close) {
            add_range(set, member[0], member[2]);
            member += 3;
        } else {
            add_range(set, *member, *member);
            member++;
        }
    }
    if (is_inverted) {
        invert(set);
    }
    state->next = close + 1;
    return true;
}

static bool parse_set(parser *state, spl_byte_set *set) {
    uint8_t first = *state->next++;
    if (first == '[') {
        return parse_brackets(state, set);
    }
    if (first == '%') {
        add_escape(set, *state->next++);
    } else if (first == '.') {
        invert(set);
    } else {
        add_range(set, first, first);
    }
    return state->next <= state->end;
}

static bool parse_repetition(parser *state) {
    spl_item *item = add_item(state, ITEM_ONE);
    if (!parse_set(state, &item->bytes)) {
        return false;
    }
    switch (*state->next) {
    case '+':
        add_item(state, ITEM_LONGEST)->bytes = item->bytes;
        break;
    case '*':
        item->kind = ITEM_LONGEST;
        break;
    case '-':
        item->kind = ITEM_SHORTEST;
        break;
    case '?':
        item->kind = ITEM_OPTIONAL;
        break;
    default:
        return true;
    }
    state->next++;
    return true;
}

static bool parse_open(parser *state) {
    bool is_position = state->next[1] == ')';
    state->next += is_position ? 2 : 1;
    add_item(state, is_position ? ITEM_POSITION : ITEM_OPEN)->capture =
        (uint8_t)state->capture_count;
    state->open_captures |= is_position ? 0 : 1U << state->capture_count;
    state->capture_count++;
    return true;
}

static bool parse_close(parser *state) {
    if (state->open_captures == 0) {
        return false;
    }
    int innermost = 31 - __builtin_clz(state->open_captures);
    state->open_captures ^= 1U << innermost;
    state->closed_captures |= 1U << innermost;
    add_item(state, ITEM_CLOSE)->capture = (uint8_t)innermost;
    state->next++;
    return true;
}

static bool parse_back_reference(parser *state) {
    int capture = state->next[1] - '1';
    add_item(state, ITEM_BACK_REFERENCE)->capture = (uint8_t)capture;
    state->next += 2;
    return capture >= 0 && (state->closed_captures >> capture & 1);
}

static bool parse_balanced(parser *state) {
    if (state->end - state->next < 4) {
        return false;
    }
    spl_item *item = add_item(state, ITEM_BALANCED);
    add_range(&item->bytes, state->next[2], state->next[2]);
    item->closer = state->next[3];
    state->next += 4;
    return true;
}

static bool parse_frontier(parser *state) {
    state->next += 2;
    return *state->next == '[' && parse_set(state, &add_item(state, ITEM_FRONTIER)->bytes);
}

static bool parse_item(parser *state) {
    const uint8_t *next = state->next;
    if (*next == '(') {
        return parse_open(state);
    }
    if (*next == ')') {
        return parse_close(state);
    }
    if (*next == '$' && next + 1 == state->end) {
        add_item(state, ITEM_SUBJECT_END);
        state->next++;
        return true;
    }
    if (*next == '%' && next[1] == 'b') {
        return parse_balanced(state);
    }
    if (*next == '%' && next[1] == 'f') {
        return parse_frontier(state);
    }
    return *next == '%' && isdigit(next[1]) ? parse_back_reference(state) : parse_repetition(state);
}

static bool parse(parser *state) {
    while (state->next < state->end) {
        if (!parse_item(state) || state->item_count >= SPL_MOST_ITEMS) {
            return false;
        }
    }
    add_item(state, ITEM_MATCHED);
    return state->open_captures == 0;
}

/* ---- Looking ahead ---- */

static void find_starts(spl_item *item) {
    const spl_item *next = item + 1;
    switch (item->kind) {
    case ITEM_OPTIONAL:
    case ITEM_LONGEST:
    case ITEM_SHORTEST:
        item->starts = next->starts;
        add_set(&item->starts, &item->bytes);
        break;
    case ITEM_OPEN:
    case ITEM_CLOSE:
    case ITEM_POSITION:
        item->starts = next->starts;
        break;
    case ITEM_BACK_REFERENCE:
    case ITEM_MATCHED:
        invert(&item->starts);
        break;
    case ITEM_SUBJECT_END:
        add_range(&item->starts, 0, 0);
        break;
    default:
        item->starts = item->bytes;
    }
}

static bool can_fail(const spl_item *item) {
    switch (item->kind) {
    case ITEM_ONE:
    case ITEM_BACK_REFERENCE:
    case ITEM_BALANCED:
    case ITEM_FRONTIER:
    case ITEM_SUBJECT_END:
        return true;
    default:
        return false;
    }
}

/*
 * From the last item back. If no byte that a repetition takes can begin the rest, it has to take
 * them all. And if the rest cannot fail, its first try stands.
 */
static void look_ahead(spl_item *items, int count) {
    bool can_rest_fail = false;
    find_starts(&items[count - 1]);
    for (int index = count - 2; index >= 0; index--) {
        spl_item *item = &items[index];
        find_starts(item);
        bool has_choice = overlap(&item->bytes, &item[1].starts);
        if (item->kind == ITEM_SHORTEST && !has_choice) {
            item->kind = ITEM_LONGEST;
        }
        item->may_backtrack = has_choice && can_rest_fail;
        can_rest_fail |= can_fail(item);
    }
}

spl_pattern *spl_compile_pattern(const char *text, size_t size) {
    parser state;
    memset(&state, 0, offsetof(parser, items));
    state.next = (const uint8_t *)text;
    state.end = state.next + size;
    bool is_compiled = parse(&state);
    size_t item_bytes = is_compiled ? (size_t)state.item_count * sizeof(spl_item) : 0;
    spl_pattern *pattern = malloc(sizeof *pattern + item_bytes);
    if (pattern == NULL) {
        return NULL;
    }
    pattern->size = (uint8_t)size;
    pattern->is_compiled = is_compiled;
    memcpy(pattern->text, text, size);
    if (is_compiled) {
        look_ahead(state.items, state.item_count);
        memcpy(pattern->items, state.items, item_bytes);
        pattern->capture_count = (uint8_t)state.capture_count;
        pattern->only_start = only_member(&state.items[0].starts);
    }
    return pattern;
}
