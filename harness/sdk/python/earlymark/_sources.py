"""Finds the code and data that a plugin's scores depend on, so that a change to it discards stored results."""

import ast
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path


def sources() -> set[str]:
    """List the interpreter and the modules imported so far, less the standard library.

    The author's own modules are also read for imports that have not run yet, such as one in `load`,
    and for the names of files, such as a model's.
    """
    standard = sysconfig.get_path("stdlib")
    # Asking a lazy module for an attribute could import all of it.
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    waiting = [file for file in files if isinstance(file, str)]
    found = {sys.executable}
    data: set[str] = set()
    while waiting:
        file = waiting.pop()
        installed = "site-packages" in file or "dist-packages" in file
        if file in found or (file.startswith(standard) and not installed) or not Path(file).is_file():
            continue
        found.add(file)
        if file.endswith(".py") and not installed:
            module = Path(file)
            nodes = _nodes_of(module)
            # The words in the SDK's own source name none of the author's files.
            authors = module.parent != Path(__file__).parent
            texts = {node.value for node in nodes if authors and isinstance(node, ast.Constant)}
            for name in _imported_by(nodes):
                waiting.extend(map(str, _files_of(name, module)))
            waiting.extend(
                named((f"{text}.py" for text in texts if isinstance(text, str)), module.parent)
            )  # as import_module takes
            data |= named(texts, module.parent) | named(texts, Path.cwd())
    return found | data


def named(values: Iterable[object], folder: Path) -> set[str]:
    """List the files that some values name, and the folders that they name inside a folder."""
    found = set()
    for value in values:
        if isinstance(value, str) and "\0" not in value:
            path = os.path.normpath(folder / os.path.expanduser(value))
            inside = Path(path).is_relative_to(folder) and Path(path) != folder
            if (os.path.isfile(path) and not path.startswith(("/proc/", "/sys/"))) or (inside and os.path.isdir(path)):
                found.add(path)
    return found


def _nodes_of(file: Path) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(file.read_bytes())))
    except SyntaxError:  # the import, if it ever runs, says so
        return []


def _imported_by(nodes: list[ast.AST]) -> Iterator[str]:
    """Yield the top-level names that a module imports, and "" for its own package."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "" if node.level else (node.module or "").partition(".")[0]


def _files_of(name: str, importer: Path) -> Iterator[Path]:
    if not name:
        yield from importer.parent.rglob("*.py")
        return
    spec = None if name in sys.stdlib_module_names else PathFinder.find_spec(name)
    if spec is None:
        return
    if spec.origin:
        yield Path(spec.origin)
    for folder in spec.submodule_search_locations or ():
        # An installed package counts as its version, which lies in one of its top files.
        yield from Path(folder).glob("*version*.py" if "-packages" in folder else "**/*.py")
