// Works out interest in decimals: arrays of digits, and numbers as text.
import Decimal from "../../../../node_modules/decimal.js/decimal.mjs";
import { records } from "./records.js";

let total = new Decimal(0);
for (const { price, place } of records(3000)) {
  const rate = new Decimal(place.x).dividedBy(12_000).plus(1);
  const owed = rate.toPower(1 + (place.y % 12)).times(price);
  total = total.plus(owed.toFixed(2));
}
console.log("decimal", total.toString());
