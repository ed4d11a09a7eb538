"""The game's time and chance. A frame ends where it ticks its clock."""

import asyncio
import os
import random
import sys
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import pygame

USUAL_RATE = 60
#: Any day will do, as long as it is always the same.
EPOCH_S = 1_700_000_000
#: A loop that only watches the clock would never end.
MOST_READINGS_IN_A_FRAME = 100_000
#: A game with a clock may ask for events at one place several times a frame.
MOST_POLLS_IN_A_TICK = 100
#: A longer sleep is a pause, and not the pace of a loop.
LONGEST_FRAME_MS = 100

real_time_s = time.perf_counter
real_sleep = time.sleep
real_async_sleep = asyncio.sleep


class GameClock:
    def __init__(self, end_the_frame: Callable[[], None]) -> None:
        self.now_ms = 0.0
        self.frame_began_ms = 0.0
        self.rate: float = USUAL_RATE
        self.is_ticked = False
        self.end_the_frame = end_the_frame
        self.readings = 0
        #: How often each place has asked for events in this frame.
        self.polls: Counter[object] = Counter()
        vars(pygame.time).update(Clock=self.clock_type(), get_ticks=lambda: int(self.read_ms()))
        vars(pygame.time).update(wait=self.skip, delay=self.skip)
        vars(pygame)["Clock"] = pygame.time.Clock
        vars(time)["sleep"] = lambda seconds: self.skip(1000 * seconds)
        vars(asyncio)["sleep"] = self.sleep_in_a_task
        for name, since_s in [("time", EPOCH_S), ("monotonic", 0), ("perf_counter", 0), ("process_time", 0)]:
            vars(time)[name] = lambda since_s=since_s: since_s + self.read_ms() / 1e3
            vars(time)[name + "_ns"] = lambda since_s=since_s: int(since_s * 1e9 + self.read_ms() * 1e6)
        seed_the_random_numbers()

    def clock_type(self) -> type:
        game = self

        class Clock:
            def __init__(self) -> None:
                self.last_ms = game.now_ms
                self.step_ms = 0.0

            def tick(self, framerate: float = 0) -> float:
                game.rate = framerate if 1 <= framerate <= 2000 else game.rate_of_its_sleep() or USUAL_RATE
                game.is_ticked = True
                game.next_frame()
                self.step_ms = round(game.now_ms - self.last_ms, 6)
                self.last_ms = game.now_ms
                return self.step_ms

            def get_time(self) -> float:
                return self.step_ms

            def get_fps(self) -> float:
                return float(game.rate)

            tick_busy_loop = tick
            get_rawtime = get_time

        return Clock

    def next_frame(self) -> None:
        self.polls.clear()
        self.readings = 0
        self.end_the_frame()
        self.now_ms = max(self.now_ms, self.frame_began_ms + 1000 / self.rate)
        self.frame_began_ms = self.now_ms

    def rate_of_its_sleep(self) -> float | None:
        slept_ms = round(self.now_ms - self.frame_began_ms, 6)
        return 1000 / slept_ms if 1000 / USUAL_RATE / 2 < slept_ms <= LONGEST_FRAME_MS else None

    def note_a_poll(self) -> None:
        """A loop with no clock, as a menu's often is, has gone round when it asks for events at the same place again."""
        caller = sys._getframe(2)
        outer = caller.f_back or caller
        place = (caller.f_code, caller.f_lasti, outer.f_code, outer.f_lasti)
        if self.polls[place] >= (MOST_POLLS_IN_A_TICK if self.is_ticked else 1):
            self.rate = self.rate_of_its_sleep() or self.rate
            self.is_ticked = False
            self.next_frame()
        self.polls[place] += 1

    def read_ms(self) -> float:
        self.readings += 1
        if self.readings > MOST_READINGS_IN_A_FRAME:
            self.next_frame()
        return self.now_ms

    def skip(self, milliseconds: float) -> float:
        self.now_ms += milliseconds
        return milliseconds

    async def sleep_in_a_task(self, delay: float, result: Any = None) -> Any:
        """Other tasks have their turns meanwhile. If none of them passes the time, it is skipped."""
        until_ms = self.now_ms + 1000 * delay
        while True:
            before_ms = self.now_ms
            await real_async_sleep(0)
            if self.now_ms == before_ms and before_ms < until_ms:
                self.now_ms = min(until_ms, before_ms + 1000 / self.rate)
            if self.now_ms >= until_ms:
                return result


def seed_the_random_numbers() -> None:
    seeds = random.Random(1)
    seed = random.Random.seed

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, seeds.getrandbits(32) if a is None else a, version)

    type.__setattr__(random.Random, "seed", seeded)
    vars(random)["seed"] = vars(random)["_inst"].seed
    vars(random)["_urandom"] = vars(os)["urandom"] = seeds.randbytes
    random.seed(0)
