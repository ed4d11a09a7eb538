"""A pygame platformer. With PLANTED_BUG set, it tests both axes from where the frame began."""

import json
import os
from pathlib import Path

import tileprobe_adapter  # isort: split

import pygame

SIZE = (12, 14)
SPAWN = (32, 178)
TILE_PX = 16
GRAVITY = 900
RUN_SPEED = 120
JUMP_SPEED = 330
HAS_THE_BUG = "PLANTED_BUG" in os.environ
KEY_CODES = {"left": pygame.K_LEFT, "right": pygame.K_RIGHT, "jump": pygame.K_SPACE}


class Game:
    def __init__(self) -> None:
        self.walls: list[pygame.FRect] = []
        self.box = pygame.FRect(SPAWN, SIZE)
        self.velocity = pygame.Vector2()
        self.is_grounded = False

    def begin(self, level: str, at: tileprobe_adapter.Point | None) -> tuple[float, float]:
        if not self.walls:
            layer = json.loads(Path(level).read_text(encoding="utf-8"))["layers"][0]
            cells = [divmod(index, layer["width"]) for index, tile in enumerate(layer["data"]) if tile]
            self.walls = [pygame.FRect(x * TILE_PX, y * TILE_PX, TILE_PX, TILE_PX) for y, x in cells]
        self.box = pygame.FRect(at or SPAWN, SIZE)
        self.velocity = pygame.Vector2()
        self.is_grounded = False
        return self.box.topleft

    def update(self, dt: float) -> None:
        for event in pygame.event.get(pygame.KEYDOWN):
            if event.key == pygame.K_SPACE and self.is_grounded:
                self.velocity.y = -JUMP_SPEED
        pressed = pygame.key.get_pressed()
        self.velocity.x = RUN_SPEED * (pressed[pygame.K_RIGHT] - pressed[pygame.K_LEFT])
        self.velocity.y += GRAVITY * dt

        across = self.box.move(self.velocity.x * dt, 0)
        for wall in across.collideobjectsall(self.walls):
            across.x = wall.left - across.width if self.velocity.x > 0 else wall.right
        down = (self.box if HAS_THE_BUG else across).move(0, self.velocity.y * dt)
        floors = down.collideobjectsall(self.walls)
        for wall in floors:
            down.y = wall.top - down.height if self.velocity.y > 0 else wall.bottom
        self.is_grounded = bool(floors) and self.velocity.y > 0
        if floors:
            self.velocity.y = 0
        self.box.topleft = (across.x, down.y)

    def driven_step(self, keys: set[str], dt: float) -> tileprobe_adapter.State:
        tileprobe_adapter.press_in_pygame(keys, KEY_CODES)
        self.update(dt)
        pygame.event.clear()
        return (self.box.x, self.box.y, self.velocity.x, self.velocity.y, self.is_grounded)


pygame.init()
game = Game()
tileprobe_adapter.serve(SIZE, 60, game.begin, game.driven_step)
