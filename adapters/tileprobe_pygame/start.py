"""Runs the game's script with all that it depends on in our hands."""

import argparse
import builtins
import io
import os
import sys
import traceback
import types
from importlib.util import find_spec
from pathlib import Path

from .channel import Channel


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("root", type=Path)
    parser.add_argument("script", type=Path)
    options = parser.parse_args()
    has_a_window = "TILEPROBE_WINDOW" in os.environ
    channel = Channel()
    hello = channel.next()
    if find_spec("pygame") is None:
        channel.refuse(f"this Python has no pygame; install it with `{sys.executable} -m pip install pygame-ce`")
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    if not has_a_window:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")

    # These import pygame.
    from .driver import Driver
    from .sandbox import Sandbox

    root: Path = options.root.resolve()
    script: Path = root / options.script
    sandbox = Sandbox(root, script, "TILEPROBE_OFFLINE" in os.environ)
    driver = Driver(channel, hello, sandbox, has_a_window)
    sys.stdin = io.StringIO()
    sys.argv = [str(script)]
    sys.path[:1] = [str(script.parent), os.getcwd()]
    module = types.ModuleType("__main__")
    module.__dict__.update(__file__=str(script), __builtins__=builtins)
    sys.modules["__main__"] = module
    try:
        exec(driver.scripts.compiled(script), module.__dict__)  # noqa: S102
        driver.outlive_the_game(None)
    except SystemExit:
        driver.outlive_the_game(None)
    except Exception as error:  # noqa: BLE001
        traceback.print_exc()
        driver.outlive_the_game(error)
