// Reads memory/CURRENT_STATE.md by the same rules as _checkpoint/document.py. Pure: no disk, no clock.

export const STATE = "memory/CURRENT_STATE.md";
export const TITLES = {
  objective: "Objective",
  step: "Current Step",
  decisions: "Key Decisions",
  next: "Next Action",
  blockers: "Blockers",
  results: "Unsurfaced Results",
};

const FIELDS = new Map([
  ...Object.entries(TITLES).map(([field, title]) => [nameOf(title), field]),
  ["decision", "decisions"],
  ["keyfact", "decisions"],
  ["keydecisionskeyfact", "decisions"],
  ["nextstep", "next"],
]);
const HEADING = /^(#{1,6})[ \t](.*)/;
const BULLET = /^(?:[-*+]|\d{1,3}[.)])(?: |$)/;
const NOTHING = /^(?:[*_(]{0,2}(?:none|n\/a)\.?[*_)]{0,2}|-*|<!--[^>]*-->)$/i;
const STAMP = /^[> *_]{0,6}last updated[*_]{0,2}:[*_]{0,2}(.*)/im;

/** The lines, split into sections { field, heading, body }. The first is whatever precedes the fields. */
export function parse(text) {
  const lines = text.replace(/^\uFEFF/, "").split(/\r?\n/);
  const fenced = fencedLines(lines);
  const headings = lines.map((line, number) => {
    const found = !fenced.has(number) && line.match(HEADING);
    return found ? { level: found[1].length, field: FIELDS.get(nameOf(found[2])) } : {};
  });
  const shallowest = headings.reduce((least, { level, field }) => (field ? Math.min(least, level) : least), 7);
  const top = Math.max(2, shallowest);
  const sections = [{ heading: [], body: [] }];
  lines.forEach((line, number) => {
    const { level, field } = headings[number];
    // A deeper "### Blockers" belongs to the section above it. Results count at any depth, so that none is hidden.
    if (field === "results" || (level <= top && (field || sections.length > 1))) {
      sections.push({ field, heading: [line], body: [] });
    } else {
      sections.at(-1).body.push(line);
    }
  });
  return sections;
}

/** The reverse of `parse`, with the byte order mark and line ends of `original`. */
export function render(sections, original) {
  const lines = sections.flatMap(({ heading, body }) => [...heading, ...body]);
  return (original.startsWith("\uFEFF") ? "\uFEFF" : "") + lines.join(original.includes("\r\n") ? "\r\n" : "\n");
}

export function stamp(sections) {
  return sections[0].body.join("\n").match(STAMP)?.[1].trim();
}

/** What a field holds, each item on one line. */
export function values(sections, field) {
  const items = sections.filter((section) => section.field === field).flatMap(({ body }) => itemsOf(body));
  const isTemplate = field !== "results" && items.length === 1 && /^\[[^\]]*\]$/.test(items[0].trim());
  return isTemplate ? [] : items.map(plain).filter((item) => !NOTHING.test(item));
}

export function saysNone(line) {
  return /\w/.test(line) && !line.includes("<!--") && NOTHING.test(plain(line));
}

function itemsOf(body) {
  const items = [];
  for (const line of body.filter((line) => line.trim())) {
    if (items.length > 0 && /^(?: {2}|\t)/.test(line)) items[items.length - 1] += `\n${line}`;
    else items.push(line);
  }
  return items;
}

function plain(item) {
  const line = item.trim().replace(/\s+/g, " ");
  return BULLET.test(line) ? line.replace(BULLET, "") : line.replace(/^\\(?=[^A-Za-z])/, "");
}

function nameOf(title) {
  return title.toLowerCase().replace(/[^a-z]/g, "").replace(/s$/, "");
}

/** A fence that is never closed counts as text, or it would hide every field below it. */
function fencedLines(lines) {
  const fenced = new Set();
  let open;
  lines.forEach((line, number) => {
    const mark = line.match(/^(?:`{3,}(?!`)(?=[^`]*$)|~{3,})/)?.[0];
    if (mark && !open) {
      open = { mark, number };
    } else if (mark?.startsWith(open.mark) && line.trim() === mark) {
      for (let inner = open.number; inner < number; inner++) fenced.add(inner);
      open = undefined;
    }
  });
  return fenced;
}
