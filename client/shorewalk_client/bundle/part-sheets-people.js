import{a as o,b as r}from"./shared-sheets-people.js";import"./shared-sheets-standing-bots.js";import"./main.js";export{r as hostControls,o as openPeople};
