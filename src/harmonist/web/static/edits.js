// Changes to the rows and columns of the open document.

import { edit, state } from "./state.js";

export const columnOf = (role) => state.doc.columns.findIndex((column) => column.role === role);
export const startsInput = (r) => {
  const [k, { rows }] = [columnOf("input"), state.doc];
  return r === 0 || (rows[r][k].trim() !== "" && rows[r][k] !== rows[r - 1][k]);
};

// The constraints' column numbers, highest ranked first.
export function ranked() {
  const { columns } = state.doc;
  return [...columns.keys()]
    .filter((k) => columns[k].role === "constraint")
    .sort((a, b) => columns[a].place - columns[b].place);
}

export function tableauAround(r) {
  let [first, end] = [r, r + 1];
  while (!startsInput(first)) first--;
  while (end < state.doc.rows.length && !startsInput(end)) end++;
  return [first, end];
}

export function setCell(r, k, text, options) {
  edit({ rows: state.doc.rows.with(r, state.doc.rows[r].with(k, text)) }, options);
}

export function setColumn(k, changes, options) {
  edit({ columns: state.doc.columns.with(k, { ...state.doc.columns[k], ...changes }) }, options);
}

const blankRow = () => state.doc.columns.map(() => "");

function unusedName(stem, taken) {
  let n = 1;
  while (taken.includes(stem + n)) n++;
  return stem + n;
}

export function addCandidate(at) {
  edit({ rows: state.doc.rows.toSpliced(at, 0, blankRow()) });
}

export function addInput() {
  const [k, { rows }] = [columnOf("input"), state.doc];
  const label = unusedName("input ", rows.map((row) => row[k]));
  edit({ rows: [...rows, blankRow().with(k, label), blankRow()] });
}

// Removing an input's first candidate hands its label down.
export function removeRows(first, end) {
  const [k, { rows }] = [columnOf("input"), state.doc];
  const rest = rows.toSpliced(first, end - first);
  if (startsInput(first) && rest[first]?.[k] === "") rest[first] = rest[first].with(k, rows[first][k]);
  edit({ rows: rest.length ? rest : [blankRow()] });
}

export function addColumn(role) {
  const { columns, rows } = state.doc;
  if (role !== "constraint" && columnOf(role) >= 0) return;
  const name = role === "constraint" ? unusedName("C", columns.map((column) => column.name)) : role;
  const place = Math.max(...columns.map((column) => column.place)) + 1;
  edit({
    columns: [...columns, { role, name, place, tied: false, weight: "1" }],
    rows: rows.map((row) => [...row, ""]),
  });
}

// Removing the first constraint of a stratum must not tie the rest with the stratum above.
export function removeColumn(k) {
  const [{ rows }, order] = [state.doc, ranked()];
  const heir = order.includes(k) && !state.doc.columns[k].tied ? order[order.indexOf(k) + 1] : -1;
  const columns = state.doc.columns.map((column, j) => (j === heir ? { ...column, tied: false } : column));
  edit({ columns: columns.toSpliced(k, 1), rows: rows.map((row) => row.toSpliced(k, 1)) });
}

// A moved constraint gets a stratum of its own, so that the move always means something.
export function moveConstraint(k, to) {
  const before = ranked();
  if (to < 0 || to >= before.length || before[to] === k) return;
  const order = before.filter((j) => j !== k).toSpliced(to, 0, k);
  const follower = before[before.indexOf(k) + 1];
  const parted = [k, order[to + 1], state.doc.columns[k].tied ? -1 : follower];
  const columns = state.doc.columns.map((column, j) =>
    order.includes(j) ? { ...column, place: order.indexOf(j), tied: column.tied && !parted.includes(j) } : column);
  edit({ columns }, { grammar: true });
}

export function adopt({ strata, weights, values }) {
  const numbers = weights ?? values;
  const columns = state.doc.columns.map((column) => {
    const name = column.name.trim();
    if (column.role !== "constraint") return column;
    if (!strata) return { ...column, weight: String(+(numbers[name] ?? 0).toPrecision(12)) };
    if (!strata.flat().includes(name)) return { ...column, place: strata.flat().length, tied: false };
    return { ...column, place: strata.flat().indexOf(name), tied: !strata.some((s) => s[0] === name) };
  });
  edit({ columns, mode: strata ? "ranking" : "weights" }, { grammar: true });
}

// A block of pasted cells, from row r and over the columns given.
export function fill(r, targets, block) {
  const rows = [...state.doc.rows];
  block.forEach((cells, down) => {
    rows[r + down] = [...(rows[r + down] ?? blankRow())];
    cells.forEach((text, across) => (rows[r + down][targets[across]] = text));
  });
  edit({ rows });
}
