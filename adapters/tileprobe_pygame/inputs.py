"""The keyboard, the mouse and the event queue, however the game reads them."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import pygame
from pygame.event import Event

from .channel import Message
from .clock import GameClock

OUR_NAMES = {"RETURN": "Enter", "LSHIFT": "Shift", "LCTRL": "Ctrl", "LALT": "Alt"}
NAMES: dict[int, str] = {
    code: OUR_NAMES.get(name[2:], name[2:].capitalize()) for name, code in vars(pygame).items() if name[:2] == "K_"
}
CODES = {name.lower(): code for code, name in NAMES.items()}
MODIFIERS = {pygame.K_LSHIFT: pygame.KMOD_LSHIFT, pygame.K_LCTRL: pygame.KMOD_LCTRL, pygame.K_LALT: pygame.KMOD_LALT}
CLICK = re.compile(r"click:(\d+),(\d+)")


class KeyStates:
    def __init__(self, codes: Iterable[int]) -> None:
        self.codes = frozenset(codes)

    def __getitem__(self, code: int) -> bool:
        return code in self.codes

    def __iter__(self) -> Iterator[bool]:
        return (code in self.codes for code in NAMES)

    def __len__(self) -> int:
        return len(NAMES)


def control_of(event: Event) -> str:
    return f"key:{NAMES.get(event.key, event.key)}" if event.type in (pygame.KEYDOWN, pygame.KEYUP) else ""


def text_of(event: Event) -> str:
    plain = {name: value for name, value in event.dict.items() if isinstance(value, (int, float, str, tuple))}
    return json.dumps([event.type, plain])


def controls_in(sources: Iterable[str]) -> list[Message]:
    """The keys that the scripts name."""
    codes = {getattr(pygame, name, None) for source in sources for name in re.findall(r"\bK_\w+", source)}
    return [{"name": f"key:{name}"} for code, name in sorted(NAMES.items()) if code in codes]


class Inputs:
    def __init__(self, clock: GameClock) -> None:
        self.clock = clock
        self.queue: list[Event] = []
        #: As with a real keyboard, the game knows nothing of these until it asks for events.
        self.unpumped: list[Event] = []
        self.held: list[str] = []
        self.keys: set[int] = set()
        self.changes: dict[int, set[int]] = {pygame.KEYDOWN: set(), pygame.KEYUP: set()}
        self.are_changes_old = False
        self.buttons: set[int] = set()
        self.pointer = (0, 0)
        #: By type: the event, its period, when it is due, and how often it is yet to come.
        self.timers: dict[int, tuple[Event, float, float, int]] = {}
        self.real_events = pygame.event.get
        vars(pygame.event).update(get=self.get, poll=self.poll, wait=self.wait, pump=self.pump, peek=self.peek)
        vars(pygame.event).update(post=self.post, clear=self.clear)
        vars(pygame.key).update(
            get_pressed=lambda: KeyStates(self.keys),
            get_just_pressed=lambda: KeyStates(self.changes[pygame.KEYDOWN]),
            get_just_released=lambda: KeyStates(self.changes[pygame.KEYUP]),
            get_mods=self.modifiers,
            get_focused=lambda: True,
        )
        vars(pygame.mouse).update(get_pos=lambda: self.pointer, get_pressed=self.mouse_buttons, get_rel=lambda: (0, 0))
        vars(pygame.joystick)["get_count"] = lambda: 0
        vars(pygame.time)["set_timer"] = self.set_timer

    def modifiers(self) -> int:
        return sum(bit for code, bit in MODIFIERS.items() if code in self.keys)

    def mouse_buttons(self, num_buttons: int = 3) -> tuple[bool, ...]:
        return tuple(button + 1 in self.buttons for button in range(num_buttons))

    def set_timer(self, event: Event | int, millis: float, loops: int = 0) -> None:
        due = Event(event) if isinstance(event, int) else event
        self.timers.pop(due.type, None)
        if millis > 0:
            self.timers[due.type] = (due, millis, self.clock.now_ms + millis, loops)

    def take(self, kinds: Any) -> list[Event]:
        wanted = [kinds] if isinstance(kinds, int) else kinds
        taken = [event for event in self.queue if wanted is None or event.type in wanted]
        self.queue[:] = [event for event in self.queue if wanted is not None and event.type not in wanted]
        return taken

    def get(self, eventtype: Any = None, pump: bool = True, exclude: Any = None) -> list[Event]:
        self.clock.note_a_poll()
        self.deliver()
        kept = self.take(exclude) if exclude else []
        taken = self.take(eventtype)
        self.queue += kept
        return taken

    def pump(self) -> None:
        self.clock.note_a_poll()
        self.deliver()

    def post(self, event: Event) -> bool:
        self.queue.append(event)
        return True

    def clear(self, eventtype: Any = None, pump: bool = True) -> None:
        self.deliver()
        self.take(eventtype)

    def poll(self) -> Event:
        if not self.queue and not self.unpumped:
            self.clock.note_a_poll()
        self.deliver()
        return self.queue.pop(0) if self.queue else Event(pygame.NOEVENT)

    def wait(self, timeout: int = 0) -> Event:
        until_ms = self.clock.now_ms + timeout
        self.deliver()
        while not self.queue and (timeout == 0 or self.clock.now_ms < until_ms):
            self.clock.next_frame()
            self.deliver()
        return self.queue.pop(0) if self.queue else Event(pygame.NOEVENT)

    def peek(self, eventtype: Any = None, pump: bool = True) -> bool:
        self.deliver()
        wanted = [eventtype] if isinstance(eventtype, int) else eventtype
        return any(wanted is None or event.type in wanted for event in self.queue)

    def end_a_frame(self) -> None:
        self.are_changes_old = True
        for kind in list(self.timers):
            while kind in self.timers and self.timers[kind][2] <= self.clock.now_ms:
                event, period_ms, due_ms, loops = self.timers.pop(kind)
                self.queue.append(event)
                if loops != 1:
                    self.timers[kind] = (event, period_ms, due_ms + period_ms, loops - 1)

    def give(self, event: Event) -> None:
        self.unpumped.append(event)

    def deliver(self) -> None:
        if self.are_changes_old:
            self.changes = {kind: set() for kind in self.changes}
            self.are_changes_old = False
        for event in self.unpumped:
            self.pointer = event.dict.get("pos", self.pointer)
            if event.type in self.changes:
                self.changes[event.type].add(event.key)
                (self.keys.add if event.type == pygame.KEYDOWN else self.keys.discard)(event.key)
            elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                (self.buttons.add if event.type == pygame.MOUSEBUTTONDOWN else self.buttons.discard)(event.button)
        self.queue += self.unpumped
        self.unpumped = []

    def give_text(self, text: str) -> None:
        kind, fields = json.loads(text)
        self.give(Event(kind, {name: tuple(own) if isinstance(own, list) else own for name, own in fields.items()}))

    def point_ahead_of(self, step: Message) -> None:
        """A button may heed a click only once it has seen the pointer on it."""
        for click in filter(None, map(CLICK.fullmatch, step["keys"])):
            self.give(Event(pygame.MOUSEMOTION, pos=(int(click[1]), int(click[2])), rel=(0, 0), buttons=(0, 0, 0)))

    def press(self, control: str, is_down: bool) -> None:
        click = CLICK.fullmatch(control)
        if click:
            at = (int(click[1]), int(click[2]))
            self.give(Event(pygame.MOUSEMOTION, pos=at, rel=(0, 0), buttons=(0, 0, 0)))
            self.give(Event(pygame.MOUSEBUTTONDOWN if is_down else pygame.MOUSEBUTTONUP, pos=at, button=1))
            return
        code = CODES.get(control.removeprefix("key:").lower())
        if code is None:
            raise LookupError(f"pygame has no {control}")
        letter = chr(code) if code < 127 else ""
        kind = pygame.KEYDOWN if is_down else pygame.KEYUP
        self.give(Event(kind, key=code, mod=self.modifiers(), unicode=letter, scancode=0))

    def hold(self, step: Message) -> None:
        for text in step.get("events", []):
            self.give_text(text)
        wanted = step["keys"]
        for control in step.get("release", []) + [control for control in self.held if control not in wanted]:
            self.press(control, False)
        for control in wanted:
            if control not in self.held:
                self.press(control, True)
        self.held = wanted

    def release_everything(self) -> None:
        self.hold({"keys": []})
        self.deliver()
        for code in sorted(self.keys):
            self.give(Event(pygame.KEYUP, key=code, mod=0, unicode="", scancode=0))
