// The bodies that may be the player: Arcade's, Matter's, or else plain game objects.

/**
 * @typedef {[number, number, number, number]} Box
 * @typedef {object} Candidate
 * @property {string} name
 * @property {any} scene
 * @property {any} object Its game object.
 * @property {any} owner What holds its variables.
 * @property {"arcade" | "matter" | "plain"} physics
 */

const MOST_VARIABLES = 60;
const MOST_PLAIN_OBJECTS = 200;
/** Every game object has these. */
const PHASERS_OWN = /^_|^(type|name|tabIndex|renderFlags|cameraFilter|ignoreDestroy|isCropped|origin[XY]|scrollFactor[XY]|tint\w*|has\w+|width|height|[xyzw])$/;

/**
 * @param {any} object
 * @returns {string}
 */
export function kindOf(object) {
  const className = object?.constructor?.name ?? "";
  const isOwnClass = className.length > 3 && !/^(initialize|Arcade|Sprite|Image|Zone|Rectangle|Body|Static|TileSprite)/.test(className);
  const texture = object?.texture?.key?.startsWith("__") ? "" : object?.texture?.key;
  return (object?.name || (isOwnClass && className) || texture || object?.type || "body").replaceAll("/", ".");
}

/**
 * @param {any} scene
 * @returns {Map<any, [string, any]>} By game object, the name that the scene has for it, and its owner.
 */
function namesIn(scene) {
  const names = new Map();
  for (const [name, value] of Object.entries(scene)) {
    for (const object of [value, value?.sprite, value?.gameObject]) {
      if (object?.scene === scene && !names.has(object)) names.set(object, [name, value]);
    }
  }
  return names;
}

/**
 * @param {any} scene
 * @returns {[any[], Candidate["physics"]]}
 */
function objectsIn(scene) {
  const arcade = scene.physics?.world?.bodies;
  const matter = scene.matter?.world?.localWorld?.bodies.filter((/** @type {any} */ body) => !body.isStatic);
  const bodies = Array.isArray(arcade?.entries) ? arcade.entries : [...(arcade ?? matter ?? [])];
  const objects = bodies.map((/** @type {any} */ body) => body.gameObject).filter(Boolean);
  if (objects.length > 0) return [objects, arcade ? "arcade" : "matter"];
  const pictures = scene.children?.list.filter((/** @type {any} */ own) => own.getBounds && !own.isTilemap) ?? [];
  return [pictures.slice(-MOST_PLAIN_OBJECTS), "plain"];
}

/**
 * @param {any} game
 * @returns {Candidate[]}
 */
export function candidatesIn(game) {
  const counts = new Map();
  const scenes = game?.scene?.scenes.filter((/** @type {any} */ scene) => scene.sys.isActive()) ?? [];
  return scenes.flatMap((/** @type {any} */ scene) => {
    const names = namesIn(scene);
    const [objects, physics] = objectsIn(scene);
    return objects.map((object) => {
      const [own, owner] = names.get(object) ?? [kindOf(object), object];
      const kind = physics === "plain" ? `${own} (${object.type})` : own;
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      return { name: counts.get(kind) > 1 ? `${kind}#${counts.get(kind)}` : kind, scene, object, owner, physics };
    });
  });
}

/**
 * @param {Candidate} candidate
 * @returns {boolean}
 */
export function isThere({ scene, object, physics }) {
  const isRunning = scene.sys.isActive() || scene.sys.isPaused?.();
  return isRunning && object.scene === scene && (physics === "plain" || Boolean(object.body));
}

/**
 * @param {Candidate} candidate
 * @returns {Box}
 */
export function boxOf({ object, physics }) {
  if (physics !== "matter") {
    const { x, y, width, height } = physics === "arcade" ? object.body : object.getBounds();
    return [x, y, width, height];
  }
  const { parts } = object.body;
  const solid = parts.slice(parts.length > 1 ? 1 : 0).filter((/** @type {any} */ part) => !part.isSensor);
  const points = solid.flatMap((/** @type {any} */ part) => part.vertices);
  const [xs, ys] = ["x", "y"].map((axis) => points.map((/** @type {any} */ point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
}

/**
 * @param {Candidate} candidate
 * @param {number} byX
 * @param {number} byY
 */
export function shift({ object, physics }, byX, byY) {
  object.setPosition(object.x + byX, object.y + byY);
  if (physics !== "arcade") return;
  const { position, prev, prevFrame } = object.body;
  for (const point of [position, prev, prevFrame]) point?.set(point.x + byX, point.y + byY);
}

/**
 * @param {Candidate} candidate
 * @returns {Record<string, any>}
 */
export function variablesOf({ scene, object, owner }) {
  const isPlain = (/** @type {any} */ value) => ["boolean", "string"].includes(typeof value) || Number.isFinite(value);
  const own = Object.entries(owner).filter(([name]) => !PHASERS_OWN.test(name));
  const data = Object.entries(object.data?.list ?? {});
  const ofTheScene = Object.entries(scene).map(([name, value]) => [`scene.${name}`, value]);
  const animation = ["animation", object.anims?.currentAnim?.key];
  const all = [...own, ...data, animation, ...ofTheScene].filter(([, value]) => isPlain(value));
  return Object.fromEntries(all.slice(0, MOST_VARIABLES));
}
