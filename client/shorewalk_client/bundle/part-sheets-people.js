import{a as o,b as r,c as m}from"./shared-sheets-people.js";import"./shared-sheets-standing-bots.js";import"./main.js";export{o as confirmButton,m as hostControls,r as openPeople};
