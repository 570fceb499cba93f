#include "elf_object.h"

#include <elf.h>

#include "dwarf.h"
#include "unwind.h"

enum {
    TEXT = 1,
    SYMBOLS,
    STRINGS,
    EH_FRAME,
    DEBUG_ABBREV, /* from here on, only for code that has source */
    DEBUG_INFO,
    DEBUG_LINE,
    SECTION_COUNT
};

#define ALIGNMENT 8
#define FIRST_STRING 1

static const char *const section_names[SECTION_COUNT] = {
    "", ".text", ".symtab", ".strtab", ".eh_frame", ".debug_abbrev", ".debug_info", ".debug_line"};

static void put_symbols(spi_bytes *buffer, const spn_code *code) {
    const Elf64_Sym symbols[] = {
        {0},
        {.st_name = FIRST_STRING,
         .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
         .st_shndx = TEXT,
         .st_size = code->size},
    };
    spi_bytes_append(buffer, symbols, code->is_in_a_file ? sizeof symbols[0] : sizeof symbols);
}

/* One table serves the symbol and the sections. */
static void put_strings(spi_bytes *buffer, const spn_code *code, Elf64_Shdr *sections) {
    size_t table = buffer->size;
    spi_bytes_c_string(buffer, "");
    spi_bytes_c_string(buffer, code->symbol);
    for (size_t index = TEXT; index < SECTION_COUNT; index++) {
        sections[index].sh_name = (Elf64_Word)(buffer->size - table);
        spi_bytes_c_string(buffer, section_names[index]);
    }
}

static void put_section(spi_bytes *buffer, const spn_code *code, Elf64_Shdr *sections,
                        size_t index) {
    spi_bytes_pad(buffer, 0, ALIGNMENT);
    sections[index].sh_offset = buffer->size;
    switch (index) {
    case SYMBOLS:
        put_symbols(buffer, code);
        break;
    case STRINGS:
        put_strings(buffer, code, sections);
        break;
    case EH_FRAME:
        spn_put_eh_frame(buffer, code, 0);
        break;
    case DEBUG_ABBREV:
        spn_put_debug_abbrev(buffer);
        break;
    case DEBUG_INFO:
        spn_put_debug_info(buffer, code);
        break;
    default:
        spn_put_debug_line(buffer, code);
    }
    sections[index].sh_size = buffer->size - sections[index].sh_offset;
}

void spn_put_elf_object(spi_bytes *buffer, const spn_code *code) {
    Elf64_Shdr sections[SECTION_COUNT] = {
        [TEXT] = {.sh_type = SHT_NOBITS,
                  .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                  .sh_addr = (uintptr_t)code->start,
                  /* GDB drops a section that overlaps a file's, or drops the file's. */
                  .sh_size = code->is_in_a_file ? 0 : code->size},
        [SYMBOLS] = {.sh_type = SHT_SYMTAB,
                     .sh_link = STRINGS,
                     .sh_info = 1, /* the first global symbol */
                     .sh_entsize = sizeof(Elf64_Sym)},
        [STRINGS] = {.sh_type = SHT_STRTAB},
        /* It takes no memory: the address is only what its offsets count from. */
        [EH_FRAME] = {.sh_type = SHT_PROGBITS, .sh_addr = (uintptr_t)code->start},
        [DEBUG_ABBREV] = {.sh_type = SHT_PROGBITS},
        [DEBUG_INFO] = {.sh_type = SHT_PROGBITS},
        [DEBUG_LINE] = {.sh_type = SHT_PROGBITS},
    };
    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_REL,
        .e_machine = EM_X86_64,
        .e_version = EV_CURRENT,
        .e_ehsize = sizeof header,
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = code->frame_count > 0 ? SECTION_COUNT : DEBUG_ABBREV,
        .e_shstrndx = STRINGS,
    };

    spi_bytes_append(buffer, &header, sizeof header);
    for (size_t index = SYMBOLS; index < header.e_shnum; index++) {
        put_section(buffer, code, sections, index);
    }
    spi_bytes_pad(buffer, 0, ALIGNMENT);
    header.e_shoff = buffer->size;
    spi_bytes_append(buffer, sections, header.e_shnum * sizeof(Elf64_Shdr));
    spi_bytes_patch(buffer, 0, &header, sizeof header);
}
