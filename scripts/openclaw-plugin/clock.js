// The time, which SIGNAL_DREAMING_NOW overrides as it does for the scripts.

import { STATE_DIR, readJson, setting } from "./files.js";

export function now() {
  return parseTime(process.env.SIGNAL_DREAMING_NOW) ?? new Date();
}

/** An ISO time, taken as local if it names no zone; undefined for anything else, since Date would guess. */
export function parseTime(text = "") {
  if (!/^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?$/.test(text)) return undefined;
  const moment = new Date(text.length === 10 ? `${text}T00:00` : text.replace(" ", "T"));
  return Number.isNaN(moment.getTime()) ? undefined : moment;
}

/** The owner's date, by which logs are named. The zones come in the scripts' order; undefined is the machine's. */
export async function today(workspace, hostZone) {
  const state = await readJson(workspace, `${STATE_DIR}/state.json`);
  const zones = [await setting(workspace, "timezone"), state.hostTimezone, hostZone];
  const named = zones.filter((zone) => typeof zone === "string").map((zone) => zone.trim());
  return [...named, undefined].map(dayIn).find(Boolean);
}

function dayIn(timeZone) {
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" });
    const { year, month, day } = Object.fromEntries(format.formatToParts(now()).map(({ type, value }) => [type, value]));
    return `${year}-${month}-${day}`;
  } catch {
    return undefined; // no such zone
  }
}
