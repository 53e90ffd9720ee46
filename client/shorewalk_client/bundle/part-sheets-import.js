import{c as o}from"./shared-net-record-files.js";import"./shared-sheets-replay.js";import"./main.js";export{o as openImport};
