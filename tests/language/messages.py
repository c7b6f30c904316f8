"""The English messages in the source, held against the Japanese catalogue.

`python -m tests.language.messages` prints the entries that are missing, ready to fill, and any other fault.
"""

import ast
import json
import re
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

import wolfdesk
from wolfdesk.language.errors import FIELD
from wolfdesk.paths import ASSETS

SOURCE = Path(wolfdesk.__file__).parent
CATALOGUE = ASSETS / "phrases" / "ja" / "errors"
FOREIGN = "foreign"
"""The file of other libraries' words, which are in no source of ours."""
_CARRIERS = {
    "MalformedError": (0, "message"),
    "ValueError": (0, "finding"),
    "DivergenceError": (0, "cause"),
    "ImpossibleDealError": (0, "cause"),
    "ServerError": (1, "cause"),
    "validated": (2, "source"),
    "_entry": (1, "source"),
    "blaming": (1, "source"),
    "trouble": (0, "trouble"),
    "_expected": (0, "part"),
    "GgufError": (0, "part"),
    "NameRefusedError": (-1, "message"),
}
"""Calls with an argument that ends up in a `WolfdeskError`: its place, and the table that it is read in."""
_FRONTS = ("cli/", "ui/", "aiwolf/", "doctor/")
"""They print much besides errors. Anywhere else, a whole sentence is a message, however it travels."""
_BUGS = ("ui/table/seating.py", "inference/constraint.py")
"""Their `ValueError`s are faults of ours, which only the log shows."""
_ADVISED = {"sentence": "message"}
"""A sentence that is raised nowhere in sight may be in any table, but is most likely a whole message."""
_SENTENCE = re.compile(r"(\S+ ){3,}\S*[^.]\.")
_WORDS = re.compile(r"(?<![\w./-])[A-Za-z]{2,}[,.:]? | [a-z]{2,}(?![\w./-]\w)")


@dataclass(frozen=True)
class Message:
    english: str
    table: str
    """Where it must be, if it is a `message`. For any other, this is a guess."""
    file: str
    line: int

    @property
    def room(self):
        return self.file.split("/")[0].removesuffix(".py")


def english_in(text):
    """Two English words in a row, other than in a command, a product's name or a playbook's keyword."""
    text = re.sub(r"`[^`]*`|Hugging Face|LM Studio|first day|not claimed|seer contested", "", text)
    return re.findall(r"(?<![\w./-])[A-Za-z]+ [a-z]+\b(?![./_-]\w)", text)


def shape(template):
    """Renaming a variable changes no message, and nothing tells two fields apart that touch."""
    return re.sub(r"(\{\w+\})+", "{}", template)


def _shapes(key):
    """The end of a sentence, or a word that joins a list, is listed with fields for what stands around it."""
    return {re.sub(around, "", shape(key)) for around in ("^", r"^\{\}", r"^\{\} ", r"^\{\}|\{\}$")}


def _name(node):
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.Subscript(slice=ast.Constant(str(name))):
            return name.strip("_").lower()
        case ast.Call(args=[inner, *_]) | ast.Call(func=ast.Attribute(value=inner)):
            return _name(inner)
        case ast.Subscript(value=inner) | ast.BinOp(left=inner) | ast.BoolOp(values=[inner, *_]):
            return _name(inner)
    return "value"


def _template(node):
    if isinstance(node, ast.Constant):
        return node.value
    text, names = "", {}
    for part in node.values:
        if isinstance(part, ast.Constant):
            text += part.value
        elif not re.search(r"\{\w+\}$", text):
            name = _name(part.value)
            name += str(len(names) + 1) * (name in names.values())
            text += f"{{{names.setdefault(ast.dump(part.value), name)}}}"
    return text


def _is_text(node):
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _is_docstring(node):
    return isinstance(node, ast.Expr) and _is_text(node.value)


def _is_for_us(node):
    bugs = ("AssertionError", "NotImplementedError", "RuntimeError", "TypeError")
    is_bug = isinstance(node, ast.Assert) or (isinstance(node, ast.Call) and _name_of(node.func) in bugs)
    return is_bug or _is_docstring(node)


def _texts(node, skipped=_is_docstring):
    if _is_text(node):
        yield node
    if not skipped(node):
        for child in ast.iter_child_nodes(node):
            if not (isinstance(node, ast.JoinedStr) and isinstance(child, ast.Constant)):
                yield from _texts(child, skipped)


def _assigned(statements):
    for node in statements:
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                yield from zip(map(ast.unparse, names), values, strict=False)
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                yield name, node.value
            case ast.FunctionDef(name=name):
                yield from ((name, each.value) for each in ast.walk(node) if isinstance(each, ast.Return))


def _flowing(node, table, scope):
    """The texts that an expression can give or hold, each with its table."""
    inner = []
    match node:
        case ast.Constant(value=str()):
            yield node, table
        case ast.JoinedStr(values=parts):
            yield node, table
            inner, table = [part.value for part in parts if isinstance(part, ast.FormattedValue)], "part"
        case ast.Name(id=name):
            inner = [value for known, value in scope if known == name]
            scope = [each for each in scope if each[0] != name]
        case ast.IfExp():
            inner = [node.body, node.orelse]
        case ast.BoolOp() | ast.Dict():
            inner = node.values
        case ast.BinOp(op=ast.Add()):
            inner, table = [node.left, node.right], "part"
        case ast.Subscript(value=value) | ast.GeneratorExp(elt=value):
            inner = [value]
        case ast.Call(func=ast.Attribute(attr="get" | "join", value=value)):
            inner = [value, *node.args[1:]]
        case ast.Call(func=ast.Name(id="next")):
            inner = node.args
        case ast.Call(func=ast.Name()):
            inner = [node.func]
    for each in inner:
        yield from _flowing(each, table, scope)


def _carried(tree, carriers):
    constants = list(_assigned(tree.body))
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
            nodes = list(ast.walk(function))
            for call in nodes:
                if isinstance(call, ast.Call) and _name_of(call.func) in carriers:
                    place, table = carriers[_name_of(call.func)]
                    scope = [*_assigned(nodes), *constants]
                    for argument in call.args[place:][:1]:
                        yield from _flowing(argument, table, scope)


def _name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def read_source(folder=SOURCE):
    """The messages, and the shapes of all texts."""
    paths = sorted(folder.rglob("*.py"))
    trees = {path.relative_to(folder).as_posix(): ast.parse(path.read_bytes()) for path in paths}
    classes = [node for tree in trees.values() for node in tree.body if isinstance(node, ast.ClassDef)]
    errors = {"WolfdeskError"}
    while more := {each.name for each in classes if errors & set(map(_name_of, each.bases))} - errors:
        errors |= more
    messages, shapes = {}, set()
    for file, tree in trees.items():
        carriers = dict.fromkeys(errors, (0, "message")) | _CARRIERS
        if file in _BUGS:
            del carriers["ValueError"]
        texts, found = list(_texts(tree)), list(_carried(tree, carriers))
        shapes |= {shape(_template(node)) for node in texts}
        if not file.startswith(_FRONTS):
            sentences = (node for node in _texts(tree, _is_for_us) if _SENTENCE.fullmatch(_template(node)))
            found += [(node, "sentence") for node in sentences]
        for node, table in found:
            if _WORDS.search(FIELD.sub("0", english := _template(node))):
                messages.setdefault(shape(english), Message(english, table, file, node.lineno))
    return list(messages.values()), shapes


def read_catalogue(folder=CATALOGUE):
    """Each entry's file, table, English and Japanese."""
    return [
        (path.stem, table, *entry)
        for path in sorted(folder.glob("*.toml"))
        for table, entries in tomllib.loads(path.read_text(encoding="utf-8")).items()
        for entry in entries.items()
    ]


def missing(messages, entries):
    anywhere = {each for _, _, key, _ in entries for each in _shapes(key)}
    whole = {shape(key) for _, table, key, _ in entries if table == "message"}
    return [m for m in messages if shape(m.english) not in (whole if m.table == "message" else anywhere)]


def faults(source=SOURCE, catalogue=CATALOGUE):
    (messages, shapes), entries = read_source(source), read_catalogue(catalogue)
    found = [
        f"# {each.file}:{each.line} has no Japanese. Add to {each.room}.toml, "
        f"under [{_ADVISED.get(each.table, each.table)}]:\n"
        f'{json.dumps(each.english, ensure_ascii=False)} = ""'
        for each in missing(messages, entries)
    ]
    tables = {table for _, table, _, _ in entries}
    reached = {"message"} | {table for *_, japanese in entries for _, table in FIELD.findall(japanese)}
    seen = set()
    for file, table, english, japanese in entries:
        given, used = ({name for name, _ in FIELD.findall(text)} for text in (english, japanese))
        is_worded = re.search("[A-Za-z]", FIELD.sub("", english))
        looked_up = {name for _, name in FIELD.findall(japanese) if name}
        checks = {
            "is in no source. Reword or delete it": is_worded
            and file != FOREIGN
            and not _shapes(english) & shapes,
            f"has the fields {sorted(given)}, and its Japanese {sorted(used)}": given != used,
            "is not filled in": not japanese,
            "is there twice": is_worded and (table, shape(english)) in seen,
            f"looks in {sorted(looked_up - tables)}, which no file has": looked_up - tables,
            "is in a table that no field looks in": table not in reached,
        }
        found += [
            f"# {file}.toml, [{table}]: {english!r} {fault}." for fault, holds in checks.items() if holds
        ]
        seen.add((table, shape(english)))
    return found


if __name__ == "__main__":
    problems = faults()
    print("\n".join(problems) or "# Every message has its Japanese.")
    sys.exit(bool(problems))
