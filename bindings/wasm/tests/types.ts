// The package's code fits the types that it declares.

import type * as Declared from "../package/flank.js";
import * as written from "../package/browser.js";

written.init satisfies typeof Declared.init;
written.Game satisfies typeof Declared.Game;
written.Engine.create satisfies typeof Declared.Engine.create;
written.Position satisfies Pick<typeof Declared.Position, "start" | "parse">;
written.FlankError.prototype satisfies Declared.FlankError;
