import{a as o,b as r,c as m,d as p}from"./shared-sheets-add-device.js";import"./main.js";export{o as listDevices,r as openAddDevice,p as openHomeScreen,m as openWayOutOfApp};
