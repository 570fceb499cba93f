"""The worst case for the border. Each function is one program."""

from js import Math


def call_function(absolute=Math.abs):
    for index in range(15_000):
        absolute(index)


def call_method():
    for index in range(10_000):
        Math.abs(index)
