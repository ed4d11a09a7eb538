"""The lines that move the player, found by tracing the functions that could."""

import dis
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .bodies import Box
from .channel import Message
from .scripts import Scripts

#: A function that uses none of these names changes no box.
MOVERS = {
    *["x", "y", "left", "right", "top", "bottom", "centerx", "centery", "center", "pos", "rect", "hitbox"],
    *["topleft", "topright", "bottomleft", "bottomright", "midtop", "midbottom", "move_ip", "clamp_ip"],
}
MOST_LINES = 4
MOST_MOVES = 64


def lines_that_write(code: CodeType) -> frozenset[int]:
    """Those that set an attribute or an item, or change something in place."""
    starts = dict(dis.findlinestarts(code))
    lines = set()
    line = code.co_firstlineno
    for step in dis.get_instructions(code):
        line = starts.get(step.offset) or line
        is_a_store = step.opname in ("STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE") or step.opname.startswith("INPLACE")
        is_in_place = step.opname == "BINARY_OP" and step.argrepr.endswith("=")
        is_a_writers_name = str(step.argval).endswith(("_ip", "update", "setattr"))
        if is_a_store or is_in_place or is_a_writers_name:
            lines.add(line)
    return frozenset(lines)


class Tracer:
    def __init__(self, scripts: Scripts, box_now: Callable[[], Box | None]) -> None:
        self.scripts = scripts
        self.box_now = box_now
        self.moves: list[Message] = []
        self.corner: tuple[float, float] | None = None
        #: The function whose line is running, and that line, if it writes.
        self.running: tuple[FrameType, int] | None = None
        self.is_traced: dict[CodeType, bool] = {}
        self.writing_lines: dict[CodeType, frozenset[int]] = {}

    def begin_a_frame(self) -> None:
        """The game's loop is running already, so its functions are traced from where they are."""
        self.moves = []
        self.running = None
        box = self.box_now()
        self.corner = box[:2] if box else None
        frame: FrameType | None = sys._getframe()
        while frame:
            frame.f_trace = self.on_a_line if frame.f_code.co_filename in self.scripts.names else None
            frame = frame.f_back
        sys.settrace(self.on_a_call)

    def end_a_frame(self) -> list[Message]:
        sys.settrace(None)
        self.look()
        return self.moves[:MOST_MOVES]

    def on_a_call(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        code = frame.f_code
        if code not in self.is_traced:
            self.is_traced[code] = code.co_filename in self.scripts.names and not MOVERS.isdisjoint(code.co_names)
        return self.on_a_line if self.is_traced[code] else None

    def on_a_line(self, frame: FrameType, event: str, _argument: Any) -> Any:
        """Looking after every line would make a busy loop far slower."""
        running = (frame.f_back or frame) if event == "return" else frame
        code = running.f_code
        if code not in self.writing_lines:
            self.writing_lines[code] = lines_that_write(code)
        will_write = running.f_lineno in self.writing_lines[code]
        if will_write or self.running:
            self.look()
        self.running = (running, running.f_lineno) if will_write else None
        return self.on_a_line

    def look(self) -> None:
        box = self.box_now()
        if box is None or box[:2] == self.corner:
            return
        lines = []
        if self.running:
            frame, line = self.running
            file = self.scripts.names.get(frame.f_code.co_filename)
            lines = [{"file": file, "line": line}, *self.scripts.lines_at(frame.f_back)] if file else []
        if self.corner:
            by = "line" if lines else "unknown"
            self.moves.append({"by": by, "lines": lines[:MOST_LINES], "position": [self.corner, box[:2]]})
        self.corner = box[:2]
