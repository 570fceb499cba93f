#include "unwind.h"

#include <string.h>

enum {
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_DEF_CFA = 0x0C,
    CFA_DEF_CFA_REGISTER = 0x0D,
    CFA_DEF_CFA_OFFSET = 0x0E,
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80
};
enum {
    RBP = 6,
    RSP = 7,
    RETURN_ADDRESS = 16
};
enum {
    UDATA4 = 0x03,
    PCREL_SDATA4 = 0x1B,
    DATAREL_SDATA4 = 0x3B
};
enum {
    SLOT = 8,
    CIE_SIZE = 24,
    FDE_SIZE_WITHOUT_RULES = 17,
    ENTRY_ALIGNMENT = 4,
    TERMINATOR_SIZE = 4
};

static const uint8_t prologue[] = {0x55, 0x48, 0x89, 0xE5};       /* push rbp; mov rbp, rsp */
static const uint8_t epilogue[] = {0x48, 0x8B, 0xE5, 0x5D, 0xC3}; /* mov rsp, rbp; pop rbp; ret */

static const uint8_t header_start[] = {1, PCREL_SDATA4, UDATA4, DATAREL_SDATA4};

/* ---- Rules ---- */

/* Returns false, and adds nothing, if they do not fit. */
static bool add_rules(spn_unwind *unwind, const uint8_t *rules, size_t size) {
    if (size > sizeof unwind->rules - unwind->size) {
        return false;
    }
    memcpy(unwind->rules + unwind->size, rules, size);
    unwind->size += size;
    return true;
}

/* At the `ret`, `distance` bytes on, the frame is gone. After it, other paths still have theirs. */
static bool add_return(spn_unwind *unwind, uint32_t distance) {
    uint8_t rules[] = {CFA_ADVANCE_LOC4,    0,           0,   0,       0, CFA_DEF_CFA, RSP, SLOT,
                       CFA_ADVANCE_LOC | 1, CFA_DEF_CFA, RBP, 2 * SLOT};
    memcpy(rules + 1, &distance, sizeof distance);
    return add_rules(unwind, rules, sizeof rules);
}

/* Where the rules are wrong, a sample loses its caller and nothing else. */
spn_unwind spn_unwind_by_frame_pointer(const uint8_t *start, size_t size) {
    static const uint8_t through_prologue[] = {
        CFA_ADVANCE_LOC | 1, CFA_DEF_CFA_OFFSET,   2 * SLOT, CFA_OFFSET | RBP, 2,
        CFA_ADVANCE_LOC | 3, CFA_DEF_CFA_REGISTER, RBP};
    static const uint8_t from_the_start[] = {CFA_DEF_CFA, RBP, 2 * SLOT, CFA_OFFSET | RBP, 2};

    spn_unwind unwind = {0};
    if (size >= sizeof prologue && memcmp(start, prologue, sizeof prologue) == 0) {
        add_rules(&unwind, through_prologue, sizeof through_prologue);
        unwind.prologue_size = sizeof prologue;
    } else {
        add_rules(&unwind, from_the_start, sizeof from_the_start);
    }

    const uint8_t *described = start + unwind.prologue_size;
    const uint8_t *found;
    while ((found = memmem(described, (size_t)(start + size - described), epilogue,
                           sizeof epilogue)) != NULL &&
           add_return(&unwind, (uint32_t)(found + sizeof epilogue - 1 - described))) {
        described = found + sizeof epilogue;
    }
    return unwind;
}

/* ---- Sections ---- */

size_t spn_eh_frame_size(const spn_unwind *unwind) {
    size_t fde_size = FDE_SIZE_WITHOUT_RULES + unwind->size;
    size_t padding = -fde_size % ENTRY_ALIGNMENT;
    return CIE_SIZE + fde_size + padding + TERMINATOR_SIZE;
}

static void put_cie(spi_bytes *buffer) {
    static const uint8_t after_a_call[] = {CFA_DEF_CFA, RSP, SLOT, CFA_OFFSET | RETURN_ADDRESS, 1};
    size_t cie = spi_bytes_begin_sized(buffer);
    spi_bytes_u32(buffer, 0); /* this is a CIE */
    spi_bytes_u8(buffer, 1);  /* version */
    spi_bytes_c_string(buffer, "zR");
    spi_bytes_varint(buffer, 1); /* code alignment */
    spi_bytes_signed_varint(buffer, -SLOT);
    spi_bytes_u8(buffer, RETURN_ADDRESS);
    spi_bytes_varint(buffer, 1); /* bytes of augmentation */
    spi_bytes_u8(buffer, PCREL_SDATA4);
    spi_bytes_append(buffer, after_a_call, sizeof after_a_call);
    spi_bytes_pad(buffer, cie, ENTRY_ALIGNMENT);
    spi_bytes_end_sized(buffer, cie);
}

static void put_distance_back(spi_bytes *buffer, size_t distance) {
    spi_bytes_u32(buffer, (uint32_t)-distance);
}

void spn_put_eh_frame(spi_bytes *buffer, const spn_code *code, size_t distance) {
    size_t section = buffer->size;
    put_cie(buffer);

    size_t fde = spi_bytes_begin_sized(buffer);
    spi_bytes_u32(buffer, (uint32_t)(buffer->size - section));    /* to the CIE */
    put_distance_back(buffer, distance + buffer->size - section); /* to the code */
    spi_bytes_u32(buffer, (uint32_t)code->size);
    spi_bytes_varint(buffer, 0); /* bytes of augmentation */
    spi_bytes_append(buffer, code->unwind.rules, code->unwind.size);
    spi_bytes_pad(buffer, fde, ENTRY_ALIGNMENT);
    spi_bytes_end_sized(buffer, fde);

    spi_bytes_u32(buffer, 0);
}

void spn_put_eh_frame_header(spi_bytes *buffer, const spn_code *code, size_t distance) {
    size_t frame_size = spn_eh_frame_size(&code->unwind);
    spi_bytes_append(buffer, header_start, sizeof header_start);
    put_distance_back(buffer, frame_size + sizeof header_start); /* to the .eh_frame */
    spi_bytes_u32(buffer, 1);                                    /* functions */
    put_distance_back(buffer, distance + frame_size);            /* to the code */
    put_distance_back(buffer, frame_size - CIE_SIZE);            /* to its FDE */
}

void spn_put_empty_eh_frame_header(spi_bytes *buffer) {
    static const uint8_t nothing[SPN_EH_FRAME_HEADER_SIZE - sizeof header_start];
    spi_bytes_append(buffer, header_start, sizeof header_start);
    spi_bytes_append(buffer, nothing, sizeof nothing);
}
