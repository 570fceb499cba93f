/* Reading and writing what the heap holds: table entries and upvalues. */
#include "lprefix.h"

#include "emit.h"

#include "lgc.h"

static void emit_take_table(spl_emitter *emitter, spl_slot slot, spl_label slow) {
    emit_unless_tag(emitter, slot, ctb(LUA_VTABLE), slow);
    emit_value(emitter, WASM_I32_LOAD, slot);
    emit_set(emitter, LOCAL_TABLE);
}

static void emit_take_table_at(spl_emitter *emitter, int index, bool is_upvalue, spl_label slow) {
    if (is_upvalue) {
        emit_find_upvalue(emitter, index);
    }
    emit_take_table(emitter, is_upvalue ? SPL_POINTED_SLOT : spl_register_slot(index), slow);
}

static void emit_metatable(spl_emitter *emitter) {
    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, metatable));
}

static void emit_if_empty(spl_emitter *emitter, spl_label empty) {
    emit_type(emitter, SPL_POINTED_SLOT);
    emit_br_unless(emitter, empty);
}

/* ---- Finding an entry of LOCAL_TABLE, for LOCAL_POINTER ---- */

static void emit_node_differs(spl_emitter *emitter, const TString *key) {
    emit_load(emitter, WASM_I32_LOAD, LOCAL_POINTER, offsetof(Node, u.key_val));
    emit_address(emitter, key);
    emit(emitter, WASM_I32_XOR);
    emit_load(emitter, WASM_I32_LOAD8_U, LOCAL_POINTER, offsetof(Node, u.key_tt));
    emit_with_i32(emitter, WASM_I32_XOR, ctb(LUA_VSHRSTR));
    emit(emitter, WASM_I32_OR);
}

/* Adds a number of nodes to a node, both already pushed. */
static void emit_step_nodes(spl_emitter *emitter) {
    emit_with_i32(emitter, WASM_I32_MUL, sizeof(Node));
    emit(emitter, WASM_I32_ADD);
    emit_set(emitter, LOCAL_POINTER);
}

/* `key` is a short string, whose hash is known when compiling. */
static void emit_find_field(spl_emitter *emitter, const TString *key, spl_label absent) {
    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, node));
    emit_i32(emitter, 1);
    emit_load(emitter, WASM_I32_LOAD8_U, LOCAL_TABLE, offsetof(Table, lsizenode));
    emit(emitter, WASM_I32_SHL);
    emit_with_i32(emitter, WASM_I32_SUB, 1);
    emit_with_i32(emitter, WASM_I32_AND, (int32_t)key->hash);
    emit_step_nodes(emitter);

    emit_node_differs(emitter, key);
    emit_if(emitter);
    spl_label chain = emit_open(emitter, WASM_LOOP, WASM_VOID);
    emit_get(emitter, LOCAL_POINTER);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_POINTER, offsetof(Node, u.next));
    emit_tee(emitter, LOCAL_SCRATCH);
    emit_br_unless(emitter, absent);
    emit_get(emitter, LOCAL_SCRATCH);
    emit_step_nodes(emitter);
    emit_node_differs(emitter, key);
    emit_br_if(emitter, chain);
    emit_close(emitter);
    emit_close(emitter);

    emit_if_empty(emitter, absent);
}

/* Only in the array part. The element may be empty. */
static void emit_find_element(spl_emitter *emitter, const spl_operand *key, spl_label slow) {
    emit_unless_operand_tag(emitter, key, LUA_VNUMINT, slow);
    emit_integer(emitter, key);
    emit_with_i64(emitter, WASM_I64_SUB, 1);
    emit_tee(emitter, LOCAL_INTEGER);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, alimit));
    emit(emitter, WASM_I64_EXTEND_I32_U);
    emit(emitter, WASM_I64_GE_U);
    emit_br_if(emitter, slow);

    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, array));
    emit_get(emitter, LOCAL_INTEGER);
    emit(emitter, WASM_I32_WRAP_I64);
    emit_with_i32(emitter, WASM_I32_MUL, sizeof(TValue));
    emit(emitter, WASM_I32_ADD);
    emit_set(emitter, LOCAL_POINTER);
}

static spl_operand indexed_key(const spl_emitter *emitter, int argument) {
    OpCode opcode = GET_OPCODE(emitter->instruction);
    return opcode == OP_GETI || opcode == OP_SETI ? spl_integer_operand(argument)
                                                  : spl_register_operand(argument);
}

/* ---- Reading ---- */

void emit_get_field(spl_emitter *emitter) {
    Instruction instruction = emitter->instruction;
    bool is_upvalue = GET_OPCODE(instruction) == OP_GETTABUP;
    spl_paths paths = emit_paths_begin(emitter);
    emit_take_table_at(emitter, GETARG_B(instruction), is_upvalue, paths.slow);

    spl_label absent = emit_block(emitter);
    emit_find_field(emitter, tsvalue(&emitter->proto->k[GETARG_C(instruction)]), absent);
    emit_copy(emitter, spl_slot_a(emitter, 0), SPL_POINTED_SLOT);
    emit_br(emitter, paths.done);
    emit_close(emitter);

    emit_metatable(emitter);
    emit_br_if(emitter, paths.slow);
    emit_store_tag(emitter, spl_slot_a(emitter, 0), LUA_VNIL);
    emit_paths_end(emitter, paths, SPL_HELPER_get);
}

void emit_get_indexed(spl_emitter *emitter) {
    spl_operand key = indexed_key(emitter, GETARG_C(emitter->instruction));
    spl_paths paths = emit_paths_begin(emitter);
    emit_take_table(emitter, spl_slot_b(emitter), paths.slow);
    emit_find_element(emitter, &key, paths.slow);
    emit_if_empty(emitter, paths.slow);
    emit_copy(emitter, spl_slot_a(emitter, 0), SPL_POINTED_SLOT);
    emit_paths_end(emitter, paths, SPL_HELPER_get);
}

/* Inline for the object itself and for the table that its metatable has as __index. */
void emit_get_method(spl_emitter *emitter) {
    spl_operand key = spl_operand_c(emitter->proto, emitter->instruction);
    if (!spl_is_constant(&key) || !ttisshrstring(&key.constant)) {
        emit_helper(emitter, SPL_HELPER_get);
        return;
    }
    spl_paths paths = emit_paths_begin(emitter);
    emit_take_table(emitter, spl_slot_b(emitter), paths.slow);

    spl_label found = emit_block(emitter);
    spl_label inherited = emit_block(emitter);
    emit_find_field(emitter, tsvalue(&key.constant), inherited);
    emit_br(emitter, found);
    emit_close(emitter);

    emit_metatable(emitter);
    emit_tee(emitter, LOCAL_TABLE);
    emit_br_unless(emitter, paths.slow);
    emit_find_field(emitter, emitter->index_event, paths.slow);
    emit_take_table(emitter, SPL_POINTED_SLOT, paths.slow);
    emit_find_field(emitter, tsvalue(&key.constant), paths.slow);
    emit_close(emitter);

    emit_copy(emitter, spl_slot_a(emitter, 1), spl_slot_b(emitter));
    emit_copy(emitter, spl_slot_a(emitter, 0), SPL_POINTED_SLOT);
    emit_paths_end(emitter, paths, SPL_HELPER_get);
}

/* ---- Writing ---- */

/* Pushes those of `bits` that are set in the collector's marks of the object on top. */
static void emit_marks(spl_emitter *emitter, int bits) {
    emit_access(emitter, WASM_I32_LOAD8_U, offsetof(GCObject, marked));
    emit_with_i32(emitter, WASM_I32_AND, bits);
}

/* The collector must hear of a white object stored in a black one, here in LOCAL_TABLE. */
static void emit_if_barrier(spl_emitter *emitter, const spl_operand *value, spl_label slow) {
    if (spl_is_constant(value) && !iscollectable(&value->constant)) {
        return;
    }
    spl_label harmless = emit_block(emitter);
    if (spl_is_constant(value)) {
        emit_address(emitter, gcvalue(&value->constant));
    } else {
        emit_tag(emitter, spl_register_slot(value->index));
        emit_with_i32(emitter, WASM_I32_AND, BIT_ISCOLLECTABLE);
        emit_br_unless(emitter, harmless);
        emit_value(emitter, WASM_I32_LOAD, spl_register_slot(value->index));
    }
    emit_marks(emitter, WHITEBITS);
    emit_br_unless(emitter, harmless);
    emit_get(emitter, LOCAL_TABLE);
    emit_marks(emitter, bitmask(BLACKBIT));
    emit_br_if(emitter, slow);
    emit_close(emitter);
}

static void emit_store_entry(spl_emitter *emitter, spl_paths paths) {
    spl_operand value = spl_operand_c(emitter->proto, emitter->instruction);
    emit_if_barrier(emitter, &value, paths.slow);
    emit_store_operand(emitter, SPL_POINTED_SLOT, &value);
    emit_paths_end(emitter, paths, SPL_HELPER_set);
}

void emit_set_field(spl_emitter *emitter) {
    Instruction instruction = emitter->instruction;
    bool is_upvalue = GET_OPCODE(instruction) == OP_SETTABUP;
    spl_paths paths = emit_paths_begin(emitter);
    emit_take_table_at(emitter, GETARG_A(instruction), is_upvalue, paths.slow);
    emit_find_field(emitter, tsvalue(&emitter->proto->k[GETARG_B(instruction)]), paths.slow);
    emit_store_entry(emitter, paths);
}

void emit_set_indexed(spl_emitter *emitter) {
    spl_operand key = indexed_key(emitter, GETARG_B(emitter->instruction));
    spl_paths paths = emit_paths_begin(emitter);
    emit_take_table(emitter, spl_slot_a(emitter, 0), paths.slow);
    emit_find_element(emitter, &key, paths.slow);

    /* Only a metatable can object to filling an empty element. */
    emit_metatable(emitter);
    emit_if(emitter);
    emit_if_empty(emitter, paths.slow);
    emit_close(emitter);
    emit_store_entry(emitter, paths);
}

void emit_set_upvalue(spl_emitter *emitter) {
    spl_slot value = spl_slot_a(emitter, 0);
    spl_paths paths = emit_paths_begin(emitter);
    emit_tag(emitter, value);
    emit_with_i32(emitter, WASM_I32_AND, BIT_ISCOLLECTABLE);
    emit_br_if(emitter, paths.slow);
    emit_find_upvalue(emitter, GETARG_B(emitter->instruction));
    emit_copy(emitter, SPL_POINTED_SLOT, value);
    emit_paths_end(emitter, paths, SPL_HELPER_set_upvalue);
}
