import{g as o,h as r}from"./shared-net-people.js";import"./shared-ui-card.js";import"./shared-ui-qr.js";import"./main.js";export{r as keyButton,o as openKey};
