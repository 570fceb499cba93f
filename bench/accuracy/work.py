"""Kinds of work. Each takes what its entry in INPUTS makes from a size, or else the size itself."""

import gc
import json
import math
import random
import re
import zlib

NO_KEYS = {}


def plain(rounds):
    total = 0
    for index in range(rounds):
        total += index & 3


def other_plain(rounds):
    total = 0.0
    for index in range(rounds):
        total += index * 0.5


def while_loop(rounds):
    while rounds > 0:
        rounds -= 1


def comprehension(rounds):
    return [index * 2 for index in range(rounds)][:0]


def descend(depth):
    return depth and descend(depth - 1) + 1


def recursion(rounds):
    for _ in range(rounds):
        descend(20)


def empty():
    pass


def calls_empty(rounds):
    for _ in range(rounds):
        empty()
        other_plain(400)


def frequent_hooks(rounds):
    for _ in range(rounds):
        pass


def rare_hooks(rounds, items=list(range(1000))):
    for _ in range(rounds):
        [*items]


def errors(rounds):
    for _ in range(rounds):
        try:
            int("x")
        except ValueError:
            pass


def long_c_call(data):
    zlib.compress(data)


def short_c_calls(rounds):
    for index in range(rounds):
        math.sqrt(index)


def middling_c_calls(rounds, text="many words " * 20):
    for _ in range(rounds):
        text.split()


def count_to(limit):
    for index in range(limit):
        yield index


def in_coroutine(rounds):
    for _ in count_to(rounds):
        pass


def collector(objects):
    objects[:] = [[] for _ in objects]
    gc.collect(0)


def js_call(microseconds):
    slow_js(microseconds / 1000)  # noqa: F821, the harness defines it


def tiny_js_calls(rounds):
    for _ in range(rounds):
        slow_js(0)  # noqa: F821


def concatenation(text):
    return len(text + text)


def quick_finds(rounds, text="x" * 10):
    for _ in range(rounds):
        text.find("xy")


def slow_find(text):
    text.find("xy")


def tiny_sorts(rounds, items=(3, 1, 2)):
    for _ in range(rounds):
        sorted(items)


def long_sort(items):
    sorted(items)


def tiny_sums(rounds):
    for _ in range(rounds):
        sum(range(3))


def long_sum(count):
    """Nothing about the argument says that it is large."""
    sum(range(count))


def keyed_sort(items):
    sorted(items, key=lambda item: -item)


def spreading(items):
    return [*items]


def merging(mapping):
    return {**mapping}


def membership(items):
    return -1 in items


def equality(pair):
    return pair[0] == pair[1]


def tuple_hash(items):
    """A new tuple, since CPython may remember a hash."""
    return (*items,) in NO_KEYS


def string_order(pair):
    return pair[0] < pair[1]


def string_equality(pair):
    return pair[0] == pair[1]


def long_key(pair):
    return pair[0] in pair[1]


def filtering(zeros):
    return [*filter(None, zeros)]


def big_equality(pair):
    return pair[0] == pair[1]


def big_product(number):
    return number * number


def backtracking(text, pattern=re.compile("x*y")):
    pattern.search(text)


def encoding(items):
    json.dumps(items)


def compiling(source):
    compile(source, "generated", "exec")


INPUTS = {
    long_c_call: random.randbytes,
    collector: lambda size: [None] * size,
    concatenation: lambda size: "x" * size,
    slow_find: lambda size: "x" * size,
    long_sort: lambda size: [random.random() for _ in range(size)],
    keyed_sort: lambda size: [random.random() for _ in range(size)],
    spreading: lambda size: list(range(size)),
    merging: lambda size: dict.fromkeys(range(size)),
    membership: lambda size: list(range(size)),
    equality: lambda size: (list(range(size)), list(range(size))),
    tuple_hash: lambda size: list(range(size)),
    string_order: lambda size: ("x" * size + "a", "x" * size + "b"),
    string_equality: lambda size: ("x" * size + "a", "x" * size + "b"),
    long_key: lambda size: ("x" * size + "a", {"x" * size + "a"}),
    filtering: lambda size: [0] * size,
    big_equality: lambda size: ((1 << 8 * size) + 1, (1 << 8 * size) + 2),
    big_product: lambda size: 7**size,
    backtracking: lambda size: "x" * math.isqrt(size),
    encoding: lambda size: list(range(size)),
    compiling: lambda size: "x = 1\n" * size,
}
