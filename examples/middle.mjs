#!/usr/bin/env node
// A bot in another language. It reads a view on each line, and writes the open cell nearest the middle column.
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const view = JSON.parse(line);
  const middle = (view.area.split("/")[0].length - 1) / 2;
  const distance = (cell) => Math.abs(cell.charCodeAt(0) - "a".charCodeAt(0) - middle);
  console.log(view.legal.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best)));
}
