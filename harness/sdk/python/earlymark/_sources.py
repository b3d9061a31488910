"""Finds the code that a plugin's scores depend on, so that a change to it discards stored results."""

import ast
import sys
import sysconfig
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path


def sources() -> set[str]:
    """List the interpreter and the modules imported so far, less the standard library.

    The author's own modules are also read for imports that have not run yet, such as one in `load`.
    """
    standard = sysconfig.get_path("stdlib")
    # Asking a lazy module for an attribute could import all of it.
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    waiting = [file for file in files if isinstance(file, str)]
    found = {sys.executable}
    while waiting:
        file = waiting.pop()
        installed = "site-packages" in file or "dist-packages" in file
        if file in found or (file.startswith(standard) and not installed) or not Path(file).is_file():
            continue
        found.add(file)
        if file.endswith(".py") and not installed:
            for name in _imported_by(Path(file)):
                waiting.extend(map(str, _files_of(name, Path(file))))
    return found


def _imported_by(file: Path) -> Iterator[str]:
    """Yield the top-level names that a module imports, and "" for its own package."""
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError:  # the import, if it ever runs, says so
        return
    for node in ast.walk(tree):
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
