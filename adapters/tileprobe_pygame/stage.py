"""The screen and the speakers: none at all, or a person's own."""

from typing import Any

import pygame

from .channel import Message
from .clock import real_sleep, real_time_s
from .inputs import Inputs, control_of, text_of

WISHES = {pygame.K_F8: "mark", pygame.K_F9: "pause", pygame.K_F10: "step"}
RECORDED = {
    pygame.KEYDOWN,
    pygame.KEYUP,
    pygame.TEXTINPUT,
    pygame.MOUSEMOTION,
    pygame.MOUSEBUTTONDOWN,
    pygame.MOUSEBUTTONUP,
    pygame.MOUSEWHEEL,
}
#: A game that falls further behind than this goes on in slow motion.
LONGEST_LAG_S = 0.1


class SilentKind(type):
    """A game may call `Sound.play(sound)`."""

    def __getattr__(cls, name: str) -> Any:
        return getattr(cls(), name)


class Silence(metaclass=SilentKind):
    """Any sound, channel or music. The mixer's own thread would not survive a fork."""

    def __init__(self, *_arguments: object, **_options: object) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        answer = {"get_length": 1.0, "get_volume": 1.0, "play": self}.get(name, 0 if name[:4] == "get_" else None)
        return lambda *_arguments, **_options: answer


class UnseenScreen:
    """Drawing is skipped, unless a script goes by what it has drawn."""

    def __init__(self) -> None:
        self.is_drawn = False
        self.real_set_mode = pygame.display.set_mode

    def set_mode(self, size: Any = (0, 0), *_arguments: object, **_options: object) -> pygame.Surface:
        screen = self.real_set_mode(size)
        screen.set_clip(None if self.is_drawn else (0, 0, 0, 0))
        return screen

    def draw_after_all(self) -> None:
        self.is_drawn = True
        screen = pygame.display.get_surface()
        if screen:
            screen.set_clip(None)


def go_without_a_window(screen: UnseenScreen) -> None:
    start = pygame.init
    stop_the_mixer = pygame.mixer.quit

    def start_in_silence() -> tuple[int, int]:
        counts = start()
        stop_the_mixer()
        return counts

    vars(pygame).update(init=start_in_silence, Sound=Silence, Channel=Silence)
    vars(pygame.display).update(set_mode=screen.set_mode, flip=lambda: None, update=lambda *_areas: None)
    for module in (pygame.mixer, pygame.mixer.music):
        functions = [name for name, value in vars(module).items() if callable(value) and name[0].islower()]
        vars(module).update({name: getattr(Silence(), name) for name in functions})
    vars(pygame.mixer).update(Sound=Silence, Channel=Silence, find_channel=Silence, get_init=lambda: (44100, -16, 2))


class Person:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.unplayed: list[str] = []
        self.due_s = 0.0

    def listen(self) -> Message:
        heard: list[Message] = []
        wishes = []
        for event in self.inputs.real_events() if pygame.display.get_init() else []:
            if event.type == pygame.QUIT:
                wishes.append("close")
            elif event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key in WISHES:
                wishes += [WISHES[event.key]] if event.type == pygame.KEYDOWN else []
            elif event.type in RECORDED:
                actions: list[str] | None = [] if event.type == pygame.KEYDOWN else None
                heard.append({"event": text_of(event), "control": control_of(event), "actions": actions})
        self.unplayed += [own["event"] for own in heard]
        return {"input": heard, "wishes": wishes}

    def wait_for_the_next_frame(self, rate: float) -> None:
        now_s = real_time_s()
        real_sleep(max(self.due_s - now_s, 0))
        self.due_s = (now_s if now_s > self.due_s + LONGEST_LAG_S else self.due_s) + 1 / rate

    def begin_a_frame(self) -> None:
        self.inputs.hold({"events": self.unplayed, "keys": []})
        self.unplayed = []
