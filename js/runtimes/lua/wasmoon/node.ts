// What wasmoon imports lazily. Only Vite loads this file, and gives both the same stand-in.
import "module";
