// Takes the place of VTune's collector, behind Intel's static library. It writes each event that
// is about Lua to $TOOL_LOG, as a line of JSON.
#include <jitprofiling.h>

#include <cstdio>
#include <cstdlib>

static FILE *log_file;

extern "C" unsigned int Initialize() {
    log_file = fopen(getenv("TOOL_LOG"), "w");
    return iJIT_SAMPLING_ON;
}

static void write_method(const iJIT_Method_Load &method) {
    fprintf(log_file, R"({"call":"load","id":%u,"name":"%s","file":"%s","size":%u,"lines":[)",
            method.method_id, method.method_name, method.source_file_name, method.method_size);
    for (unsigned index = 0; index < method.line_number_size; index++) {
        const LineNumberInfo &entry = method.line_number_table[index];
        fprintf(log_file, R"(%s{"end":%u,"line":%u})", index > 0 ? "," : "", entry.Offset,
                entry.LineNumber);
    }
    fputs("]}\n", log_file);
}

extern "C" unsigned int NotifyEvent(iJIT_JVM_EVENT event, void *data) {
    const auto *method = static_cast<const iJIT_Method_Load *>(data);
    if (event == iJVM_EVENT_TYPE_METHOD_LOAD_FINISHED && method->source_file_name != nullptr) {
        write_method(*method);
    } else if (event == iJVM_EVENT_TYPE_METHOD_UNLOAD_START) {
        fprintf(log_file, "{\"call\":\"unload\",\"id\":%u}\n", method->method_id);
    } else if (event == iJVM_EVENT_TYPE_SHUTDOWN) {
        fputs("{\"call\":\"shutdown\"}\n", log_file);
        fclose(log_file);
    }
    return 1;
}
