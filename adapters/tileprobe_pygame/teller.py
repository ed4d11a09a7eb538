"""What each frame did to the player and its world, as the protocol has it."""

from typing import Any

import pygame

from .bodies import Bodies, Box, Path, Sighting, move, name_of, variables_of
from .channel import Message
from .moves import Tracer
from .probes import Probes
from .sandbox import Sandbox
from .scripts import Scripts
from .world import PLAYER_ID, World, description, placing

FRAMES_A_CENSUS = 12
#: While there is no player, it is looked for this often.
FRAMES_A_SEARCH = 6


class Teller:
    def __init__(self, hello: Message, scripts: Scripts, sandbox: Sandbox) -> None:
        self.wanted: str | None = hello.get("player")
        self.sandbox = sandbox
        self.bodies = Bodies(scripts)
        self.probes = Probes()
        self.world = World(self.probes, hello.get("sorts", {}))
        self.tracer = Tracer(scripts, self.box_now)
        self.path: Path | None = None
        self.player: Sighting | None = None
        self.box: Box = (0, 0, 1, 1)
        self.was_in_a_group = False
        self.variables: Message = {}
        self.level = ""
        self.level_file = ""
        self.files_seen = 0
        self.is_new_level = True
        self.frames = 0
        self.skims = False
        self.tells_moves = False

    def box_now(self) -> Box | None:
        now = self.player and self.bodies.sighting(self.player.owner, self.player.holder)
        if now and self.player and now.box == self.player.box and self.path and not callable(now.holder):
            # A line may have given the player a new rectangle.
            now = self.bodies.sighting(now.owner, getattr(now.owner, str(self.path[-1]), now.holder))
        return self.world.unscrolled(now.box) if now else None

    def look_for_the_player(self) -> Sighting | None:
        found = self.path and self.bodies.at(self.path)
        if not found and self.wanted and self.frames % FRAMES_A_SEARCH == 0:
            self.path = self.bodies.path_to(self.wanted) or self.path
            found = self.path and self.bodies.at(self.path)
        if not found:
            return None
        if isinstance(found.owner, pygame.sprite.Sprite):
            self.was_in_a_group |= found.owner.alive()
            if self.was_in_a_group and not found.owner.alive():
                return None
        return found

    def begin_a_frame(self) -> None:
        self.frames += 1
        self.probes.begin_a_frame()
        self.probes.is_counting = not self.skims or self.frames % FRAMES_A_CENSUS == 0
        if self.tells_moves and not self.skims:
            self.tracer.begin_a_frame()

    def end_a_frame(self) -> tuple[list[Any], Message]:
        detail: Message = {"moves": self.tracer.end_a_frame()} if self.tells_moves and not self.skims else {}
        last, before = self.player, self.box
        self.player = self.probes.player = self.look_for_the_player()
        events: list[Message] = []
        detail["events"] = events
        self.follow_the_level()
        is_grounded = False
        if self.player:
            self.world.follow_the_scroll()
            self.box = self.world.unscrolled(self.player.box)
            is_grounded = self.world.follow(self.box, before, detail)
            detail["idle"] = self.box == before and not self.probes.has_run
        if self.is_new_level and self.world.things:
            self.is_new_level = False
            self.level = self.level_file if self.level_file.endswith(("tmx", "tmj", "json")) else ""
            self.level = self.level or f"{self.level_file or 'level'} {self.world.fingerprint()}"
            events.append({"event": "level", "name": self.level})
        self.world.tell(detail, everything=False)
        if self.player is None:
            detail["idle"] = True
            if last:
                events.append({"event": "no-player"})
                detail["gone"].append(PLAYER_ID)
        else:
            is_new = last is None or last.owner is not self.player.owner
            events += [{"event": "new-player"}] if is_new else []
            self.variables = {} if is_new else self.variables
            self.tell_of_the_player(detail, is_new or self.box[2:] != before[2:])
        return self.row(is_grounded), {name: value for name, value in detail.items() if value}

    def follow_the_level(self) -> None:
        loaded = set(self.sandbox.levels[self.files_seen :])
        self.files_seen = len(self.sandbox.levels)
        if loaded:
            self.level_file = self.sandbox.levels[-1] if len(loaded) == 1 else ""
        if loaded or (self.probes.is_counting and self.world.is_replaced()):
            self.world.clear()
            self.is_new_level = True

    def row(self, is_grounded: bool) -> list[Any]:
        x, y, width, height = self.box
        return [x, y, None, None, is_grounded if self.world.sorts else None, width, height]

    def tell_of_the_player(self, detail: Message, has_a_new_form: bool) -> None:
        if has_a_new_form:
            detail.setdefault("things", []).append(description(PLAYER_ID, self.name(), "player", self.box))
        else:
            detail.setdefault("moved", []).append([PLAYER_ID, placing(*self.box[:2])])
        if self.player and not self.skims:
            now = variables_of(self.player.owner)
            detail["variables"] = {name: value for name, value in now.items() if self.variables.get(name) != value}
            self.variables = now

    def name(self) -> str:
        return name_of(self.path) if self.path else ""

    def put_the_player_at(self, x: float, y: float) -> None:
        if self.player:
            move(self.player, x - self.box[0], y - self.box[1])
            self.player = self.probes.player = self.look_for_the_player()
        if self.player:
            self.box = self.world.unscrolled(self.player.box)

    def first_detail(self, everything: bool) -> Message:
        detail: Message = {}
        self.world.tell(detail, everything)
        self.world.inside = {}
        self.variables = {}
        if self.player:
            self.tell_of_the_player(detail, has_a_new_form=True)
        return detail

    def candidates(self) -> list[Message]:
        return [
            {"name": name_of(path), "at": own.box[:2], "collides": own.box[2:] in self.probes.subjects}
            for path, own in self.bodies.all()
        ]
