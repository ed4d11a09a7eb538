"""The game's scripts as they are run: each test of a rectangle is noted, and a number may be changed."""

import ast
import sys
import traceback
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from .channel import Message
from .sandbox import Sandbox
from .stage import UnseenScreen

TEST_HOOK = "__tileprobe_test__"
TESTS = {
    *["colliderect", "collidepoint", "collidelist", "collidelistall", "collideobjects", "collideobjectsall"],
    *["spritecollide", "spritecollideany", "groupcollide", "collide_rect", "collide_mask"],
}


def number_in(node: ast.expr | None) -> float | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        number = number_in(node.operand)
        return None if number is None else -number
    value = node.value if isinstance(node, ast.Constant) else None
    return value if isinstance(value, (int, float)) and not isinstance(value, bool) else None


def assignments_in(statements: list[ast.stmt]) -> Iterator[tuple[ast.expr, ast.expr]]:
    for statement in statements:
        if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
            yield statement.targets[0], statement.value
        elif isinstance(statement, ast.AnnAssign) and statement.value:
            yield statement.target, statement.value


def reads_what_it_draws(tree: ast.AST) -> bool:
    """A call that draws gives back the rectangle that it has changed."""
    statements = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node not in statements:
            reads = node.func.attr in ("blit", "blits", "fill", "get_at")
            if reads or name_in(node.func.value) == "draw":
                return True
    return False


class Rewriter(ast.NodeTransformer):
    def __init__(self, file: str, changes: dict[int, float]) -> None:
        self.file = file
        #: By line.
        self.changes = changes

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        if name not in TESTS:
            return node
        site = ast.Constant(f"{name} {self.file}:{node.lineno}")
        hooked = ast.Call(ast.Name(TEST_HOOK, ast.Load()), [site, node.func, *node.args], node.keywords)
        return ast.copy_location(hooked, node)

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign) -> ast.AST:
        if node.value and node.lineno in self.changes and number_in(node.value) is not None:
            node.value = ast.copy_location(ast.Constant(self.changes[node.lineno]), node.value)
        return self.generic_visit(node)

    visit_AnnAssign = visit_Assign


class Scripts:
    def __init__(self, sandbox: Sandbox, tune: list[Message], screen: UnseenScreen) -> None:
        self.sandbox = sandbox
        self.screen = screen
        self.tune = tune
        #: By name from the top of the game.
        self.sources: dict[str, str] = {}
        #: Those names, by full path.
        self.names: dict[str, str] = {}
        self.loop_variables: set[str | None] = set()
        usual_code = SourceFileLoader.get_code

        def code_of(loader: SourceFileLoader, module: str) -> CodeType | None:
            return self.compiled(Path(loader.path)) if sandbox.name_of(loader.path) else usual_code(loader, module)

        type.__setattr__(SourceFileLoader, "get_code", code_of)

    def compiled(self, path: Path) -> CodeType:
        name = self.sandbox.name_of(str(path)) or path.name
        self.names[str(path)] = name
        self.sources[name] = decode_source(path.read_bytes())
        changes = {own["line"]: value_of(own) for own in self.tune if own["script"] == name}
        tree = Rewriter(name, changes).visit(ast.parse(self.sources[name], str(path)))
        self.loop_variables |= {name_in(node.target) for node in ast.walk(tree) if isinstance(node, ast.For)}
        if reads_what_it_draws(tree):
            self.screen.draw_after_all()
        code: CodeType = compile(ast.fix_missing_locations(tree), str(path), "exec", dont_inherit=True)
        return code

    def lines_at(self, frame: FrameType | None) -> list[Message]:
        """The game's own line, and those that it was called from."""
        places = traceback.walk_stack(frame) if frame else []
        own = [(self.names.get(caller.f_code.co_filename), line) for caller, line in places]
        return [{"file": file, "line": line} for file, line in own if file]

    def fault_of(self, error: Exception) -> Message:
        places = [(place.filename, place.lineno) for place in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        own = [(self.names[path], line) for path, line in places if path in self.names]
        file, line = own[-1] if own else ("", None)
        return {"file": file, "line": line, "message": f"{type(error).__name__}: {error}"}

    def tunables(self, player: object) -> list[Message]:
        """The constants that the player's class names, and the attributes that it sets once."""
        trees = {name: ast.parse(source) for name, source in self.sources.items()}
        class_names = {kind.__name__ for kind in type(player).__mro__}
        nodes = [(name, node) for name, tree in trees.items() for node in ast.walk(tree)]
        classes = [(name, node) for name, node in nodes if isinstance(node, ast.ClassDef) and node.name in class_names]
        readers = [own for _, kind in classes for own in ast.walk(kind)] or [node for _, node in nodes]
        read = {name_in(node) for node in readers}
        written = [name_in(node) for _, node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
        found = [(name, "constant", *pair) for name, tree in trees.items() for pair in assignments_in(tree.body)]
        for name, kind in classes:
            makers = [own.body for own in kind.body if isinstance(own, ast.FunctionDef) and own.name == "__init__"]
            own_attributes = [pair for body in makers for pair in assignments_in(body) if hasattr(pair[0], "attr")]
            found += [(name, "variable", *pair) for pair in [*assignments_in(kind.body), *own_attributes]]
        return [
            {"name": name_in(target), "value": number_in(value), "kind": kind, "script": script, "line": value.lineno}
            for script, kind, target, value in found
            if number_in(value) and name_in(target) in read and written.count(name_in(target)) == 1
        ]

    def change(self, tunables: list[Message], tune: list[Message], player: object) -> None:
        """In a game that is under way. What was worked out from a number as the game began stays as it is."""
        wanted = {own["name"]: value_of(own) for own in tune}
        modules = [own for own in sys.modules.values() if getattr(own, "__file__", None) in self.names]
        for tunable in tunables:
            name = tunable["name"]
            for holder in modules if tunable["kind"] == "constant" else [player]:
                if hasattr(holder, name):
                    setattr(holder, name, wanted.get(name, tunable["value"]))


def name_in(node: Any) -> str | None:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", None)


def value_of(change: Message) -> float:
    """A whole number stays one, since `range` and many a subscript take no other."""
    number: float = change["to"]
    return int(number) if number == int(number) else number
