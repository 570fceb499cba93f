/* Lets js/record/module/emscripten.ts tell when a `wasmUrl` leads to another of our modules. */
__asm__(".section .custom_section.samplepoint.build,\"\",@\n"
        ".ascii \"" BUILD_NAME "\"");
