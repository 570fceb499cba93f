"""Small functions that differ much in length. Each that has no underscore is one program."""

import dataclasses

MATRIX = tuple(index / 7 for index in range(4))
ITEMS = list(range(1000))


@dataclasses.dataclass
class _Order:
    number: int = 0
    customer: str = ""
    street: str = ""
    town: str = ""
    price: float = 0
    discount: float = 0
    tax: float = 0
    weight: float = 0


def _ignore(_value):
    pass


def _square(matrix):
    a, b, c, d = matrix
    trace = a + d
    return (a * a + b * c, b * trace, c * trace, d * d + b * c)


def _rest(items):
    return items[1:]


def _sum_of_squares(count):
    total = 0
    for number in range(count):
        total += number * number
    return total


def arithmetic_in_a_callee():
    for _ in range(20_000):
        _ignore(_square(MATRIX))


def arithmetic_in_the_caller():
    a, b, c, d = MATRIX
    for _ in range(20_000):
        _ignore(a)
        _product = (a * a + b * c, b * (a + d), c * (a + d), d * d + b * c)


def construct_records():
    for _ in range(20_000):
        _ignore(_Order())


def copy_beside_a_loop():
    for _ in range(2000):
        _rest(ITEMS)
        _sum_of_squares(50)
