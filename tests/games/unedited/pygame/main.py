import json
from pathlib import Path

import pygame

RUN_SPEED = 2
JUMP_SPEED = 5.5
GRAVITY = 0.25
DART_PX = 10


def cells_of(layer: int) -> list[pygame.Rect]:
    with open("level.tmj", encoding="utf-8") as file:
        tiles = json.load(file)["layers"][layer]["data"]
    return [pygame.Rect(at % 20 * 16, at // 20 * 16, 16, 16) for at, tile in enumerate(tiles) if tile]


class Coin(pygame.sprite.Sprite):
    def __init__(self) -> None:
        super().__init__()
        self.rect = pygame.Rect(116, 80, 8, 8)


class Hero:
    def __init__(self, visits: int) -> None:
        self.rect = pygame.Rect(32, 130 - 40 * visits, 12, 14)
        self.y = float(self.rect.y)
        self.fall = 0.0
        self.is_standing = False
        self.next_dart_ms = 0

    def press(self, key: int) -> None:
        if key == pygame.K_SPACE and self.is_standing:
            self.fall = -JUMP_SPEED
        if key == pygame.K_q:
            raise ValueError("the planted error")

    def dart(self) -> None:
        if pygame.key.get_pressed()[pygame.K_x] and pygame.time.get_ticks() >= self.next_dart_ms:
            self.next_dart_ms = pygame.time.get_ticks() + 500
            self.rect.x += DART_PX

    def move(self, walls: list[pygame.Rect], ledges: list[pygame.Rect]) -> None:
        pressed = pygame.key.get_pressed()
        way = pressed[pygame.K_RIGHT] - pressed[pygame.K_LEFT]
        self.rect.x += way * RUN_SPEED
        for wall in walls:
            if wall.colliderect(self.rect):
                self.rect.x = wall.right if way < 0 else wall.left - self.rect.width
        feet = self.rect.bottom
        self.fall += GRAVITY
        self.y += self.fall
        self.rect.y = round(self.y)
        stops = [walls[at] for at in self.rect.collidelistall(walls)]
        stops += [ledge for ledge in ledges if self.rect.colliderect(ledge) and feet <= ledge.top]
        if stops:
            self.y = self.rect.y = stops[0].top - self.rect.height if self.fall > 0 else stops[0].bottom
        self.is_standing = self.fall > 0 and (bool(stops) or (self.is_standing and self.rect.bottom == feet))
        self.fall = 0 if stops else self.fall


def play(screen: pygame.Surface) -> None:
    save = Path("visits")
    visits = int(save.read_text()) if save.exists() else 0
    save.write_text(str(visits + 1))
    hero, walls, ledges = Hero(visits), cells_of(0), cells_of(1)
    coins: pygame.sprite.Group[Coin] = pygame.sprite.Group(Coin())
    clock = pygame.time.Clock()
    while True:
        for event in pygame.event.get(pygame.KEYDOWN):
            hero.press(event.key)
        hero.move(walls, ledges)
        hero.dart()
        pygame.sprite.spritecollide(hero, coins, True)
        screen.fill("black")
        for rect in [*walls, *ledges, hero.rect]:
            screen.fill("white", rect)
        pygame.display.flip()
        clock.tick(60)


pygame.init()
window = pygame.display.set_mode((320, 160))
pygame.display.set_caption("unedited game")
while not any(event.key == pygame.K_RETURN for event in pygame.event.get(pygame.KEYDOWN)):
    pygame.display.flip()
play(window)
