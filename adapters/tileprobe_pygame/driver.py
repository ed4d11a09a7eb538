"""Answers tileprobe from inside the game's own loop. Each `yield` lets the game play a frame."""

import os
import threading
from collections.abc import Generator
from itertools import zip_longest
from typing import Any, NoReturn

from .channel import Channel, Message, leave
from .clock import GameClock
from .inputs import Inputs, controls_in
from .sandbox import Sandbox
from .scripts import Scripts
from .stage import Person, UnseenScreen, go_without_a_window
from .teller import Teller

ABILITIES = ["bodies", "world", "keys", "start", "moves", "tune", "play", "skim"]
LONGEST_WAIT_S = 10
#: The world is known once the player has been tested against it, which may wait for a fall.
LONGEST_FALL_S = 1.5
#: A new state may heed no key in its first frame.
SETTLING_FRAMES = 2
UNKNOWN_SIZE = "Its player has no width and height, so only the middle of a small box is held to the walls."

Playing = Generator[None, None, Message]


class Driver:
    def __init__(self, channel: Channel, hello: Message, sandbox: Sandbox, has_a_window: bool) -> None:
        self.channel = channel
        self.hello = hello
        self.sandbox = sandbox
        screen = UnseenScreen()
        self.scripts = Scripts(sandbox, hello.get("tune", []), screen)
        self.teller = Teller(hello, self.scripts, sandbox)
        self.serving = self.serve()
        self.clock = GameClock(lambda: next(self.serving))
        self.inputs = Inputs(self.clock)
        self.person = Person(self.inputs) if has_a_window else None
        self.tunables: list[Message] | None = None
        self.can_fork = False
        self.has_played = False
        self.tells_details = False
        self.has_quit = False
        self.error: Exception | None = None
        if not has_a_window:
            go_without_a_window(screen)

    def outlive_the_game(self, error: Exception | None) -> NoReturn:
        self.has_quit = True
        self.error = error
        for _ in self.serving:
            pass
        leave(1)

    def serve(self) -> Generator[None, None, None]:
        greeting = yield from self.greet()
        if "tune" not in self.hello:
            self.answer(greeting)
        while True:
            request = self.channel.next()
            if request["do"] == "reset":
                if self.begin_a_life(request):
                    self.answer((yield from self.reset(request)))
            elif request["do"] == "step":
                self.answer((yield from self.step(request)))
            elif request["do"] == "bodies":
                self.answer({"bodies": self.teller.candidates()})
            elif request["do"] in ("play", "wait") and self.person:
                self.answer((yield from self.let_the_person_play(self.person, request)))
            else:
                self.answer({"error": "unknown request"})

    def answer(self, reply: Message) -> None:
        if self.tunables is None and self.teller.player:
            reply["tunables"] = self.tunables = self.scripts.tunables(self.teller.player.owner)
        self.channel.reply(reply)

    def frame(self) -> Generator[None, None, tuple[list[Any], Message]]:
        self.teller.begin_a_frame()
        yield
        self.inputs.end_a_frame()
        return self.teller.end_a_frame()

    def hold(self, step: Message) -> None:
        try:
            self.inputs.hold(step)
        except LookupError as unknown:
            self.channel.refuse(str(unknown))

    def greet(self) -> Playing:
        teller = self.teller
        steps = self.hello.get("start", [])
        for step, following in zip_longest(steps, steps[1:]):
            self.hold(step)
            if following:
                self.inputs.point_ahead_of(following)
            for _ in range(step["frames"]):
                yield from self.frame()
        self.inputs.release_everything()
        if teller.wanted and not self.hello.get("by_hand"):
            for _ in range(int(LONGEST_WAIT_S * self.clock.rate)):
                if teller.player is None:
                    yield from self.frame()
            for frames in range(int(LONGEST_FALL_S * self.clock.rate)):
                if frames < SETTLING_FRAMES or not teller.world.is_known():
                    yield from self.frame()
            if teller.player is None and not self.has_quit:
                self.channel.refuse(f"it has no body called `{teller.wanted}`")
        if self.has_quit:
            self.channel.refuse(self.last_words())
        self.can_fork = hasattr(os, "fork") and self.person is None and threading.active_count() == 1
        is_of_unknown_size = teller.player is not None and teller.player.is_of_unknown_size()
        return {
            "protocol": 1,
            "irregular": is_of_unknown_size,
            "limits": [UNKNOWN_SIZE] if is_of_unknown_size else [],
            "size": teller.box[2:],
            "rate": self.clock.rate,
            "can": ABILITIES,
            "one_life": not self.can_fork,
            "level": teller.level,
            "files": self.sandbox.levels,
            "about": f"the player is {teller.name()}",
            "controls": controls_in(self.scripts.sources.values()),
        }

    def last_words(self) -> str:
        if isinstance(self.error, ModuleNotFoundError):
            return f"it needs the module {self.error.name}; install that in this Python, or give one that has it"
        if self.error is None:
            return "it ended before it could be played"
        fault = self.scripts.fault_of(self.error)
        return f"{fault['file']}:{fault['line']} raises {fault['message']}"

    def begin_a_life(self, request: Message) -> bool:
        """False in a parent, once its child has played that life."""
        tune = request.get("tune", [])
        if self.channel.to_the_parent is not None:
            self.channel.hand_back(self.channel.to_the_parent, request)
        if self.has_played or tune != self.scripts.tune:
            self.channel.restart({**self.hello, "tune": tune}, request)
        if self.tunables is None and self.teller.player:
            self.tunables = self.scripts.tunables(self.teller.player.owner)
        self.has_played = not self.can_fork or self.channel.fork()
        return self.has_played

    def reset(self, request: Message) -> Playing:
        for _ in range(request.get("wait", 0)):
            yield from self.frame()
        if request["at"]:
            self.teller.put_the_player_at(*request["at"])
        self.tells_details = "detail" in request
        self.teller.tells_moves = request.get("moves", False)
        detail = self.teller.first_detail(request["detail"] == "all") if self.tells_details else None
        return {"at": self.teller.box[:2], "detail": detail}

    def step(self, request: Message) -> Playing:
        self.hold(request)
        self.teller.skims = request.get("skim", False) or not self.tells_details
        return (yield from self.told_frames(request, request["frames"]))

    def let_the_person_play(self, person: Person, request: Message) -> Playing:
        if request["do"] == "wait":
            return {"frames": [], **person.listen()}
        person.wait_for_the_next_frame(self.clock.rate)
        heard = person.listen()
        person.begin_a_frame()
        return heard | (yield from self.told_frames(request, 1))

    def told_frames(self, request: Message, count: int) -> Playing:
        if "tune" in request and self.teller.player:
            self.scripts.change(self.tunables or [], request["tune"], self.teller.player.owner)
        rows: list[list[Any]] = []
        details = []
        while len(rows) < count and not self.has_quit:
            row, detail = yield from self.frame()
            if self.error and not self.tells_details:
                leave(1)
            if self.has_quit:
                detail = {"events": [{"event": "quit"}], "idle": True}
                detail["errors"] = [self.scripts.fault_of(self.error)] if self.error else []
            if not self.tells_details and self.teller.wanted and "events" in detail:
                self.has_quit = True
                break
            rows.append(row)
            details.append(detail)
        return {"frames": rows, "details": details if self.tells_details else [], "ended": len(rows) < count}
