import{a as o,b as r,c as m}from"./shared-sheets-standing-bots.js";import"./main.js";export{o as drawBot,m as openStandingBots,r as standingBots};
