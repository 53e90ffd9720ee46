import{a as o,b as r}from"./shared-sheets-me.js";import"./shared-net-subscription.js";import"./shared-sheets-add-device.js";import"./main.js";export{r as openMe,o as switchButtons};
