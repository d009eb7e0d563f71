export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** In milliseconds. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of several runs. `work` gets the run's number, and must throw if its answer is wrong. */
export async function typical(runs, work) {
  const times = [];
  for (let run = 0; run < runs; run++) times.push(await timed(() => work(run)));
  return median(times);
}

const show = (value) =>
  typeof value === 'number' ? String(Number(value.toPrecision(value < 1 ? 2 : 3))) : (value ?? '');

/** Prints Markdown. `columns` maps each heading to its results by name. */
export function printTable(title, columns) {
  const results = Object.values(columns);
  const names = new Set(results.flatMap(Object.keys));
  const rows = [...names].map((name) => [name, ...results.map((result) => show(result[name]))]);
  const lines = [[title, ...Object.keys(columns)], ['---', ...results.map(() => '--:')], ...rows];
  console.log(`${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}
