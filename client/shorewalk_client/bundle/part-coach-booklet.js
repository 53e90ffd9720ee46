import{a as o}from"./shared-coach-booklet.js";import"./main.js";export{o as openExercises};
