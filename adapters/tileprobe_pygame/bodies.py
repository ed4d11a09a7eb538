"""The boxes that may be the player, each by the path that leads to it from the game's variables."""

import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from types import FrameType, FunctionType, ModuleType
from typing import Any

import pygame

from .channel import Message
from .scripts import Scripts

Box = tuple[float, float, float, float]
Path = tuple[str | int, ...]

RECTS = (pygame.Rect, getattr(pygame, "FRect", pygame.Rect))
BOX_METHODS = ["rect", "get_rect", "hitbox", "get_hitbox"]
DEEPEST = 6
MOST_VISITED = 20_000
#: Of a list or a group, whose player comes first or last.
MOST_MEMBERS = 8
MOST_VARIABLES = 60
USUAL_SIZE_PX = 16
#: The names of a body's own record of where it is, beside its rectangle.
PLACES = {"pos", "position", "loc", "location", "true_pos"}


def members_of(value: Any) -> Iterator[tuple[str | int, Any]]:
    if isinstance(value, pygame.sprite.GroupSingle):
        yield "sprite", value.sprite
    elif isinstance(value, (list, tuple, pygame.sprite.AbstractGroup)):
        yield from list(enumerate(value))[:MOST_MEMBERS]
    elif isinstance(value, dict):
        yield from ((key, own) for key, own in value.items() if isinstance(key, (str, int)))
    elif not isinstance(value, (ModuleType, FunctionType)):
        # pygame-ce keeps a sprite's rectangle behind a property.
        for name, own in getattr(value, "__dict__", {}).items():
            if name != "_Sprite__g":
                yield name.removeprefix("_Sprite__"), own


def member_of(value: Any, key: str | int) -> Any:
    if isinstance(value, dict):
        return value.get(key)
    if isinstance(key, str):
        return getattr(value, key, None)
    members = list(value) if isinstance(value, (list, tuple, pygame.sprite.AbstractGroup)) else []
    return members[key] if key < len(members) else None


def box_of(value: Any) -> Box | None:
    if isinstance(value, RECTS):
        return (value.x, value.y, value.w, value.h) if value.w > 0 and value.h > 0 else None
    own = getattr(value, "__dict__", {})
    width, height = (own.get(name, own.get(name[0], USUAL_SIZE_PX)) for name in ("width", "height"))
    box: tuple[Any, Any, Any, Any] = (own.get("x"), own.get("y"), width, height)
    return box if all(isinstance(number, (int, float)) for number in box) and min(box[2:]) > 0 else None


def name_of(path: Path) -> str:
    return "".join(f".{key}" if isinstance(key, str) else f"[{key}]" for key in path[1:])[1:]


@dataclass
class Sighting:
    owner: Any
    holder: Any
    box: Box

    def is_of_unknown_size(self) -> bool:
        return self.holder is self.owner and not {"height", "h"} & vars(self.owner).keys()


class Bodies:
    def __init__(self, scripts: Scripts) -> None:
        self.scripts = scripts

    def scopes(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """The variables of the functions that are running, and then those of the modules."""
        frame: FrameType | None = sys._getframe()
        while frame:
            if frame.f_code.co_filename in self.scripts.names and frame.f_code.co_name != "<module>":
                yield frame.f_code.co_name + "()", dict(frame.f_locals)
            frame = frame.f_back
        for name, module in list(sys.modules.items()):
            if getattr(module, "__file__", None) in self.scripts.names:
                yield name, vars(module)

    def all(self) -> Iterator[tuple[Path, Sighting]]:
        queue: deque[tuple[Path, Any, Any]] = deque(((name,), None, scope) for name, scope in self.scopes())
        visited: dict[int, Any] = {}
        while queue and len(visited) < MOST_VISITED:
            path, owner, value = queue.popleft()
            if id(value) in visited or len(path) > DEEPEST or isinstance(value, (int, float, str)):
                continue
            visited[id(value)] = value
            for method in BOX_METHODS:
                sighting = self.sighting(value, getattr(value, method)) if self.has_a_method(value, method) else None
                if sighting:
                    yield (*path, method), sighting
            box = box_of(value)
            if box:
                yield path, Sighting(owner if isinstance(value, RECTS) else value, value, box)
            # A loop's variable is the player only by chance.
            left_out = {"__builtins__", *self.scripts.loop_variables} - {"player", "hero"} if len(path) == 1 else ()
            queue.extend(((*path, key), value, member) for key, member in members_of(value) if key not in left_out)

    def has_a_method(self, value: Any, name: str) -> bool:
        code = getattr(getattr(type(value), name, None), "__code__", None)
        return code is not None and code.co_argcount == 1 and code.co_filename in self.scripts.names

    def sighting(self, owner: Any, holder: Any) -> Sighting | None:
        try:
            box = box_of(holder() if callable(holder) else holder)
        except (AttributeError, TypeError):
            # It is not fully made yet.
            return None
        is_its_own = not callable(holder) and not isinstance(holder, RECTS)
        return Sighting(holder if is_its_own else owner, holder, box) if box else None

    def path_to(self, wanted: str) -> Path | None:
        """The body of that very name, or else the first that has it in its name or its class."""
        found = list(self.all())
        exact = (path for path, _ in found if name_of(path) == wanted)
        like = (path for path, own in found if wanted.lower() in (name_of(path) + type(own.owner).__name__).lower())
        return next(exact, None) or next(like, None)

    def at(self, path: Path) -> Sighting | None:
        module = sys.modules.get(str(path[0]))
        value: Any = vars(module) if module else next((own for name, own in self.scopes() if name == path[0]), None)
        owner = None
        for key in path[1:]:
            owner, value = value, member_of(value, key)
        return None if value is None else self.sighting(owner, value)


def move(body: Sighting, by_x: float, by_y: float) -> None:
    """With every record that its owner keeps of where it is."""
    own = body.owner if isinstance(body.owner, dict) else getattr(body.owner, "__dict__", {})
    x, y, width, height = body.box
    near = pygame.Rect(body.box).inflate(2 * width, 2 * height)
    rects = {id(value): value for value in [*own.values(), body.holder] if isinstance(value, RECTS)}
    for rect in rects.values():
        if rect is body.holder or (near.contains(rect) and not isinstance(body.owner, dict)):
            rect.move_ip(by_x, by_y)
    for name, value in list(own.items()):
        words = str(name).lower().split("_")
        is_a_pair = isinstance(value, (list, pygame.Vector2)) and len(value) == 2
        if is_a_pair and (name in PLACES or words[-1] in PLACES):
            value[0] += by_x
            value[1] += by_y
        elif isinstance(value, (int, float)) and set(words) <= {"x", "y", "pos", "true", "float", "exact", "player"}:
            if "x" in words and abs(value - x) <= 2 * width:
                own[name] = value + by_x
            elif "y" in words and abs(value - y) <= 2 * height:
                own[name] = value + by_y


def variables_of(owner: Any) -> Message:
    told: Message = {}
    for name, value in owner.items() if isinstance(owner, dict) else getattr(owner, "__dict__", {}).items():
        if isinstance(value, (list, pygame.Vector2)) and len(value) == 2 and all(map(is_a_number, value)):
            told[str(name)] = list(value)
        elif (is_a_number(value) or isinstance(value, str)) and not str(name).startswith("__"):
            told[str(name)] = value
    return dict(list(told.items())[:MOST_VARIABLES])


def is_a_number(value: Any) -> bool:
    return isinstance(value, (int, float)) and abs(value) < 1e15
