"""Requests and replies, and the two ways to begin again: from a fork, and from the top."""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn

Message = dict[str, Any]

UNREAD_VARIABLE = "TILEPROBE_UNREAD"


def line_of(message: Message) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def leave(status: int) -> NoReturn:
    """With none of the game's own handlers, which may save or ask."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


class Channel:
    def __init__(self) -> None:
        self.unread = bytearray()
        self.environment = dict(os.environ)
        self.command = sys.orig_argv[1:]
        self.folder = os.getcwd()
        self.to_the_parent: int | None = None
        handed_on = self.environment.pop(UNREAD_VARIABLE, None)
        if handed_on:
            self.unread += Path(handed_on).read_bytes()
            os.remove(handed_on)

    def next(self) -> Message:
        while b"\n" not in self.unread:
            piece = os.read(0, 1 << 16)
            if not piece:
                leave(0)
            self.unread += piece
        end = self.unread.index(b"\n") + 1
        request: Message = json.loads(self.unread[:end])
        del self.unread[:end]
        return request

    def reply(self, message: Message) -> None:
        # On a line of its own, even if the game's last print had no line end.
        sys.stdout.flush()
        with open(1, "wb", closefd=False) as output:
            output.write(b"\ntileprobe " + line_of(message))

    def refuse(self, cause: str) -> NoReturn:
        self.reply({"error": cause})
        leave(0)

    def fork(self) -> bool:
        """True in the child. The parent goes on once that has handed back a request."""
        sys.stdout.flush()
        chance = random.getstate()
        from_the_child, to_the_parent = os.pipe()
        child = os.fork()
        if child == 0:
            os.close(from_the_child)
            self.to_the_parent = to_the_parent
            # Python seeds a child afresh.
            random.setstate(chance)
            return True
        os.close(to_the_parent)
        with open(from_the_child, "rb") as pipe:
            self.unread = bytearray(pipe.read())
        _, status = os.waitpid(child, 0)
        if not self.unread:
            leave(abs(os.waitstatus_to_exitcode(status)))
        return False

    def hand_back(self, pipe: int, request: Message) -> NoReturn:
        with open(pipe, "wb") as parent:
            parent.write(line_of(request) + self.unread)
        leave(0)

    def restart(self, hello: Message, request: Message) -> NoReturn:
        """In a new interpreter, which is given these two requests first."""
        descriptor, path = tempfile.mkstemp()
        with open(descriptor, "wb") as file:
            file.write(line_of(hello) + line_of(request) + self.unread)
        os.chdir(self.folder)
        command = [sys.executable, *self.command]
        environment = {**self.environment, UNREAD_VARIABLE: path}
        if sys.platform == "win32":
            leave(subprocess.call(command, env=environment))
        os.execve(sys.executable, command, environment)
