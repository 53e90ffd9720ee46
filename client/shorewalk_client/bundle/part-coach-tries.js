import{a as o,b as r}from"./shared-coach-tries.js";import"./shared-coach-marks.js";import"./shared-ui-folders.js";import"./main.js";export{r as openMyMistakes,o as openTryAgain};
