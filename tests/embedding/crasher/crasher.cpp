// A scope that calls the host and may trap, behind each kind of entry into a module.
#include <emscripten.h>
#include <emscripten/bind.h>
#include <emscripten/eventloop.h>
#include <emscripten/html5.h>
#include <samplepoint/labels.h>
#include <samplepoint/scope.h>

EM_JS(bool, host_wants_trap, (), { return Module["host"](); });

extern "C" EMSCRIPTEN_KEEPALIVE void work() {
    const sp_label label = {"plugin", "inner"};
    const auto run = [](void *) {
        SP_SCOPE("work");
        if (host_wants_trap()) {
            __builtin_trap();
        }
    };
    sp_with_labels(&label, 1, run, nullptr);
}

extern "C" EMSCRIPTEN_KEEPALIVE void work_on_timer() {
    emscripten_set_timeout([](void *) { work(); }, 0, nullptr);
}

extern "C" EMSCRIPTEN_KEEPALIVE void work_on_animation_frame() {
    const auto on_frame = [](double, void *) {
        work();
        return true;
    };
    emscripten_request_animation_frame(on_frame, nullptr);
}

EMSCRIPTEN_BINDINGS(crasher) {
    emscripten::function("boundWork", work);
}
