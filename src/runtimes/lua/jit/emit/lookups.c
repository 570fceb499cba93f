/* Finding a table's entry, by the way in which it was seen to be found. */
#include "lprefix.h"

#include "emit.h"

static void emit_if_empty(spl_emitter *emitter, spl_landing empty) {
    emit_basic_type_at(emitter, SPL_POINTED_VALUE);
    emit_br_unless(emitter, empty);
}

static void emit_metatable(spl_emitter *emitter) {
    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, metatable));
}

/* ---- Short strings ---- */

static void emit_node_differs(spl_emitter *emitter, spl_operand key) {
    emit_load(emitter, WASM_I32_LOAD, LOCAL_POINTER, offsetof(Node, u.key_val));
    emit_payload(emitter, key, TYPE_SHORT_STRING);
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

static void emit_hash(spl_emitter *emitter, spl_operand key) {
    if (spl_is_constant(&key)) {
        emit_i32(emitter, (int32_t)tsvalue(&key.constant)->hash);
    } else {
        emit_payload(emitter, key, TYPE_SHORT_STRING);
        emit_access(emitter, WASM_I32_LOAD, offsetof(TString, hash));
    }
}

static void emit_find_main_node(spl_emitter *emitter, spl_operand key) {
    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, node));
    emit_i32(emitter, 1);
    emit_load(emitter, WASM_I32_LOAD8_U, LOCAL_TABLE, offsetof(Table, lsizenode));
    emit(emitter, WASM_I32_SHL);
    emit_with_i32(emitter, WASM_I32_SUB, 1);
    emit_hash(emitter, key);
    emit(emitter, WASM_I32_AND);
    emit_step_nodes(emitter);
}

/* The node that it finds may be empty. */
static void emit_search(spl_emitter *emitter, spl_operand key, spl_landing absent) {
    emit_find_main_node(emitter, key);
    emit_node_differs(emitter, key);
    emit_if(emitter);
    spl_landing chain = emit_open(emitter, WASM_LOOP, WASM_VOID);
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
}

static void emit_take_node(spl_emitter *emitter, spl_operand key, spl_shape shape,
                           spl_landing otherwise) {
    if (shape.node > 0) {
        emit_load(emitter, WASM_I32_LOAD8_U, LOCAL_TABLE, offsetof(Table, lsizenode));
        emit_with_i32(emitter, WASM_I32_LT_S, shape.size_log);
        emit_br_if(emitter, otherwise);
    }
    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, node));
    emit_with_i32(emitter, WASM_I32_ADD, shape.node * (int32_t)sizeof(Node));
    emit_set(emitter, LOCAL_POINTER);
    emit_node_differs(emitter, key);
    emit_br_if(emitter, otherwise);
}

/* For a key that is expected to be there. The node may be empty. */
static void emit_find_field(spl_emitter *emitter, spl_operand key, spl_shape shape,
                            spl_landing otherwise) {
    if (emitter->at.may_exit && shape.variety == SHAPE_ONE && spl_is_constant(&key)) {
        emit_take_node(emitter, key, shape, otherwise);
    } else {
        emit_search(emitter, key, otherwise);
    }
}

/* The guard of a result's type also rules out an empty entry. */
static void emit_fail_if_empty(spl_emitter *emitter) {
    spl_types expected = spl_expected_result(emitter);
    if (!spl_is_single(expected) || expected == TYPE_NIL) {
        emit_if_empty(emitter, spl_failure(emitter));
    }
}

/* Through the metatable that is on top. */
static void emit_find_inherited(spl_emitter *emitter, spl_operand key) {
    const spl_observation *seen = emitter->at.seen;
    spl_operand index_event = spl_tag_operand(ctb(LUA_VSHRSTR));
    index_event.constant.value_.p = emitter->lua->tmname[TM_INDEX];

    emit_tee(emitter, LOCAL_TABLE);
    emit_fail_unless(emitter);
    emit_find_field(emitter, index_event, seen->index_shape, spl_failure(emitter));
    emit_tag_at(emitter, SPL_POINTED_VALUE);
    emit_with_i32(emitter, WASM_I32_NE, ctb(LUA_VTABLE));
    emit_fail_if(emitter);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_POINTER, 0);
    emit_set(emitter, LOCAL_TABLE);
    emit_find_field(emitter, key, seen->inherited_shape, spl_failure(emitter));
    emit_fail_if_empty(emitter);
}

void emit_look_up_method_of_string(spl_emitter *emitter, spl_operand key) {
    emit_expect(emitter, key, TYPE_SHORT_STRING);
    emit_i32(emitter, 0);
    emit_access(emitter, WASM_I32_LOAD, (uintptr_t)&emitter->lua->mt[LUA_TSTRING]);
    emit_find_inherited(emitter, key);
}

/* A black table would need a barrier for the key, and the shared empty node has no `lastfree`. */
void emit_add_field(spl_emitter *emitter, spl_operand key, spl_landing otherwise) {
    emit_find_main_node(emitter, key);
    emit_load(emitter, WASM_I32_LOAD8_U, LOCAL_POINTER, offsetof(Node, u.key_tt));
    emit_metatable(emitter);
    emit(emitter, WASM_I32_OR);
    emit_load(emitter, WASM_I32_LOAD8_U, LOCAL_TABLE, offsetof(Table, marked));
    emit_with_i32(emitter, WASM_I32_AND, bitmask(BLACKBIT));
    emit(emitter, WASM_I32_OR);
    emit_br_if(emitter, otherwise);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, lastfree));
    emit_br_unless(emitter, otherwise);

    emit_get(emitter, LOCAL_POINTER);
    emit_payload(emitter, key, TYPE_SHORT_STRING);
    emit(emitter, WASM_I64_EXTEND_I32_U);
    emit_access(emitter, WASM_I64_STORE, offsetof(Node, u.key_val));
    emit_get(emitter, LOCAL_POINTER);
    emit_i32(emitter, ctb(LUA_VSHRSTR));
    emit_access(emitter, WASM_I32_STORE8, offsetof(Node, u.key_tt));
}

/* ---- Integers ---- */

/* Only in the array part. The element may be empty. */
static void emit_find_element(spl_emitter *emitter, spl_operand key, spl_landing otherwise) {
    if (spl_known_type(emitter, key) != TYPE_INTEGER) {
        emit_has_type(emitter, key, TYPE_INTEGER);
        emit_br_unless(emitter, otherwise);
    }
    emit_payload(emitter, key, TYPE_INTEGER);
    emit_with_i64(emitter, WASM_I64_SUB, 1);
    emit_tee(emitter, LOCAL_INTEGER);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, alimit));
    emit(emitter, WASM_I64_EXTEND_I32_U);
    emit(emitter, WASM_I64_GE_U);
    emit_br_if(emitter, otherwise);

    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, array));
    emit_get(emitter, LOCAL_INTEGER);
    emit(emitter, WASM_I32_WRAP_I64);
    emit_with_i32(emitter, WASM_I32_MUL, sizeof(TValue));
    emit(emitter, WASM_I32_ADD);
    emit_set(emitter, LOCAL_POINTER);
}

/* ---- Any key ---- */

static spl_types types_of_key(const spl_emitter *emitter, spl_operand key) {
    return spl_likely_types(emitter, key, emitter->at.seen->right);
}

static void emit_take_found(spl_emitter *emitter, spl_import shortcut) {
    emit_call_import(emitter, shortcut);
    emit_tee(emitter, LOCAL_POINTER);
    emit_fail_unless(emitter);
}

static void emit_look_up_by_shortcut(spl_emitter *emitter, spl_operand key) {
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    emit_address_of(emitter, key, 0);
    emit_take_found(emitter, IMPORT_look_up);
}

static void emit_look_up_name(spl_emitter *emitter, spl_operand key, int places) {
    if (places == SEEN_IN_FIELD) {
        emit_find_field(emitter, key, emitter->at.seen->field_shape, spl_failure(emitter));
        emit_fail_if_empty(emitter);
        return;
    }
    spl_landing found = emit_block(emitter);
    spl_landing absent = emit_block(emitter);
    emit_search(emitter, key, absent);
    emit_basic_type_at(emitter, SPL_POINTED_VALUE);
    emit_br_if(emitter, found);
    emit_close(emitter);

    if (spl_is_within(places, SEEN_IN_FIELD | SEEN_ABSENT)) {
        emit_metatable(emitter);
        emit_fail_if(emitter);
        emit_address(emitter, &emitter->lua->nilvalue);
        emit_set(emitter, LOCAL_POINTER);
    } else if (spl_is_within(places, SEEN_IN_FIELD | SEEN_INHERITED)) {
        emit_metatable(emitter);
        emit_find_inherited(emitter, key);
    } else {
        emit_get(emitter, LOCAL_STATE);
        emit_get(emitter, LOCAL_TABLE);
        emit_payload(emitter, key, TYPE_SHORT_STRING);
        emit_take_found(emitter, IMPORT_inherit);
    }
    emit_close(emitter);
}

static void emit_look_up_other(spl_emitter *emitter, spl_operand key, int places) {
    if (places == SEEN_IN_ARRAY) {
        emit_find_element(emitter, key, spl_failure(emitter));
        emit_fail_if_empty(emitter);
        return;
    }
    spl_landing found = emit_block(emitter);
    if (places & SEEN_IN_ARRAY) {
        spl_landing elsewhere = emit_block(emitter);
        emit_find_element(emitter, key, elsewhere);
        emit_basic_type_at(emitter, SPL_POINTED_VALUE);
        emit_br_if(emitter, found);
        emit_close(emitter);
    }
    emit_look_up_by_shortcut(emitter, key);
    emit_close(emitter);
}

void emit_look_up(spl_emitter *emitter, spl_operand key) {
    int places = emitter->at.seen->seen & SEEN_PLACES;
    spl_types types = types_of_key(emitter, key);
    if (types == TYPE_INTEGER || types == TYPE_SHORT_STRING) {
        emit_expect(emitter, key, types);
    }
    if (places == 0) {
        emit_fail(emitter);
    } else if (types == TYPE_SHORT_STRING) {
        emit_look_up_name(emitter, key, places);
    } else {
        emit_look_up_other(emitter, key, places);
    }
}

void emit_find_writable(spl_emitter *emitter, spl_operand key, spl_landing otherwise) {
    const spl_observation *seen = emitter->at.seen;
    if (spl_known_type(emitter, key) == TYPE_SHORT_STRING) {
        emit_find_field(emitter, key, seen->field_shape, otherwise);
        emit_if_empty(emitter, otherwise);
        return;
    }
    /* Only a metatable can object to filling an empty element. */
    emit_find_element(emitter, key, otherwise);
    emit_metatable(emitter);
    emit_if(emitter);
    emit_if_empty(emitter, otherwise);
    emit_close(emitter);
}
