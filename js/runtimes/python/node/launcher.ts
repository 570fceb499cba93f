// The Python half of `samplepoint run`: it does what `python SCRIPT ARGS` does.
//
// Pyodide gives asyncio an event loop that runs only once the script has returned, unless the engine
// can switch stacks. A script expects asyncio.run to block, so it gets a loop that does. But no promise
// settles while it blocks, so a script with an `await` at its top level keeps Pyodide's loop instead.

/** It needs `arguments`, `path`, and two ways to wait, `block` and `idle`, which return the seconds left. */
export const LAUNCHER = `
import ast, asyncio, atexit, inspect, os, signal, sys, time, types, warnings
from importlib.machinery import SourceFileLoader

class Waiter:
    def select(self, seconds):
        if seconds is None:
            raise RuntimeError(
                "every task is waiting, and nothing is left that could wake one. To wait for "
                "a JavaScript promise, write 'await main()' in place of 'asyncio.run(main())'"
            )
        if seconds > 0:
            idle(seconds)
        return []

class BlockingEventLoop(asyncio.BaseEventLoop):
    _selector = Waiter()

    def _process_events(self, events):
        pass

    def _write_to_self(self):
        pass

    def run_in_executor(self, executor, function, *args):
        """There are no threads, so it runs at once, as on Pyodide's own loop."""
        future = self.create_future()
        try:
            future.set_result(function(*args))
        except Exception as error:
            future.set_exception(error)
        return future

def sleep(seconds):
    if not seconds > 0:
        return busy_sleep(seconds)  # which raises if it should
    while seconds > 0:
        seconds = block(float(seconds))

def use_blocking_loop():
    with warnings.catch_warnings(action="ignore"):
        class BlockingPolicy(asyncio.DefaultEventLoopPolicy):
            _loop_factory = BlockingEventLoop

        asyncio.set_event_loop_policy(BlockingPolicy())
    asyncio._set_running_loop(None)

asyncio.run = asyncio.runners.run
busy_sleep = getattr(time.sleep, "__wrapped__", time.sleep)
time.sleep = sleep

sys.argv[:] = arguments
sys.executable = ""
sys.path[:] = [os.path.dirname(os.path.realpath(path)), *filter(None, sys.path)]
sys.path_importer_cache.clear()
sys.dont_write_bytecode = True
sys.stdout.reconfigure(line_buffering=sys.stdout.isatty())

def create_globals():
    """We must not keep them, or they would outlive the modules that their finalizers need."""
    script = sys.modules["__main__"] = types.ModuleType("__main__")
    script.__file__ = path
    script.__cached__ = None
    script.__builtins__ = sys.modules["builtins"]
    script.__loader__ = SourceFileLoader("__main__", path)
    return vars(script)

def report(error):
    """Returns the exit code."""
    if isinstance(error, SystemExit):
        if error.code is None or isinstance(error.code, int):
            return (error.code or 0) & 255
        print(error.code, file=sys.stderr)
        return 1
    hide_own_frames(error)
    try:
        sys.excepthook(type(error), error, error.__traceback__)
    except Exception as failure:
        hide_own_frames(failure)
        sys.__excepthook__(type(failure), failure, failure.__traceback__)
    return 128 + signal.SIGINT if isinstance(error, KeyboardInterrupt) else 1

def hide_own_frames(error):
    entries, entry, is_own = [], error.__traceback__, False
    while entry:
        is_javascript = entry.tb_frame.f_code.co_filename.endswith((".js", ".mjs"))
        is_own = entry.tb_frame.f_globals is globals() or (is_own and is_javascript)
        if not is_own:
            entries.append(entry)
        entry = entry.tb_next
    for entry, after in zip(entries, [*entries[1:], None]):
        entry.tb_next = after
    error.__traceback__ = entries[0] if entries else None

def finish(error=None):
    exit_code = 0 if error is None else report(error)
    atexit._run_exitfuncs()
    return exit_code

class AwaitingScript:
    """As under asyncio.run, an exit or an interrupt in any task ends the script."""

    def __init__(self, coroutine, on_end):
        self.ending = None
        loop = asyncio.get_event_loop()
        loop._system_exit_handler = lambda code: self.end_with(SystemExit(code))
        loop._keyboard_interrupt_handler = lambda: self.end_with(KeyboardInterrupt())
        self.task = loop.create_task(self.run(coroutine, on_end))
        signal.signal(signal.SIGINT, self.interrupt)

    def interrupt(self, *_):
        if asyncio.current_task():
            raise KeyboardInterrupt
        self.end_with(KeyboardInterrupt())  # the loop's own code could not take one

    def end_with(self, ending):
        self.ending = ending
        self.task.cancel()

    def check_signals(self, check):
        try:
            check()
        except BaseException as error:
            self.end_with(error)

    def release_data(self):
        """JavaScript may hold the script's functions, and so keep its files from being closed."""
        self.ending = None
        variables = vars(sys.modules["__main__"])
        for name in reversed(list(variables)):
            is_code = callable(variables[name]) or inspect.ismodule(variables[name])
            if not is_code and not name.startswith("__"):
                variables[name] = None

    async def run(self, coroutine, on_end):
        try:
            await coroutine
        except BaseException as error:
            is_ours = self.ending and isinstance(error, asyncio.CancelledError)
            self.ending = self.ending.with_traceback(error.__traceback__) if is_ours else error
        ending, others = self.ending, asyncio.all_tasks() - {self.task}
        for task in others:
            task.cancel()
        try:
            await asyncio.gather(*others, return_exceptions=True)
        finally:
            on_end(finish(ending))

def main(on_end):
    """Returns the exit code. For a script that awaits, that goes to on_end instead."""
    try:
        with open(path, "rb") as file:
            code = compile(file.read(), path, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
        if code.co_flags & inspect.CO_COROUTINE:
            return AwaitingScript(types.FunctionType(code, create_globals())(), on_end)
        use_blocking_loop()
        types.FunctionType(code, create_globals())()  # exec would be a frame of every stack
    except BaseException as error:
        return finish(error)
    return finish()

types.SimpleNamespace(main=main, flush_output=sys.stdout.flush)
`;
