"""The game's world, put together from its tests. Nothing marks a rectangle as solid but that it stops the player."""

import zlib
from collections import Counter
from dataclasses import dataclass

from .bodies import Box
from .channel import Message
from .probes import Probes, Tested, grid_around

PLAYER_ID = 0
MOST_ANCHORS = 5
#: With fewer rectangles, a new set of them is no new level.
FEWEST_OF_A_LEVEL = 4


@dataclass
class Thing:
    id: int
    node: str
    tested: Tested
    box: Box
    #: Otherwise the game makes a new rectangle for each test.
    is_kept: bool = False


def placing(x: float, y: float) -> list[float]:
    return [1, 0, 0, 1, x, y]


def description(number: int, node: str, role: str, box: Box, is_one_way: bool = False) -> Message:
    x, y, width, height = box
    shape = {"rect": [width, height], "at": placing(width / 2, height / 2), "one_way": is_one_way}
    return {"id": number, "node": node, "type": "Rect", "role": role, "at": placing(x, y), "shapes": [shape]}


def gaps_between(a: Box, b: Box) -> tuple[float, float]:
    """Along x and y. One is negative where they overlap on that axis."""
    return max(a[0] - b[0] - b[2], b[0] - a[0] - a[2]), max(a[1] - b[1] - b[3], b[1] - a[1] - a[3])


class World:
    def __init__(self, probes: Probes, sorts: dict[str, str]) -> None:
        self.probes = probes
        #: By family: `solid`, `one-way` or `area`.
        self.sorts = sorts
        self.things: dict[int, Thing] = {}
        self.by_rect: dict[int, Thing] = {}
        self.by_place: dict[Box, Thing] = {}
        self.last_id = PLAYER_ID
        self.counts: Counter[str] = Counter()
        #: How far the game has scrolled all its rectangles, in place of a camera.
        self.scroll = (0.0, 0.0)
        self.anchors: list[Thing] = []
        self.families: set[str] = set()
        #: Those whose members were found in a grid, of which the game tests only a few.
        self.grids: set[str] = set()
        self.inside: dict[int, str] = {}
        #: Those that have stopped the player, and that it has not left since.
        self.touched: set[int] = set()
        self.news: dict[int, Thing] = {}
        self.gone: list[int] = []

    def unscrolled(self, box: Box) -> Box:
        return (box[0] - self.scroll[0], box[1] - self.scroll[1], box[2], box[3])

    def is_ground(self, thing: Thing) -> bool:
        return self.sorts.get(thing.tested.family, "area") != "area"

    def is_known(self) -> bool:
        """Whether the player has met ground that is there, or else any that it is known to have."""
        met = {thing.tested.family for thing in self.things.values()}
        return bool(self.touched) or (bool(met) and met >= {own for own, sort in self.sorts.items() if sort != "area"})

    def told(self, thing: Thing) -> Message:
        tested = thing.tested
        is_one_way = self.sorts.get(tested.family) == "one-way"
        told = description(thing.id, thing.node, "ground" if self.is_ground(thing) else "area", thing.box, is_one_way)
        return told | {"family": tested.family, "tags": [thing.node.split("/")[0]]}

    def chief_ground(self) -> list[Thing]:
        families = Counter(thing.tested.family for thing in self.things.values())
        chief = max(families, key=lambda family: families[family], default="")
        return [thing for thing in self.things.values() if thing.tested.family == chief]

    def fingerprint(self) -> str:
        sizes = sorted((round(thing.box[1]), thing.box[2:]) for thing in self.chief_ground())
        return f"{zlib.crc32(repr(sizes).encode()) & 0xFFFF:04x}"

    def is_replaced(self) -> bool:
        kept = [thing for thing in self.anchors if thing.is_kept]
        tested = self.probes.tested
        if len(kept) < FEWEST_OF_A_LEVEL or any(id(thing.tested.rect) in tested for thing in kept):
            return False
        return sum(key not in self.by_rect for key in tested) > max(len(self.things) / 4, FEWEST_OF_A_LEVEL)

    def clear(self) -> None:
        for thing in list(self.things.values()):
            self.remove(thing)
        self.counts.clear()
        self.families.clear()
        self.anchors = []
        self.scroll = (0.0, 0.0)

    def remove(self, thing: Thing) -> None:
        del self.things[thing.id]
        self.by_rect.pop(id(thing.tested.rect), None)
        self.by_place.pop(thing.box, None)
        self.news.pop(thing.id, None)
        self.gone.append(thing.id)

    def follow_the_scroll(self) -> None:
        shifts = Counter((own.tested.rect.x - own.box[0], own.tested.rect.y - own.box[1]) for own in self.anchors)
        for shift, count in shifts.most_common(1):
            if count >= max(2, len(self.anchors) - 1):
                self.scroll = shift

    def thing_for(self, tested: Tested) -> Thing:
        thing = self.by_rect.get(id(tested.rect))
        if thing:
            thing.is_kept = True
            tested.is_ground = self.is_ground(thing)
            return thing
        box = self.unscrolled(tuple(tested.rect))
        thing = self.by_place.get(box)
        if thing is None or thing.is_kept:
            self.last_id += 1
            kind = "Rect" if tested.owner is None else type(tested.owner).__name__
            name = f"{kind} at {tested.site}" if tested.owner is None else kind
            self.counts[name] += 1
            thing = Thing(self.last_id, f"{name.replace('/', '.')}/{kind}{self.counts[name]}", tested, box)
            self.things[thing.id] = self.by_place[box] = self.news[thing.id] = thing
        self.by_rect.pop(id(thing.tested.rect), None)
        tested.family = thing.tested.family
        thing.tested = tested
        self.by_rect[id(tested.rect)] = thing
        return thing

    def take_a_census(self, player: Box, detail: Message) -> None:
        for tested in list(self.probes.tested.values()):
            if tested.family not in self.families:
                self.families.add(tested.family)
                for kin in grid_around(tested):
                    self.thing_for(kin).is_kept = True
                    self.grids.add(tested.family)
        seen = {self.thing_for(tested).id for tested in self.probes.tested.values()}
        for thing in list(self.things.values()):
            box = self.unscrolled(tuple(thing.tested.rect)) if thing.is_kept else thing.box
            # A game may test only the ground that is near, or only while the player falls.
            may_stay = self.is_ground(thing) or thing.tested.family in self.grids
            if thing.id not in seen and (not may_stay or self.is_passed(thing, player)):
                self.remove(thing)
            elif box != thing.box:
                if box[2:] == thing.box[2:]:
                    detail.setdefault("moved", []).append([thing.id, placing(*box[:2])])
                else:
                    self.news[thing.id] = thing
                self.by_place.pop(thing.box, None)
                thing.box = box
        if len(self.anchors) < MOST_ANCHORS or any(own.id not in self.things for own in self.anchors):
            kept = [thing for thing in self.chief_ground() if thing.is_kept]
            self.anchors = kept[:: max(1, len(kept) // MOST_ANCHORS)][:MOST_ANCHORS]

    def is_passed(self, thing: Thing, player: Box) -> bool:
        """Whether ground that was not tested is no longer there."""
        groups = getattr(thing.tested.owner, "groups", None)
        is_killed = callable(groups) and thing.is_kept and not groups() and max(gaps_between(player, thing.box)) < 0
        return is_killed or (self.sorts.get(thing.tested.family) == "solid" and max(gaps_between(player, thing.box)) < -1)

    def follow(self, player: Box, before: Box, detail: Message) -> bool:
        """Gives whether the player stands on something."""
        if self.probes.is_counting and self.probes.has_run:
            self.take_a_census(player, detail)
            hits = [self.by_rect[key] for key in self.probes.hits if key in self.by_rect]
        else:
            hits = [self.thing_for(tested) for tested in self.probes.hits.values()]
        contacts = self.contacts(hits, player, before)
        areas = [thing for thing in hits if not self.is_ground(thing)]
        inside = {thing.id: thing.node for thing in areas}
        entered = [node for number, node in inside.items() if number not in self.inside]
        left = [node for number, node in self.inside.items() if number not in inside]
        self.inside = inside
        detail.update(contacts=contacts, entered=entered, left=left)
        return any(contact["normal"][1] < 0 for contact in contacts)

    def contacts(self, hits: list[Thing], player: Box, before: Box) -> list[Message]:
        """A whole-pixel body hits its floor only every few frames, so a contact lasts until they part."""
        contacts = []
        resting = [self.things[number] for number in sorted(self.touched) if number in self.things]
        candidates = {thing.id: thing for thing in hits + resting}
        self.touched = set()
        for thing in candidates.values():
            box = self.unscrolled(tuple(thing.tested.rect)) if thing.is_kept else thing.box
            gap_x, gap_y = gaps_between(player, box)
            if gap_x < 0 and -1 <= gap_y <= 1 and (gap_y >= 0 or player[1] == before[1]) and gap_y > gap_x:
                normal = [0, -1 if player[1] < box[1] else 1]
            elif gap_y < -1 and 0 <= gap_x < 1:
                normal = [-1 if player[0] < box[0] else 1, 0]
            else:
                continue
            if thing in hits:
                self.learn(thing, normal, player, before)
            if self.is_ground(thing):
                at = [min(max(player[axis] + player[axis + 2] / 2, box[axis]), box[axis] + box[axis + 2]) for axis in (0, 1)]
                contacts.append({"thing": thing.id, "with": thing.node, "at": at, "normal": normal})
                self.touched.update([thing.id] if normal[1] < 0 else [])
        return contacts

    def learn(self, thing: Thing, normal: list[int], player: Box, before: Box) -> None:
        """From a test that hit, after which the player was held where it had been."""
        family = thing.tested.family
        axis = 0 if normal[0] else 1
        sort = "one-way" if normal[1] < 0 else "solid"
        is_held = player[axis] == before[axis]
        is_open = family not in self.sorts or (self.sorts[family], sort) == ("one-way", "solid")
        if is_held and is_open and (thing.id in self.inside or family in self.sorts):
            self.sorts[family] = sort
            self.news.update({own.id: own for own in self.things.values() if own.tested.family == family})

    def tell(self, detail: Message, everything: bool) -> None:
        things = self.things if everything else self.news
        detail.update(things=[self.told(thing) for thing in things.values()], gone=[] if everything else self.gone)
        self.news = {}
        self.gone = []
