// What the program wrote into the page: results.json, and the tables of each figure.

const readBlock = (id) => JSON.parse(document.getElementById(id).textContent);

const results = readBlock('results');

/** The tables of one block: 0 is the suite's, and 1 onwards the cases'. */
function readTables(block) {
  const {path, tables} = readBlock(`tables-${block}`);
  const named = new Map(tables.map((table) => [table.name, table]));
  return {
    path,
    has: (name) => named.get(name)?.rows.length > 0,
    /** What follows `prefix` in the names of columns, such as the estimators of error_omega0, … */
    suffixes: (name, prefix) => named.get(name).columns
        .filter((column) => column.startsWith(prefix))
        .map((column) => column.slice(prefix.length)),
    /** The names of the columns, and then the cells of each row. */
    grid: (name) => [named.get(name).columns, ...named.get(name).rows],
    rows(name) {
      const {columns, rows} = named.get(name);
      return rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]])));
    },
  };
}

const indices = (length) => [...Array(length).keys()];
const distinct = (values) => [...new Set(values)];
const column = (rows, field) => rows.map((row) => row[field]);

/** The rows that share each value of `key(row)`, in order of appearance. */
function groupRows(rows, key) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(key(row))) groups.set(key(row), []);
    groups.get(key(row)).push(row);
  }
  return [...groups.values()];
}

const modelNames = distinct(column(results.cases, 'model'));
const estimatorNames = distinct(results.cases.flatMap((each) => Object.keys(each.estimators ?? {})));
