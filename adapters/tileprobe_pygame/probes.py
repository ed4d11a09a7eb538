"""The rectangles that the game tests against its player, as it tests them."""

import builtins
import gc
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from types import FrameType
from typing import Any

import pygame

from .bodies import RECTS, Box, Sighting
from .scripts import TEST_HOOK

#: A test may be of where the player is about to be, or of a strip at its feet. This is in lengths of its body.
LEAD = 0.75
KIND_WORDS = {"type", "kind", "solid", "tile_type", "is_solid", "passable", "one_way"}


@dataclass
class Tested:
    rect: Any
    site: str
    owner: Any
    #: What it is like. Those of one family are taken to act alike.
    family: str
    #: Any test of ground shows that it is there, whoever it is tested against.
    is_ground: bool = False


def rect_of(value: Any) -> Any:
    own = value if isinstance(value, RECTS) else getattr(value, "rect", value)
    own = own() if callable(own) else own
    return own if isinstance(own, RECTS) else RECTS[1](own)


def owner_of(rect: Any, caller: FrameType) -> Any:
    variables = caller.f_locals.values()
    return next((own for own in variables if any(rect is part for part in parts_of(own))), None)


def parts_of(value: Any) -> Iterable[Any]:
    is_plain = hasattr(value, "__dict__") and not callable(value) and not isinstance(value, type(sys))
    return vars(value).values() if is_plain else ()


def kinds_of(owner: Any) -> list[str]:
    kinds = [f"{name}={value}" for name, value in getattr(owner, "__dict__", {}).items() if name in KIND_WORDS]
    return [type(owner).__name__, *kinds]


def grid_around(tested: Tested) -> list[Tested]:
    """Its like, where it is in a list of lists."""
    member = tested.rect if tested.owner is None else tested.owner
    rows = [row for row in gc.get_referrers(member) if type(row) is list]
    grids = [grid for grid in gc.get_referrers(*rows) if type(grid) is list and grid is not rows] if rows else []
    grid = max((own for own in grids if all(type(row) is list for row in own)), key=len, default=[])
    alike = [own for row in grid for own in row if kinds_of(own) == kinds_of(member)] if len(grid) > 2 else []
    rects = [(own if isinstance(own, RECTS) else getattr(own, "rect", None), own) for own in alike]
    owned = tested.owner is not None
    return [replace(tested, rect=rect, owner=own if owned else None) for rect, own in rects if isinstance(rect, RECTS)]


class Probes:
    def __init__(self) -> None:
        self.player: Sighting | None = None
        #: Otherwise only the tests that hit are noted.
        self.is_counting = True
        self.has_run = False
        #: These two are by the id of the rectangle.
        self.tested: dict[int, Tested] = {}
        self.hits: dict[int, Tested] = {}
        self.known: dict[int, Tested] = {}
        #: The sizes of the rectangles that were the subject of a test, while no player is known.
        self.subjects: set[tuple[float, float]] = set()
        vars(builtins)[TEST_HOOK] = self.test

    def begin_a_frame(self) -> None:
        if self.is_counting:
            self.known = self.tested
        self.tested = {}
        self.hits = {}
        self.has_run = False

    def test(self, site: str, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        result = function(*arguments, **options)
        self.has_run = True
        if result is not False or (self.is_counting and not self.is_noted_at_once(function, arguments)):
            try:
                self.note(site, function, arguments, options, result)
            except (AttributeError, IndexError, TypeError):
                # A function of the game's own has the same name.
                pass
        return result

    def is_noted_at_once(self, function: Any, arguments: tuple[Any, ...]) -> bool:
        """Nearly every test is a miss of a rectangle that the last frame tested too."""
        for key in (id(getattr(function, "__self__", None)), id(arguments[0]) if arguments else 0):
            if key in self.known and self.known[key].is_ground:
                self.tested[key] = self.known[key]
                return True
        return False

    def is_the_player(self, subject: Any) -> bool:
        player = self.player
        if player is None:
            self.subjects.add(tuple(rect_of(subject).size))
            return False
        if subject is player.holder or subject is player.owner:
            return True
        if not isinstance(subject, RECTS) or id(subject) in self.known:
            return False
        return self.is_at_the_player(subject, player.box)

    @staticmethod
    def is_at_the_player(rect: Any, box: Box) -> bool:
        x, y, width, height = box
        is_as_long = abs(rect.w - width) <= 2 or abs(rect.h - height) <= 2 or min(rect.w, rect.h) <= 4
        is_near = abs(rect.centerx - x - width / 2) <= LEAD * width and abs(rect.centery - y - height / 2) <= height
        return bool(is_near and is_as_long and rect.w <= width + 4 and rect.h <= height + 4)

    def note(self, site: str, function: Any, arguments: tuple[Any, ...], options: dict[str, Any], result: Any) -> None:
        name = site[: site.index(" ")]
        own = getattr(function, "__self__", None)
        operands = (own, *arguments) if isinstance(own, RECTS) else arguments
        first = operands[0]
        if name in ("colliderect", "collide_rect", "collide_mask", "collidepoint"):
            second: Any = operands[1] if len(operands) == 2 else operands[1:]
            if name == "collidepoint":
                second = RECTS[1](second, (0, 0))
            elif isinstance(second, (tuple, list)):
                second = RECTS[1](second)
            self.note_a_pair(site, first, second, bool(result))
        elif name == "groupcollide":
            for subjects, others in (operands[:2], operands[1::-1]):
                if self.player and self.player.owner in subjects:
                    hits = result.get(self.player.owner, result)
                    self.note_many(site, [*others, *hits], hits, rect_of)
        elif self.is_the_player(first):
            others = list(operands[1])
            if name == "collidelist":
                hits = others[result : result + 1]
            elif name == "collidelistall":
                hits = [others[at] for at in result]
            else:
                hits = result if isinstance(result, list) else [result] if result else []
            self.note_many(site, others + hits, hits, options.get("key") or rect_of)

    def note_a_pair(self, site: str, first: Any, second: Any, is_hit: bool) -> None:
        player = self.player
        if player and (second is player.holder or second is player.owner):
            first, second = second, first
        elif not self.is_the_player(first):
            if not self.is_the_player(second):
                return
            first, second = second, first
        self.add(site, rect_of(second), second, is_hit)

    def note_many(self, site: str, others: list[Any], hits: Any, key: Callable[[Any], Any]) -> None:
        hit_ids = {id(hit) for hit in hits}
        for other in others if self.is_counting else hits:
            self.add(site, rect_of(key(other)), other, id(other) in hit_ids)

    def add(self, site: str, rect: Any, holder: Any, is_hit: bool) -> None:
        if self.player and (rect is self.player.holder or holder is self.player.owner):
            return
        tested = self.tested.get(id(rect)) or self.known.get(id(rect)) or self.described(site, rect, holder)
        self.tested[id(rect)] = tested
        if is_hit:
            self.hits[id(rect)] = tested

    @staticmethod
    def described(site: str, rect: Any, holder: Any) -> Tested:
        caller = sys._getframe()
        while caller.f_code.co_filename == __file__ and caller.f_back:
            caller = caller.f_back
        owner = owner_of(rect, caller) if isinstance(holder, (*RECTS, tuple, list)) else holder
        # A helper may test walls for one caller and coins for another.
        outer = caller.f_back.f_code.co_name if caller.f_back and not isinstance(owner, pygame.sprite.Sprite) else ""
        place = site[site.index(" ") + 1 :]
        return Tested(rect, place, owner, " ".join([*kinds_of(owner), place, outer]))
