"""What the game reads and writes. Its saves stay in memory, so that a reset undoes them."""

import builtins
import io
import os
import re
import socket
import subprocess
import webbrowser
from pathlib import Path
from typing import Any, NoReturn

LEVEL_MARK = re.compile(rb'tilewidth|"__header__"')
LEVEL_SUFFIXES = {".tmx", ".tmj", ".json", ".ldtk"}
LITERAL = re.compile(r"""["']([\w.][\w ./\\-]*)["']""")


class SavedFile(io.BytesIO):
    def __init__(self, saves: dict[str, bytes], path: str) -> None:
        super().__init__(saves[path])
        self.saves = saves
        self.path = path

    def close(self) -> None:
        if not self.closed:
            self.saves[self.path] = self.getvalue()
        super().close()


def refuse(*_arguments: object, **_options: object) -> NoReturn:
    raise OSError("the network is unreachable")


def working_folder(root: Path, script: Path) -> Path:
    """Of the script's folder and those above it, the one in which most of the paths that the scripts spell exist."""
    texts = [path.read_text(errors="replace") for path in script.parent.rglob("*.py")]
    spelt = {literal for text in texts for literal in LITERAL.findall(text) if literal.strip("./")}
    folders = [folder for folder in script.parents if folder.is_relative_to(root)]
    return max(folders, key=lambda folder: sum(os.path.exists(folder / literal) for literal in spelt))


class Sandbox:
    def __init__(self, root: Path, script: Path, is_offline: bool) -> None:
        self.root = root
        self.saves: dict[str, bytes] = {}
        #: The level files that it has read, in order.
        self.levels: list[str] = []
        self.real_open = builtins.open
        os.chdir(working_folder(root, script))
        os.environ["HOME"] = os.environ["USERPROFILE"] = os.environ["TILEPROBE_HOME"]
        exists = os.path.exists
        is_a_file = os.path.isfile
        vars(builtins)["open"] = vars(io)["open"] = self.open
        vars(os.path)["exists"] = lambda path: self.is_saved(path) or exists(path)
        vars(os.path)["isfile"] = lambda path: self.is_saved(path) or is_a_file(path)
        vars(webbrowser)["open"] = lambda *_arguments, **_options: False
        if is_offline:
            vars(socket).update(getaddrinfo=refuse, gethostbyname=refuse, create_connection=refuse)
            for method in ["connect", "connect_ex", "sendto", "bind"]:
                setattr(socket.socket, method, refuse)
            vars(os)["system"] = lambda _command: 1
            vars(subprocess)["getoutput"] = refuse

    def is_saved(self, path: Any) -> bool:
        return bool(self.saves) and not isinstance(path, int) and os.path.abspath(path) in self.saves

    def name_of(self, path: str) -> str | None:
        """From the top of the game, for a file that is within it."""
        full = Path(os.path.abspath(path))
        return full.relative_to(self.root).as_posix() if full.is_relative_to(self.root) else None

    def open(self, file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        if isinstance(file, int) or "opener" in options or file == os.devnull:
            return self.real_open(file, mode, *arguments, **options)
        path = os.fsdecode(os.path.abspath(file))
        if path not in self.saves and not set(mode) & set("wax+"):
            self.note_a_level(path)
            return self.real_open(file, mode, *arguments, **options)
        if "w" in mode or not os.path.exists(path):
            self.saves[path] = b""
        elif path not in self.saves:
            with self.real_open(path, "rb") as original:
                self.saves[path] = original.read()
        saved = SavedFile(self.saves, path)
        saved.seek(0, io.SEEK_END if "a" in mode else io.SEEK_SET)
        if "b" in mode:
            return saved
        return io.TextIOWrapper(saved, options.get("encoding"), newline=options.get("newline"))

    def note_a_level(self, path: str) -> None:
        name = self.name_of(path) if os.path.splitext(path)[1].lower() in LEVEL_SUFFIXES else None
        if name and os.path.isfile(path):
            with self.real_open(path, "rb") as file:
                if LEVEL_MARK.search(file.read()):
                    self.levels.append(name)
