// Lets tileprobe play a Phaser game, which needs no edit. MIT licence. This answers its requests.

import { Inputs, controlsIn } from "./inputs.js";
import { Person } from "./person.js";
import { FRAME_MS, Stage } from "./stage.js";
import { Teller } from "./teller.js";

const LONGEST_WAIT_MS = 10000;
/** Colliders are first seen in the frame after the player is. */
const SETTLING_FRAMES = 2;
const MATTER = "Its physics is Matter's, whose world is not shown.";

const options = new URLSearchParams(location.search);
const person = options.has("window") ? new Person() : null;

class Life {
  /** @param {any} hello */
  constructor(hello) {
    this.hello = hello;
    this.stage = new Stage(options.get("page") ?? "/", person !== null);
    this.stage.onAPage = (page) => person?.listenTo(page);
    this.inputs = new Inputs(this.stage);
    this.teller = new Teller(this.stage, hello);
    this.isUntouched = true;
    this.tellsDetails = false;
    this.hasEnded = false;
  }

  async frame() {
    await this.stage.playAFrame();
    return this.teller.endAFrame();
  }

  /** @returns {string} Why it does not run. */
  lastWords() {
    const { missing, faults } = this.stage;
    const remote = missing.find((address) => !address.startsWith(location.origin));
    if (remote) return `its page needs ${remote}; keep a copy beside it, or give --allow-network`;
    if (missing.length > 0) return `its page needs ${new URL(missing[0]).pathname}, which is not there; give the index.html of a build`;
    const fault = faults.at(-1);
    return fault ? `${fault.file}:${fault.line} raises ${fault.message}` : "its page starts no Phaser 3 or 4 game";
  }

  /** Plays the opening, and waits for the player. */
  async begin() {
    const { stage, teller, hello } = this;
    if (!(await stage.start())) throw new RangeError(this.lastWords());
    for (const step of hello.start ?? []) {
      this.inputs.hold(step);
      for (let count = 0; count < step.frames; count++) await this.frame();
    }
    this.inputs.releaseEverything();
    const waits = hello.player && !hello.by_hand;
    for (let ms = 0; waits && !teller.player && ms < LONGEST_WAIT_MS; ms += FRAME_MS) await this.frame();
    for (let count = 0; waits && count < SETTLING_FRAMES; count++) await this.frame();
    if (stage.hasStopped) throw new RangeError(this.lastWords());
    if (waits && !teller.player) throw new RangeError(`it has no body called \`${hello.player}\``);
    return this;
  }

  greeting() {
    const { stage, teller } = this;
    const hasAWorld = this.hello.by_hand || teller.arcade;
    return {
      protocol: 1,
      size: teller.box.slice(2),
      rate: 60,
      round: teller.arcade?.body.isCircle ?? false,
      can: ["bodies", "keys", "start", "play", "skim", ...(hasAWorld ? ["world"] : [])],
      level: teller.level,
      files: stage.levels,
      about: `the player is ${teller.player?.name}`,
      controls: controlsIn(stage.game),
      errors: stage.faults,
      limits: teller.player?.physics === "matter" ? [MATTER] : [],
    };
  }

  /** @param {any} request */
  async reset(request) {
    this.isUntouched = false;
    for (let count = 0; count < (request.wait ?? 0); count++) await this.frame();
    if (request.at) this.teller.putThePlayerAt(request.at);
    this.tellsDetails = "detail" in request;
    const detail = this.tellsDetails ? this.teller.firstDetail(request.detail === "all") : undefined;
    return { at: this.teller.box.slice(0, 2), detail };
  }

  /** @param {number} count */
  async toldFrames(count) {
    const frames = [];
    const details = [];
    while (frames.length < count && !this.hasEnded) {
      const { row, detail } = await this.frame();
      this.hasEnded = this.stage.hasStopped;
      if (this.hasEnded && !this.tellsDetails) await crash();
      if (this.hasEnded) detail.events = [{ event: "quit" }];
      if (!this.tellsDetails && this.hello.player && detail.events) {
        this.hasEnded = true;
        break;
      }
      frames.push(row);
      if (this.tellsDetails) details.push(detail);
    }
    return { frames, details, ended: frames.length < count };
  }
}

/** @type {Life} */
let life;

/**
 * @param {any} request
 * @returns {Promise<object>}
 */
async function answer(request) {
  if (request.do === "hello") {
    life = await new Life(request).begin();
    return life.greeting();
  }
  if (request.do === "reset") {
    if (!life.isUntouched) life = await new Life(life.hello).begin();
    return life.reset(request);
  }
  if (request.do === "step") {
    life.inputs.hold(request);
    life.teller.skims = request.skim || !life.tellsDetails;
    return life.toldFrames(request.frames);
  }
  if (request.do === "bodies") return { bodies: life.teller.candidates() };
  if (request.do === "wait" && person) return { frames: [], ...person.listen() };
  if (request.do !== "play" || !person) throw new RangeError("unknown request");
  await person.waitForTheNextFrame();
  const heard = person.listen();
  life.inputs.hold({ events: person.takeTheEvents(), keys: [] });
  return { ...heard, ...(await life.toldFrames(1)) };
}

const socket = new WebSocket(options.get("socket") ?? "");
let lastAnswer = Promise.resolve();

/** A game that tells no errors shows them as a crash, with its last lines. */
function crash() {
  socket.send("crash");
  return new Promise(() => {});
}

console.error = (line) => socket.send(String(line));
socket.onmessage = (/** @type {MessageEvent} */ { data }) => {
  lastAnswer = lastAnswer.then(async () => {
    const reply = await answer(JSON.parse(data)).catch((error) => {
      if (!(error instanceof RangeError)) console.error(error.stack);
      return { error: error.message };
    });
    socket.send(`tileprobe ${JSON.stringify(reply)}`);
  });
};
