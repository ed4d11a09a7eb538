// A Phaser platformer. With PLANTED_BUG set, its tileBias is too small for a long fall.
"use strict";

const { serve } = require("./tileprobe.cjs");
const Phaser = require("phaser");

const RUN_SPEED = 120;
const JUMP_SPEED = 330;

class Play extends Phaser.Scene {
  preload() {
    this.load.tilemapTiledJSON("level", "../level.tmj");
    this.load.image("blocks", "../block.png");
  }

  create() {
    const map = this.make.tilemap({ key: "level" });
    const ground = map.createLayer("collision", map.addTilesetImage("blocks")).setCollision(1);
    this.player = this.physics.add.sprite(38, 185, "blocks").setSize(12, 14);
    this.physics.add.collider(this.player, ground);
    this.cursors = this.input.keyboard.createCursorKeys();
  }

  update() {
    const { left, right, up } = this.cursors;
    this.player.setVelocityX(RUN_SPEED * (Number(right.isDown) - Number(left.isDown)));
    if (up.isDown && this.player.body.blocked.down) this.player.setVelocityY(-JUMP_SPEED);
  }
}

const arcade = { gravity: { y: 900 }, tileBias: process.env.PLANTED_BUG ? 5 : 16 };
const config = { physics: { default: "arcade", arcade }, scene: Play };
serve({ config, player: (scene) => scene.player, keys: { jump: "UP", up: "W" } });
