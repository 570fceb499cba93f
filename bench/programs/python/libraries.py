"""Real pure-Python libraries, as Debian packages them. Each function is one program."""

import argparse
import inspect

import pygments
import pyparsing
import toml
import yaml
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

SOURCE = inspect.getsource(argparse)[:5500]
RECORDS = {
    f"item{index}": {"name": f"thing {index}", "tags": ["a", "b", str(index)], "size": index / 7}
    for index in range(10)
}
FORMULA = " + ".join(f"({index} * x - 4) / y{index}" for index in range(8))


def highlight_with_pygments():
    pygments.highlight(SOURCE, PythonLexer(), HtmlFormatter())


def round_trip_yaml():
    yaml.safe_load(yaml.safe_dump(RECORDS))


def round_trip_toml():
    for _ in range(8):
        toml.loads(toml.dumps(RECORDS))


def parse_with_pyparsing():
    levels = [(pyparsing.one_of(signs), 2, pyparsing.OpAssoc.LEFT) for signs in ("* /", "+ -")]
    grammar = pyparsing.infix_notation(pyparsing.Word(pyparsing.alphanums), levels)
    grammar.parse_string(FORMULA, parse_all=True)
