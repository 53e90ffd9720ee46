import{a as o,b as r}from"./shared-sheets-key.js";import"./shared-ui-card.js";import"./shared-ui-qr.js";import"./shared-net-people.js";import"./main.js";export{r as keyButton,o as openKey};
