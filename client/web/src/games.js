// The games, in the order in which the page offers them. Each one adds itself to `game-registry.js`.

import "./four-shore/game.js";
import "./walk-the-dog/game.js";
