"""The dependency rule of references/architecture.md, held against every import."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

import pytest

from support.scratch import SCRIPTS

# A package imports only from those on earlier rows. "" is the base: the modules at the top of _dream/.
ROWS = [
    [""],
    ["markdown"],
    ["language", "privacy"],
    ["edits"],
    ["audit"],
    ["store", "sources", "host"],
    ["replay"],
    ["run"],
]
RANK = {package: rank for rank, row in enumerate(ROWS) for package in row}
PURE = ("markdown", "language", "privacy", "edits", "audit")
MODULES = sorted(SCRIPTS.rglob("*.py"))


def imported(path):
    """Dotted names, each with what is taken from it."""
    package = path.relative_to(SCRIPTS).parts[:-1]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            module = tuple(node.module.split(".")) if node.module else ()
            yield from ((*base, *module, alias.name) for alias in node.names)


def faults(parts, names):
    """What the module at `parts` may not import among `names`."""
    top, own = parts[0], parts[1] if len(parts) > 2 else ""
    for name in names:
        is_ours = name[0].startswith("_") and name[0] != "__future__"
        if name[0] == "socket" or (is_ours and len(parts) > 1 and name[0] not in (top, "_dream")):
            yield name
        elif top != "_dream":
            continue
        elif is_ours:
            theirs = name[1] if name[1] in RANK else ""
            is_impure = own in PURE and not theirs and name[1] not in ("errors", "names")
            if is_impure or (theirs != own and RANK[theirs] >= RANK[own]):
                yield name
        elif (name[0] == "argparse" and parts[1] != "cli.py") or (
            own in PURE and name[0] in ("os", "time", "subprocess")
        ):
            yield name


def test_each_module_imports_only_from_below_it():
    found = [(path, name) for path in MODULES for name in faults(path.relative_to(SCRIPTS).parts, imported(path))]
    assert found == []


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("_dream/store/state.py", "_dream.run.plan"),
        ("_dream/sources/logs.py", "_dream.store.cursor"),
        ("_dream/audit/rules.py", "_dream.clock"),
        ("_dream/workspace.py", "_dream.markdown.blocks"),
        ("_dream/host/verdict.py", "argparse"),
        ("_guard/forget.py", "_vault.folder"),
    ],
)
def test_the_rule_can_be_broken(module, name):
    assert list(faults(module.split("/"), [tuple(name.split("."))]))


def test_no_modules_import_each_other_in_a_circle():
    paths = {path.relative_to(SCRIPTS).with_suffix("").parts: path for path in MODULES}
    needs = {module: set() for module in paths}
    for module, path in paths.items():
        for name in imported(path):
            needs[module] |= {name, name[:-1]} & paths.keys()
    TopologicalSorter(needs).prepare()  # raises CycleError, which names the circle


def test_no_folder_holds_more_than_18_files():
    files = (path for path in SCRIPTS.rglob("*.*") if not {"__pycache__", "sample-workspace"} & {*path.parts})
    assert [folder for folder, count in Counter(path.parent for path in files).items() if count > 18] == []


def test_no_two_classes_share_a_name():
    nodes = (node for path in MODULES for node in ast.walk(ast.parse(path.read_bytes())))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
