// Feeds V8's code events to the listeners. js/listeners/addon.ts builds it, and declares its
// functions. No JavaScript may run during an event, so Lua's side is described beforehand.
#include <link.h>
#include <node.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>

#include "sources.h"

extern "C" {
#include "../hub.h"
#include "../unwind.h"
}

namespace {

using Arguments = v8::FunctionCallbackInfo<v8::Value>;
using Event = v8::JitCodeEvent;

// One of the jiterpreter's.
struct Module {
    uint32_t id;
    v8::Global<v8::Object> object;      // weak: V8 has no event for wasm that it frees
    std::map<uint32_t, Source> sources; // by function index
    std::vector<const uint8_t *> loaded;
};

std::mutex lock; // over the next three
spn_hub *hub;
uint32_t next_module_id;                                               // ids only rise
std::map<uint32_t, Module> &modules = *new std::map<uint32_t, Module>; // outlives the isolate

// A function's positions come just before the function, on the same thread.
thread_local std::vector<Position> positions;
thread_local const void *positions_owner;

// ---- Code events ----

// V8's builtins are in Node's own file, where the tools find their names anyway.
bool is_in_a_file(const void *address) {
    auto contains = [](dl_phdr_info *file, size_t, void *wanted) -> int {
        return std::any_of(file->dlpi_phdr, file->dlpi_phdr + file->dlpi_phnum, [&](auto &segment) {
            uintptr_t offset = uintptr_t(wanted) - file->dlpi_addr - segment.p_vaddr;
            return segment.p_type == PT_LOAD && offset < segment.p_memsz;
        });
    };
    return dl_iterate_phdr(contains, const_cast<void *>(address)) != 0;
}

std::string name_of(const Event &event) {
    std::string name(event.name.str, event.name.len);
    std::replace_if(
        name.begin(), name.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7F; },
        '?');
    return name;
}

// V8 calls a wasm function JS:NAME-INDEX-TIER. Leaves the NAME, and returns the INDEX.
uint32_t undecorate(std::string &name) {
    size_t tier = name.rfind('-');
    size_t index = tier != name.npos && tier > 0 ? name.rfind('-', tier - 1) : name.npos;
    size_t colon = name.find(':');
    if (index == name.npos || colon > index) {
        return UINT32_MAX;
    }
    auto function_index = uint32_t(strtoul(&name[index + 1], nullptr, 10));
    name = name.substr(colon + 1, index - colon - 1);
    return function_index;
}

// Takes off the "lua-ID " that js/listeners/module-names.ts has put before a function's name.
std::optional<uint32_t> untag(std::string &name) {
    unsigned id = 0;
    int length = 0;
    if (sscanf(name.c_str(), "lua-%u %n", &id, &length) != 1) {
        return std::nullopt;
    }
    name.erase(0, length);
    return id;
}

spn_code code_at(const uint8_t *start, size_t size, const char *symbol) {
    spn_code code = {};
    code.symbol = symbol;
    code.start = start;
    code.size = size;
    code.unwind = spn_unwind_by_frame_pointer(start, size);
    return code;
}

void load(const Event &event) {
    auto start = static_cast<const uint8_t *>(event.code_start);
    std::string name = name_of(event);
    const Source *source = nullptr;
    if (event.code_type == Event::WASM_CODE) {
        uint32_t index = undecorate(name);
        std::optional<uint32_t> id = untag(name);
        if (id && modules.contains(*id)) {
            Module &module = modules[*id];
            module.loaded.push_back(start);
            auto found = module.sources.find(index);
            source = found != module.sources.end() ? &found->second : nullptr;
        } else if (id && *id < next_module_id) {
            return; // optimised in the background while its module was collected: it never runs
        }
    }

    std::vector<spn_frame> frames;
    std::vector<spn_line> lines;
    if (source != nullptr) {
        if (positions_owner != start) {
            positions.clear();
        }
        name = source->symbol;
        frames = source->native_frames();
        lines = source->native_lines(positions, event.code_len);
    }
    spn_code code = code_at(start, event.code_len, name.c_str());
    code.frames = frames.data();
    code.frame_count = frames.size();
    code.lines = lines.data();
    code.line_count = lines.size();
    spn_hub_load(hub, &code);
}

// Node's file has no unwinding rules for them, and every stack of Lua's passes through some.
void load_builtins(v8::Isolate *isolate) {
    const void *start = nullptr;
    size_t size = 0;
    isolate->GetEmbeddedCodeRange(&start, &size);
    if (is_in_a_file(start)) {
        spn_code code = code_at(static_cast<const uint8_t *>(start), size, "V8's builtins");
        code.is_in_a_file = true;
        spn_hub_load(hub, &code);
    }
}

void note_positions(const Event &event) {
    if (event.type == Event::CODE_START_LINE_INFO_RECORDING) {
        positions.clear();
    } else if (event.type == Event::CODE_ADD_LINE_POS_INFO) {
        positions.push_back({uint32_t(event.line_info.offset), uint32_t(event.line_info.pos)});
    } else {
        positions_owner = event.code_start;
    }
}

void on_code_event(const Event *event) {
    if (event->code_type == Event::BYTE_CODE) {
        return;
    }
    if (event->type != Event::CODE_ADDED && event->type != Event::CODE_MOVED &&
        event->type != Event::CODE_REMOVED) {
        return note_positions(*event);
    }
    std::lock_guard<std::mutex> guard(lock);
    auto start = static_cast<const uint8_t *>(event->code_start);
    if (hub == nullptr || is_in_a_file(start)) {
        return;
    }
    if (event->type == Event::CODE_ADDED) {
        load(*event);
    } else if (event->type == Event::CODE_MOVED) {
        spn_hub_move(hub, start, static_cast<const uint8_t *>(event->new_code_start));
    } else {
        spn_hub_unload(hub, start);
    }
}

void on_module_collected(const v8::WeakCallbackInfo<Module> &info) {
    std::lock_guard<std::mutex> guard(lock);
    const Module *module = info.GetParameter();
    for (const uint8_t *start : module->loaded) {
        spn_hub_unload(hub, start);
    }
    modules.erase(uint32_t{module->id});
}

// ---- What JavaScript calls ----

std::string text_of(const Arguments &arguments, v8::Local<v8::Value> value) {
    v8::String::Utf8Value text(arguments.GetIsolate(), value);
    return *text != nullptr ? *text : "";
}

std::vector<std::string> texts_of(const Arguments &arguments, int index) {
    auto context = arguments.GetIsolate()->GetCurrentContext();
    auto array = arguments[index].As<v8::Array>();
    std::vector<std::string> texts(array->Length());
    v8::Local<v8::Value> element;
    for (uint32_t at = 0; at < texts.size() && array->Get(context, at).ToLocal(&element); at++) {
        texts[at] = text_of(arguments, element);
    }
    return texts;
}

template <typename Row> std::vector<Row> table_of(v8::Local<v8::Value> value) {
    auto view = value.As<v8::ArrayBufferView>();
    std::vector<Row> rows(view->ByteLength() / sizeof(Row));
    view->CopyContents(rows.data(), rows.size() * sizeof(Row));
    return rows;
}

uint32_t number_of(v8::Local<v8::Value> value) {
    return value.As<v8::Uint32>()->Value();
}

void warn(const char *listener_name, const char *text) {
    fprintf(stderr, "samplepoint: warning: the %s listener is off: %s\n", listener_name, text);
}

void start(const Arguments &arguments) {
    std::vector<std::string> names_and_folders = texts_of(arguments, 0);
    spn_hub *created = spn_hub_create(warn);
    uint32_t started = 0;
    for (size_t at = 0; created != nullptr && at + 1 < names_and_folders.size(); at += 2) {
        const spn_listener *listener = spn_listener_named(names_and_folders[at].c_str());
        started += listener && spn_hub_add(created, listener, names_and_folders[at + 1].c_str());
    }
    if (started > 0) {
        hub = created;
        load_builtins(arguments.GetIsolate());
        arguments.GetIsolate()->SetJitCodeEventHandler(v8::kJitCodeEventEnumExisting,
                                                       on_code_event);
    } else if (created != nullptr) {
        spn_hub_close(created);
    }
    arguments.GetReturnValue().Set(started > 0);
}

void listen_for(const Arguments &arguments) {
    uint32_t id = number_of(arguments[0]);
    std::lock_guard<std::mutex> guard(lock);
    Module &module = modules[id];
    module.id = id;
    next_module_id = id + 1;
    module.object.Reset(arguments.GetIsolate(), arguments[1].As<v8::Object>());
    module.object.SetWeak(&module, on_module_collected, v8::WeakCallbackType::kParameter);
}

void describe(const Arguments &arguments) {
    // Outside the lock, since V8 may collect garbage meanwhile.
    Source source = {text_of(arguments, arguments[2]), texts_of(arguments, 3),
                     table_of<Frame>(arguments[4]), table_of<Site>(arguments[5])};
    std::lock_guard<std::mutex> guard(lock);
    auto found = modules.find(number_of(arguments[0]));
    if (found != modules.end()) {
        found->second.sources[number_of(arguments[1])] = std::move(source);
    }
}

void stop(const Arguments &arguments) {
    arguments.GetIsolate()->SetJitCodeEventHandler(v8::kJitCodeEventDefault, nullptr);
    std::lock_guard<std::mutex> guard(lock);
    modules.clear();
    arguments.GetReturnValue().Set(hub != nullptr && spn_hub_close(hub));
    hub = nullptr;
}

} // namespace

NODE_MODULE_INIT() {
    NODE_SET_METHOD(exports, "start", start);
    NODE_SET_METHOD(exports, "listenFor", listen_for);
    NODE_SET_METHOD(exports, "describe", describe);
    NODE_SET_METHOD(exports, "stop", stop);
}
