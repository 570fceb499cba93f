"""The standard library. Each function is one program."""

import argparse
import ast
import copy
import difflib
import fractions
import html.parser
import inspect
import json
import pprint
import textwrap

SOURCE = inspect.getsource(argparse)
CLASS = inspect.getsource(argparse._ActionsContainer)
LINES = SOURCE.splitlines()
RECORDS = [{"id": index, "name": f"n{index}", "tags": ["a", index / 3]} for index in range(200)]
PAGE = "<div class='row'><a href='/x?y=1'>a link &amp; more</a><br></div>\n" * 150


def unparse_ast():
    ast.unparse(ast.parse(CLASS))


def diff_lines():
    list(difflib.ndiff(LINES[:250], [line.replace("self", "this") for line in LINES[:250]]))


def copy_and_print():
    pprint.pformat(copy.deepcopy(RECORDS))


def round_trip_json():
    for _ in range(8):
        json.loads(json.dumps(RECORDS, indent=2))


def parse_html():
    html.parser.HTMLParser().feed(PAGE)


def wrap_text():
    textwrap.wrap(SOURCE[:30_000])


def add_fractions():
    for _ in range(8):
        sum(fractions.Fraction(1, index) for index in range(1, 300))
