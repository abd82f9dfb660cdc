// GIFT on standard input, its questions as JSON on standard output.
const { parse } = require("gift-pegjs");
const { readFileSync } = require("node:fs");

console.log(JSON.stringify(parse(readFileSync(0, "utf8"))));
