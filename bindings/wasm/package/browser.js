// The package in a browser.

import { usePlatform } from "./engine.js";
import { browser } from "./platform.js";

export { Engine, init } from "./engine.js";
export { Game, Position } from "./game.js";
export { FlankError } from "./instance.js";

usePlatform(browser);
