// What the jiterpreter has said about its functions, and its join with V8's code positions.
#ifndef SPN_NODE_SOURCES_H
#define SPN_NODE_SOURCES_H

#include <algorithm>
#include <string>
#include <vector>

extern "C" {
#include "../listener.h"
}

// The tables of js/listeners/addon.ts.
struct Frame {
    uint32_t defined_line, parent, call_line;
};

struct Site {
    uint32_t wasm_offset, frame, line;
};

// V8 gives one for each call, and for some instructions that can trap.
struct Position {
    uint32_t native_offset, wasm_offset;
};

// One version of a Lua function. V8 compiles it once for each of its own tiers.
struct Source {
    std::string symbol;
    std::vector<std::string> names_and_files;
    std::vector<Frame> frames;
    std::vector<Site> sites; // by rising wasm offset

    std::vector<spn_frame> native_frames() const {
        std::vector<spn_frame> result;
        for (const Frame &frame : frames) {
            const std::string *texts = &names_and_files[2 * result.size()];
            result.push_back({texts[0].c_str(), texts[1].c_str(), frame.defined_line, frame.parent,
                              frame.call_line});
        }
        return result;
    }

    // What comes before the first site is the function's entry.
    spn_line line_at(Position position) const {
        auto next = std::partition_point(sites.begin(), sites.end(), [&](const Site &site) {
            return site.wasm_offset <= position.wasm_offset;
        });
        if (next == sites.begin()) {
            return {position.native_offset, 0, frames[0].defined_line};
        }
        return {position.native_offset, next[-1].frame, next[-1].line};
    }

    std::vector<spn_line> native_lines(const std::vector<Position> &positions, size_t size) const {
        std::vector<spn_line> lines = {{0, 0, frames[0].defined_line}};
        for (Position position : positions) {
            spn_line line = line_at(position);
            const spn_line &last = lines.back();
            bool is_new = line.frame != last.frame || line.line != last.line;
            if (is_new && line.offset > last.offset && line.offset < size) {
                lines.push_back(line);
            }
        }
        return lines;
    }
};

#endif
