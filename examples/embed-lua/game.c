/* A game whose physics is C and whose rules are Lua. The page calls game_start, then game_step. */
#include <emscripten.h>
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <math.h>
#include <samplepoint/event.h>
#include <samplepoint/scope.h>
#include <stdio.h>

#define MAX_BODIES 1000
#define SOFTENING 0.01
#define TIME_STEP 0.0001

typedef struct body {
    double position;
    double speed;
} body;

static body bodies[MAX_BODIES];
static int body_count;
static lua_State *lua;

static const sp_field wave_fields[] = {{"Name", SP_FIELD_TEXT}, {"Bodies", SP_FIELD_I32}};
static const sp_event wave_spawned = {
    .provider = "ExampleGame",
    .name = "WaveSpawned",
    .id = 1,
    .level = SP_LEVEL_INFO,
    .fields = wave_fields,
    .field_count = 2,
};

/* world.spawn(name, count) replaces the bodies. */
static int spawn(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    lua_Integer count = luaL_checkinteger(L, 2);
    luaL_argcheck(L, count >= 0 && count <= MAX_BODIES, 2, "out of range");

    body_count = (int)count;
    for (int index = 0; index < body_count; index++) {
        bodies[index] = (body){.position = sin(index)};
    }
    const sp_value values[] = {{.text = name}, {.i32 = body_count}};
    sp_event_write(&wave_spawned, values);
    return 0;
}

/* world.each(visit) calls visit(position) for every body. */
static int each(lua_State *L) {
    SP_SCOPE("visit bodies");
    for (int index = 0; index < body_count; index++) {
        lua_pushvalue(L, 1);
        lua_pushnumber(L, bodies[index].position);
        lua_call(L, 1, 0);
    }
    return 0;
}

static int open_world(lua_State *L) {
    static const luaL_Reg functions[] = {{"spawn", spawn}, {"each", each}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}

static void move_bodies(void) {
    SP_SCOPE("physics");
    for (body *moved = bodies; moved < bodies + body_count; moved++) {
        for (const body *other = bodies; other < bodies + body_count; other++) {
            double distance = other->position - moved->position;
            moved->speed += TIME_STEP * distance / (fabs(distance) + SOFTENING);
        }
        moved->position += TIME_STEP * moved->speed;
    }
}

static bool succeeded(int status) {
    if (status != LUA_OK) {
        fprintf(stderr, "%s\n", lua_tostring(lua, -1));
        lua_pop(lua, 1);
    }
    return status == LUA_OK;
}

EMSCRIPTEN_KEEPALIVE bool game_start(void) {
    lua = luaL_newstate();
    luaL_openlibs(lua);
    luaL_requiref(lua, "world", open_world, true);
    lua_pop(lua, 1);
    return succeeded(luaL_dofile(lua, "game.lua"));
}

EMSCRIPTEN_KEEPALIVE bool game_step(void) {
    SP_SCOPE("frame");
    move_bodies();
    sp_counter_set("bodies", body_count);
    lua_getglobal(lua, "update");
    return succeeded(lua_pcall(lua, 0, 0, 0));
}
