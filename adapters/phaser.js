// Lets tileprobe play your Phaser 3 game, with Arcade physics, in Node. MIT licence.
//
// Save this as tileprobe.cjs, run `npm install --save-dev jsdom`, and write a drive.cjs:
//
//   const { serve } = require("./tileprobe.cjs"); // First: it stands in for the browser.
//   const config = require("./src/config.js");    // What you give to new Phaser.Game.
//   serve({ config, scene: "play", player: (scene) => scene.player, keys: { jump: "UP" } });
//
// Then, in the folder that your assets are loaded from:
//
//   tileprobe hunt level.tmj --game 'node drive.cjs'
"use strict";

const fs = require("node:fs");
const readline = require("node:readline");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { JSDOM } = require("jsdom");

/**
 * @typedef {object} Setup
 * @property {Phaser.Types.Core.GameConfig} config
 * @property {(scene: Phaser.Scene) => Phaser.Physics.Arcade.Sprite} player
 * @property {string} [scene] The key of the scene to play. By default, the first.
 * @property {(level: string) => object} [data] What that scene is started with. By default, { level }.
 * @property {Record<string, string>} [keys] Phaser's name for each of left, right, up, down, jump and dash.
 * @property {(scene: Phaser.Scene) => boolean} [isOver] Whether the player has died.
 */

const USUAL_KEYS = { left: "LEFT", right: "RIGHT", up: "UP", down: "DOWN", jump: "SPACE", dash: "X" };
const { window } = new JSDOM("", { pretendToBeVisual: true, url: pathToFileURL("index.html").href });

/** Nothing is drawn, but a sprite's size sets its body's, so each PNG's header is read. */
function installBrowser() {
  const nothing = () => ({ data: [0, 0, 0, 0], width: 0, addColorStop() {} });
  window.HTMLCanvasElement.prototype.getContext = () => new Proxy({}, { get: () => nothing });
  window.focus = () => {};
  Object.defineProperty(window.HTMLImageElement.prototype, "src", {
    set(address) {
      const url = new URL(address, window.location.href);
      const png = url.pathname.endsWith(".png") && fs.readFileSync(fileURLToPath(url));
      this.width = png ? png.readUInt32BE(16) : 32;
      this.height = png ? png.readUInt32BE(20) : 32;
      setImmediate(() => this.onload?.());
    },
  });
  const classes = ["Image", "Element", "HTMLCanvasElement", "HTMLVideoElement", "XMLHttpRequest", "DOMParser"];
  for (const name of ["window", "document", "navigator", "screen", ...classes]) {
    Object.defineProperty(globalThis, name, { value: window[name], configurable: true });
  }
}

installBrowser();
const Phaser = require("phaser/dist/phaser.js");
// So that the game's own require("phaser") gives this very copy.
require.cache[require.resolve("phaser")] = require.cache[require.resolve("phaser/dist/phaser.js")];

class Driver {
  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
    this.held = new Set();
    this.clockMs = 0;
  }

  /** @param {string} level */
  async hello(level) {
    this.level = level;
    const overrides = { type: Phaser.HEADLESS, banner: false, audio: { noAudio: true } };
    const loader = { ...this.setup.config.loader, imageLoadType: "HTMLImageElement" };
    this.game = new Phaser.Game({ ...this.setup.config, ...overrides, loader });
    await this.until(() => this.game.isRunning);
    this.game.loop.stop();
    // Earlier scenes may load what this one uses.
    await this.until(() => this.game.scene.scenes.every((scene) => !scene.load?.isLoading()));
    this.scene = this.setup.scene ? this.game.scene.getScene(this.setup.scene) : this.game.scene.scenes[0];
    await this.reset(null);
    const { width, height, isCircle } = this.player.body;
    return { protocol: 1, size: [width, height], rate: this.scene.physics.world.fps, round: isCircle };
  }

  /** @param {() => boolean} isDone */
  async until(isDone) {
    while (!isDone()) {
      await new Promise((resolve) => setTimeout(resolve));
      for (const scene of this.game.scene.scenes) scene.load?.update();
    }
  }

  /** @param {[number, number] | null} at */
  async reset(at) {
    const scenes = this.game.scene;
    this.press([]);
    scenes.processQueue();
    for (const scene of scenes.getScenes(false)) scenes.stop(scene);
    // Tweens go by the wall clock.
    this.clockMs = 0;
    Date.now = () => this.clockMs;
    Phaser.Math.RND.sow(["tileprobe"]);
    Math.random = () => Phaser.Math.RND.frac();
    scenes.start(this.scene, this.setup.data?.(this.level) ?? { level: this.level });
    await this.until(() => this.scene.sys.isActive());
    this.player = this.setup.player(this.scene);
    const { body } = this.player;
    body.updateFromGameObject();
    if (at) body.reset(this.player.x + at[0] - body.x, this.player.y + at[1] - body.y);
    body.updateFromGameObject();
    return { at: [body.x, body.y] };
  }

  /** @param {string[]} names */
  press(names) {
    const keys = { ...USUAL_KEYS, ...this.setup.keys };
    const wanted = new Set(names.map((name) => Phaser.Input.Keyboard.KeyCodes[keys[name]]));
    for (const keyCode of new Set([...this.held, ...wanted])) {
      if (wanted.has(keyCode) === this.held.has(keyCode)) continue;
      window.dispatchEvent(new window.KeyboardEvent(wanted.has(keyCode) ? "keydown" : "keyup", { keyCode }));
      this.game.input.keyboard.postUpdate();
    }
    this.held = wanted;
  }

  /** @param {{frames: number, keys: string[]}} request */
  step(request) {
    const { scene, player } = this;
    const frames = [];
    const isOver = () => !player.body?.enable || scene.physics.world.isPaused || this.setup.isOver?.(scene);
    this.press(request.keys);
    while (frames.length < request.frames && !isOver()) {
      // As the world works out its own step, so that each frame holds exactly one.
      const deltaMs = 1000 * (1 / scene.physics.world.fps);
      this.clockMs += deltaMs;
      this.game.headlessStep(this.clockMs, deltaMs);
      if (isOver()) break;
      const { x, y, velocity, blocked, touching } = player.body;
      frames.push([x, y, velocity.x, velocity.y, blocked.down || touching.down]);
    }
    return { frames, ended: frames.length < request.frames };
  }
}

/**
 * Answers tileprobe until its input ends.
 * @param {Setup} setup
 */
async function serve(setup) {
  const driver = new Driver(setup);
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    let reply = { error: `unknown request ${request.do}` };
    if (request.do === "hello") reply = await driver.hello(request.level);
    else if (request.do === "reset") reply = await driver.reset(request.at);
    else if (request.do === "step") reply = driver.step(request);
    process.stdout.write(`\ntileprobe ${JSON.stringify(reply)}\n`);
  }
  process.exit(0);
}

module.exports = { serve };
