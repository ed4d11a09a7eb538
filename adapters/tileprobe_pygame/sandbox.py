"""Where the game runs: its folder, the levels that it reads, and no network."""

import os
import re
import socket
import subprocess
import tempfile
import webbrowser
from pathlib import Path
from typing import Any, NoReturn

from .saves import Saves

LEVEL_MARK = re.compile(rb'tilewidth|"__header__"')
LEVEL_SUFFIXES = {".tmx", ".tmj", ".json", ".ldtk"}
CONNECTING = ["connect", "connect_ex", "sendto", "bind"]
LITERAL = re.compile(r"""["']([\w.][\w ./\\-]*)["']""")


def refuse(*_arguments: object, **_options: object) -> NoReturn:
    raise OSError("the network is unreachable")


def go_offline() -> None:
    real_pair = socket.socketpair

    def refuse_to_connect() -> None:
        for method in CONNECTING:
            setattr(socket.socket, method, refuse)

    def pair(*arguments: Any) -> Any:
        """On Windows a pair is connected through loopback, and asyncio needs one."""
        for method in CONNECTING:
            delattr(socket.socket, method)
        try:
            return real_pair(*arguments)
        finally:
            refuse_to_connect()

    refuse_to_connect()
    vars(socket).update(getaddrinfo=refuse, gethostbyname=refuse, create_connection=refuse, socketpair=pair)
    vars(os)["system"] = lambda _command: 1
    vars(subprocess)["getoutput"] = refuse


def working_folder(root: Path, script: Path) -> Path:
    """Of the script's folder and those above it, the one in which most of the paths that the scripts spell exist."""
    texts = [path.read_text(errors="replace") for path in script.parent.rglob("*.py")]
    spelt = {literal for text in texts for literal in LITERAL.findall(text) if literal.strip("./")}
    folders = [folder for folder in script.parents if folder.is_relative_to(root)]
    return max(folders, key=lambda folder: sum(os.path.exists(folder / literal) for literal in spelt))


class Sandbox:
    def __init__(self, root: Path, script: Path, is_offline: bool) -> None:
        self.root = root
        #: The level files that it has read, in order.
        self.levels: list[str] = []
        os.chdir(working_folder(root, script))
        tempfile.tempdir = os.environ["HOME"] = os.environ["USERPROFILE"] = os.environ["TILEPROBE_HOME"]
        self.saves = Saves(self.note_a_level)
        vars(webbrowser)["open"] = lambda *_arguments, **_options: False
        if is_offline:
            go_offline()

    def name_of(self, path: str) -> str | None:
        """From the top of the game, for a file that is within it."""
        full = Path(os.path.abspath(path))
        return full.relative_to(self.root).as_posix() if full.is_relative_to(self.root) else None

    def note_a_level(self, path: str) -> None:
        name = self.name_of(path) if os.path.splitext(path)[1].lower() in LEVEL_SUFFIXES else None
        if name and os.path.isfile(path) and LEVEL_MARK.search(self.saves.read(path)):
            self.levels.append(name)
