"""Lets tileprobe play an Arcade game, or any other that `--python` does not. MIT licence.

Save this as tileprobe_adapter.py, and import it before pygame or arcade.
Then, ahead of your main loop:

    if tileprobe_adapter.IS_DRIVEN:
        tileprobe_adapter.serve((12, 14), 60, reset, step)

and run: tileprobe hunt level.tmx --game 'python main.py'

Positions are the top-left corner of the player's box, in map pixels with y
down. In Arcade that is (player.left, map_height - player.top).
"""

import json
import os
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

Point = Sequence[float]
# x, y, vx, vy in px/s, and whether the player is on the ground.
State = tuple[float, float, float, float, bool]
# Takes the level's path, with `#NAME` after it for one level of a file, and a corner
# or None for your spawn. Begins the level afresh with the player at rest there, and
# returns its corner.
Reset = Callable[[str, Point | None], Point]
# Takes the held keys (left, right, up, down, jump, dash) and the frame time.
# Runs one frame. Returns None if the player died or left the level.
Step = Callable[[set[str], float], State | None]

IS_DRIVEN = "TILEPROBE" in os.environ
if IS_DRIVEN:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    os.environ.setdefault("ARCADE_HEADLESS", "True")

_held: set[str] = set()
_clock_s = [0.0]


def key_changes(keys: set[str], codes: Mapping[str, int]) -> list[tuple[int, bool]]:
    """Each code that went down or up. For Arcade, pass them to your on_key_ methods."""
    changed = sorted((keys ^ _held) & codes.keys())
    _held.clear()
    _held.update(keys)
    return [(codes[name], name in keys) for name in changed]


def press_in_pygame(keys: set[str], codes: Mapping[str, int]) -> None:
    """Makes pygame's events and get_pressed show these keys, so your input code stays as it is."""
    pygame = sys.modules["pygame"]
    for code, is_down in key_changes(keys, codes):
        kind = pygame.KEYDOWN if is_down else pygame.KEYUP
        pygame.event.post(pygame.event.Event(kind, key=code))
    pressed = defaultdict(bool, {code: name in keys for name, code in codes.items()})
    pygame.key.get_pressed = lambda: pressed


def _play(step: Step, request: dict[str, Any]) -> dict[str, Any]:
    frames: list[State] = []
    for _ in range(request["frames"]):
        _clock_s[0] += request["dt"]
        state = step(set(request["keys"]), request["dt"])
        if state is None:
            return {"frames": frames, "ended": True}
        frames.append(state)
    return {"frames": frames}


def serve(size: Point, rate: float, reset: Reset, step: Step, any_dt: bool = False) -> None:
    """Answers tileprobe, and then exits. Set any_dt if your frames vary in length."""
    level = ""
    if "pygame" in sys.modules:
        sys.modules["pygame"].time.get_ticks = lambda: int(1000 * _clock_s[0])
    for line in sys.stdin.buffer:
        request = json.loads(line)
        reply: dict[str, Any]
        if request["do"] == "hello":
            level = "#".join(request[key] for key in ("level", "name") if key in request)
            reply = {"protocol": 1, "size": list(size), "rate": rate, "any_dt": any_dt}
        elif request["do"] == "reset":
            random.seed(0)
            _held.clear()
            _clock_s[0] = 0.0
            reply = {"at": list(reset(level, request["at"]))}
        elif request["do"] == "step":
            reply = _play(step, request)
        else:
            reply = {"error": f"unknown request {request['do']}"}
        # On a line of its own, even if the game's last print had no line end.
        print("\ntileprobe " + json.dumps(reply), flush=True)
    sys.exit()
