/* global Phaser */

const RUN_SPEED = 110;
const JUMP_SPEED = 330;
const DART_PX = 10;

class Title extends Phaser.Scene {
  preload() {
    this.load.tilemapTiledJSON("level", "level.tmj");
    this.load.image("blocks", "block.png");
  }

  create() {
    this.input.keyboard.once("keydown-ENTER", () => this.scene.start("play"));
  }
}

class Play extends Phaser.Scene {
  create() {
    const visits = Number(localStorage.visits ?? 0);
    localStorage.visits = visits + 1;
    const map = this.make.tilemap({ key: "level" });
    const blocks = map.addTilesetImage("blocks");
    const walls = map.createLayer("A", blocks).setCollision(1);
    const ledges = map.createLayer("B", blocks);
    ledges.forEachTile((tile) => tile.index > 0 && tile.setCollision(false, false, true, false));
    const coin = this.physics.add.staticImage(120, 84, "blocks").setName("coin").setSize(8, 8);
    this.hero = this.physics.add.sprite(38, 137 - 40 * visits, "blocks").setSize(12, 14);
    this.physics.add.collider(this.hero, [walls, ledges]);
    this.physics.add.overlap(this.hero, coin, () => coin.destroy());
    this.keys = this.input.keyboard.addKeys("LEFT,RIGHT,SPACE,X,Q");
  }

  update() {
    const { LEFT, RIGHT, SPACE, X, Q } = this.keys;
    this.hero.setVelocityX(RUN_SPEED * (Number(RIGHT.isDown) - Number(LEFT.isDown)));
    if (SPACE.isDown && this.hero.body.blocked.down) this.hero.setVelocityY(-JUMP_SPEED);
    if (Phaser.Input.Keyboard.JustDown(X)) this.hero.x += DART_PX;
    if (Q.isDown) throw new Error("the planted error");
  }
}

const physics = { default: "arcade", arcade: { gravity: { y: 900 } } };
new Phaser.Game({ width: 320, height: 160, physics, scene: [new Title("title"), new Play("play")] });
