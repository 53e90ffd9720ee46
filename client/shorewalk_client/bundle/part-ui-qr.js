import{a as o,b as r}from"./shared-ui-qr.js";import"./main.js";export{r as drawQr,o as qrCode};
