import{a as o,b as r}from"./shared-sheets-replay.js";import"./main.js";export{o as openRecord,r as openReplay};
