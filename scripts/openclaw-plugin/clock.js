// The time, which SIGNAL_DREAMING_NOW overrides as it does for the scripts.

export function now() {
  return parseTime(process.env.SIGNAL_DREAMING_NOW) ?? new Date();
}

/** An ISO time, taken as local if it names no zone; undefined for anything else, since Date would guess. */
export function parseTime(text = "") {
  if (!/^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?$/.test(text)) return undefined;
  const moment = new Date(text.length === 10 ? `${text}T00:00` : text.replace(" ", "T"));
  return Number.isNaN(moment.getTime()) ? undefined : moment;
}

/** The owner's date, by which logs are named. */
export function today() {
  const moment = now();
  return new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
