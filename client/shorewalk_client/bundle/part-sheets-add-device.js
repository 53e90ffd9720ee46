import{a as o,b as r,c as m}from"./shared-sheets-add-device.js";import"./main.js";export{o as listDevices,r as openAddDevice,m as openHomeScreen};
