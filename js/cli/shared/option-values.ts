import { InvalidArgumentError } from "commander";
import { MAX_INTERVAL_MS, MIN_INTERVAL_MS } from "../../base/options.js";

const MAX_PORT = 65535;

export function numberOf(unit: string, min: number, max: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (!(value >= min && value <= max)) {
      throw new InvalidArgumentError(`It must be a number of ${unit} from ${min} to ${max}.`);
    }
    return value;
  };
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < min || Number(text) > max) {
      throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
    }
    return Number(text);
  };
}

export const parseInterval = numberOf("milliseconds", MIN_INTERVAL_MS, MAX_INTERVAL_MS);
export const parsePort = wholeNumber(0, MAX_PORT);
