import{a as o}from"./shared-ui-qr.js";import"./main.js";export{o as qrCode};
