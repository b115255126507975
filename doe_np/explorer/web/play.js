// The playground has two halves, which share only their formulas.

import { TwoGaussians } from "./pair.js";
import { Watching } from "./watching.js";

// For the console, and for tests.
Object.assign(window, { playground: { two: new TwoGaussians(), watching: new Watching() } });
