// The oracle's sampler. A timer's signal interrupts the thread wherever it is, and the handler
// reads the runtime's current frame from wasm memory, and the native stack. It owes nothing to fuel
// or to hooks. native.ts builds it, with the layouts as macros, and declares its functions.
#include <node.h>
#include <pthread.h>
#include <signal.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace {

using Arguments = v8::FunctionCallbackInfo<v8::Value>;
using Event = v8::JitCodeEvent;

// ---- Wasm memory ----

const uint8_t *memory;
uint64_t readable_size;

// A signal can land between two stores, so any pointer may be wild. The kernel tries new ground.
bool is_readable(uint64_t end) {
    uint8_t last = 0;
    iovec to = {&last, 1};
    iovec from = {const_cast<uint8_t *>(memory) + end - 1, 1};
    if (end > readable_size && process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1) {
        readable_size = end;
    }
    return end <= readable_size;
}

template <typename Value = uint32_t> Value read(uint32_t address) {
    Value value = 0;
    if (is_readable(uint64_t{address} + sizeof value)) {
        memcpy(&value, memory + address, sizeof value);
    }
    return value;
}

// ---- Frames ----

// All zero if it is between two states.
struct Function {
    uint32_t pointer; // of one of Lua's C functions
    int32_t line;     // of a script's function, and otherwise -1
    int32_t column;   // in QuickJS, where a library may be minified
    char text[52];    // the end of its file's name, or the name of one of QuickJS's C functions
};

Function with_text(Function function, uint32_t text, uint32_t size) {
    uint32_t kept = std::min<uint32_t>(size, sizeof function.text - 1);
    for (uint32_t index = 0; index < kept; index++) {
        function.text[index] = read<char>(text + size - kept + index);
    }
    return function;
}

struct Signal {
    Function current;
    Function across; // what it is calling, or else its caller
    uintptr_t addresses[12];
    uint32_t is_timed;
    float gap_ms; // since the signal before
};
static_assert(sizeof(Function) == 64 && sizeof(Signal) == 232, "native.ts reads these by offset");

#ifdef LUA_STATE_CALL

Function function_in(uint32_t slot) {
    uint32_t object = read(slot);
    uint8_t tag = read<uint8_t>(slot + LUA_VALUE_TAG);
    if (tag == LUA_TAG_C_FUNCTION || tag == LUA_TAG_C_CLOSURE) {
        return {tag == LUA_TAG_C_FUNCTION ? object : read(object + LUA_CLOSURE_FUNCTION), -1};
    }
    uint32_t proto = read(object + LUA_CLOSURE_PROTO);
    if (tag != LUA_TAG_CLOSURE || read<uint8_t>(proto + LUA_OBJECT_TAG) != LUA_TAG_PROTO) {
        return {};
    }
    uint32_t source = read(proto + LUA_PROTO_SOURCE);
    uint32_t size = read<uint8_t>(source + LUA_STRING_SHORT_SIZE);
    size = size == UINT8_MAX ? read(source + LUA_STRING_LONG_SIZE) : size;
    return with_text({0, read<int32_t>(proto + LUA_PROTO_LINE)}, source + LUA_STRING_TEXT, size);
}

void read_frames(uint32_t thread, Signal &signal) {
    uint32_t call = read(thread + LUA_STATE_CALL);
    uint32_t slot = read(call + LUA_CALL_FUNCTION);
    signal.current = function_in(slot);

    uint32_t instruction = read(read(call + LUA_CALL_POSITION) - sizeof instruction);
    uint32_t opcode = instruction % (1 << LUA_OPCODE_BITS);
    uint32_t a = uint8_t(instruction >> LUA_OPCODE_BITS);
    bool is_calling =
        signal.current.pointer == 0 &&
        (opcode == LUA_OP_CALL || opcode == LUA_OP_TAILCALL || opcode == LUA_OP_TFORCALL);
    signal.across =
        function_in(is_calling ? slot + (1 + a) * LUA_SLOT_SIZE
                               : read(read(call + LUA_CALL_PREVIOUS) + LUA_CALL_FUNCTION));
}

#elif defined(PYTHON_THREAD_FRAME)

// C functions have no frames. Those that CPython puts between C and Python have no code, and that
// which it puts beneath an `__init__` has no lines.
void read_frames(uint32_t thread, Signal &signal) {
    const int most_hidden_frames = 4;
    uint32_t frame = read(thread + PYTHON_THREAD_FRAME);
    for (int depth = 0; depth <= most_hidden_frames && frame != 0; depth++) {
        uint32_t code = read(frame) & ~PYTHON_TAG_BITS;
        if (read(code + PYTHON_OBJECT_TYPE) == PYTHON_TYPE_OF_CODE &&
            read(code + PYTHON_CODE_LINE) != 0) {
            uint32_t file = read(code + PYTHON_CODE_FILE);
            signal.current = with_text({0, read<int32_t>(code + PYTHON_CODE_LINE)},
                                       file + PYTHON_STRING_TEXT, read(file + PYTHON_OBJECT_SIZE));
            return;
        }
        frame = read(frame + PYTHON_FRAME_PREVIOUS);
    }
}

#else

Function with_string(Function function, uint32_t string) {
    return with_text(function, string + JS_STRING_TEXT, read(string) & INT32_MAX);
}

Function describe(uint32_t runtime, uint32_t object) {
    if (read<uint16_t>(object + JS_OBJECT_CLASS) == JS_CLASS_OF_BUILTINS) {
        // Its properties begin with `length` and `name`.
        return with_string({0, -1}, read(read(object + JS_OBJECT_PROPERTIES) + JS_PROPERTY_SIZE));
    }
    uint32_t code = read(object + JS_OBJECT_CODE);
    bool is_top_level = read(code + JS_CODE_NAME) == JS_NAME_OF_TOP_LEVEL;
    uint32_t file =
        read(read(runtime + JS_RUNTIME_ATOMS) + read(code + JS_CODE_FILE) * sizeof file);
    Function place = {0, read<int32_t>(code + JS_CODE_LINE), read<int32_t>(code + JS_CODE_COLUMN)};
    return with_string(is_top_level ? Function{} : place, file);
}

Function function_of(uint32_t runtime, uint32_t frame) {
    uint32_t ghost = read(runtime + JS_GHOST_FUNCTION);
    if (ghost != 0 && read(runtime + JS_GHOST_CALLER) == frame) {
        return describe(runtime, ghost);
    }
    if (frame == 0) {
        return {};
    }
    uint32_t object = read(frame + JS_FRAME_FUNCTION);
    return read<uint16_t>(object + JS_OBJECT_CLASS) == JS_CLASS_OF_PLUMBING
               ? function_of(runtime, read(frame + JS_FRAME_PREVIOUS))
               : describe(runtime, object);
}

void read_frames(uint32_t runtime, Signal &signal) {
    uint32_t frame = read(runtime + JS_RUNTIME_FRAME);
    signal.current = function_of(runtime, frame);
    signal.across = function_of(runtime, frame != 0 ? read(frame + JS_FRAME_PREVIOUS) : 0);
}

#endif

// ---- Signals ----

const int MEAN_GAP_NS = 150000;

uint32_t lmf_head;
uint32_t fuel;
uintptr_t stack_end;
std::vector<Signal> signals;
timer_t timer;

#ifdef PYTHON_THREAD_FRAME

uint32_t running_thread() {
    return read(PYTHON_CURRENT_THREAD);
}

bool is_in_timed_work() {
    return false;
}

#else

// The running coroutine is that of the newest guest record.
uint32_t running_thread() {
    const int most_timed_records = 8;
    uint32_t record = read(lmf_head);
    for (int depth = 0; depth < most_timed_records && record != 0; depth++) {
        if (read(record + LMF_THREAD) != 0) {
            return read(record + LMF_THREAD);
        }
        record = read(record + LMF_PREVIOUS);
    }
    return 0;
}

// Only the fitting uses this. Long work in a builtin has no record, and is given no fuel.
bool is_in_timed_work() {
    return read(read(lmf_head) + LMF_THREAD) == 0 || read<int32_t>(fuel) < 0;
}

#endif

void read_native_stack(const greg_t *registers, Signal &signal) {
    signal.addresses[0] = registers[REG_RIP];
    uintptr_t lowest = registers[REG_RSP];
    auto frame = reinterpret_cast<const uintptr_t *>(registers[REG_RBP]);
    for (size_t depth = 1; depth < std::size(signal.addresses); depth++) {
        if (uintptr_t(frame) < lowest || uintptr_t(frame) > stack_end - 2 * sizeof *frame) {
            return;
        }
        signal.addresses[depth] = frame[1];
        lowest = uintptr_t(frame + 2);
        frame = reinterpret_cast<const uintptr_t *>(frame[0]);
    }
}

void set_timer() {
    static unsigned seed;
    itimerspec next = {};
    next.it_value.tv_nsec = MEAN_GAP_NS / 2 + rand_r(&seed) % MEAN_GAP_NS;
    timer_settime(timer, 0, &next, nullptr);
}

void on_signal(int, siginfo_t *, void *context) {
    int saved_errno = errno;
    static auto latest = std::chrono::steady_clock::now();
    auto before = std::exchange(latest, std::chrono::steady_clock::now());
    uint32_t thread = running_thread();
    if (thread != 0 && signals.size() < signals.capacity()) {
        Signal &signal = signals.emplace_back();
        signal.gap_ms = std::chrono::duration<float, std::milli>(latest - before).count();
        signal.is_timed = is_in_timed_work();
        read_frames(thread, signal);
        read_native_stack(static_cast<ucontext_t *>(context)->uc_mcontext.gregs, signal);
    }
    set_timer();
    errno = saved_errno;
}

// ---- V8's code ----

std::mutex code_lock;
std::string code_log; // a line for each function: its start, size, positions and name
thread_local std::string positions;

void on_code_event(const Event *event) {
    if (event->code_type != Event::WASM_CODE) {
        return;
    }
    if (event->type == Event::CODE_ADD_LINE_POS_INFO) {
        positions += std::to_string(event->line_info.offset) + ":" +
                     std::to_string(event->line_info.pos) + " ";
    } else if (event->type == Event::CODE_ADDED) {
        std::lock_guard<std::mutex> guard(code_lock);
        code_log += std::to_string(uintptr_t(event->code_start)) + "\t" +
                    std::to_string(event->code_len) + "\t" + positions + "\t" +
                    std::string(event->name.str, event->name.len) + '\0';
        positions.clear();
    }
}

// ---- What JavaScript calls ----

void return_bytes(const Arguments &arguments, const void *bytes, size_t size) {
    auto buffer = v8::ArrayBuffer::New(arguments.GetIsolate(), size);
    memcpy(buffer->Data(), bytes, size);
    arguments.GetReturnValue().Set(buffer);
}

void start(const Arguments &arguments) {
    memory = static_cast<const uint8_t *>(arguments[0].As<v8::ArrayBufferView>()->Buffer()->Data());
    readable_size = 0;
    lmf_head = arguments[1].As<v8::Uint32>()->Value();
    fuel = arguments[2].As<v8::Uint32>()->Value();
    signals.clear();
    signals.reserve(1 << 20);
    code_log.clear();
    arguments.GetIsolate()->SetJitCodeEventHandler(v8::kJitCodeEventEnumExisting, on_code_event);

    pthread_attr_t attributes;
    void *stack = nullptr;
    size_t stack_size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &stack, &stack_size);
    pthread_attr_destroy(&attributes);
    stack_end = uintptr_t(stack) + stack_size;

    struct sigaction action = {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(SIGRTMIN, &action, nullptr);
    sigevent event = {};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = SIGRTMIN;
    event._sigev_un._tid = gettid();
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    set_timer();
}

void stop(const Arguments &arguments) {
    timer_delete(timer);
    return_bytes(arguments, signals.data(), signals.size() * sizeof(Signal));
}

void take_code(const Arguments &arguments) {
    arguments.GetIsolate()->SetJitCodeEventHandler(v8::kJitCodeEventDefault, nullptr);
    std::lock_guard<std::mutex> guard(code_lock);
    return_bytes(arguments, code_log.data(), code_log.size());
}

} // namespace

NODE_MODULE_INIT() {
    NODE_SET_METHOD(exports, "start", start);
    NODE_SET_METHOD(exports, "stop", stop);
    NODE_SET_METHOD(exports, "takeCode", take_code);
}
