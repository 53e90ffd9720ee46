import{a as o,b as r,c as m}from"./shared-net-subscription.js";import"./main.js";export{o as subscribe,m as switchOff,r as switchOn};
