// A table that sorts by any column, and shows a long list a page at a time.

const ROWS_AT_FIRST = 20;

const naturalOrder = new Intl.Collator('en', {numeric: true});

// Rows with no value come last in either direction.
function compareCells(left, right, direction) {
  if (typeof left === 'string') return direction * naturalOrder.compare(left, right);
  if (!known(left) || !known(right)) return Number(known(right)) - Number(known(left));
  return direction * (left - right);
}

// A column has a `label`, and the `value` of a row by which it sorts. `format` turns the value into
// text, or `cell` the row into any content. The first column names the row.
function tableRow(columns, row) {
  return el('tr', columns.map(({value, format, cell, words}, index) => {
    const content = cell ? cell(row) : format(value(row));
    return index === 0 ? heading('row', content) : el(words ? 'td.words' : 'td', content);
  }));
}

class DataTable {
  // `limit` rows show at first. `totals` are rows that stay at the foot.
  constructor(label, columns, rows, {limit = ROWS_AT_FIRST, totals = []} = {}) {
    this.columns = columns;
    this.rows = [...rows];
    this.matches = () => true;
    this.limit = limit;
    this.headings = columns.map((column) => this.columnHeading(column));
    this.body = el('tbody');
    this.pager = el('p.pager');
    this.totals = totals;
    this.foot = el('tfoot');
    const table = el('table', el('thead', el('tr', this.headings)), this.body, this.foot);
    this.element = el('div.card.table', scroller(label, table), this.pager);
    this.element.classList.toggle('narrow', columns.length <= 5);
    this.render();
  }

  columnHeading(column) {
    const {label, value, words} = column;
    const content = value ? button('button.sort', () => this.sort(column), label) : label;
    const cell = heading('col', content);
    cell.classList.toggle('words', Boolean(words));
    return cell;
  }

  sort(column) {
    const cell = this.headings[this.columns.indexOf(column)];
    const direction = cell.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
    for (const other of this.headings) other.removeAttribute('aria-sort');
    cell.setAttribute('aria-sort', direction > 0 ? 'ascending' : 'descending');
    this.rows.sort((a, b) => compareCells(column.value(a), column.value(b), direction));
    this.render();
  }

  filter(matches) {
    this.matches = matches;
    this.render();
  }

  render() {
    const rows = this.rows.filter(this.matches);
    fill(this.body, rows.slice(0, this.limit).map((row) => tableRow(this.columns, row)));
    fill(this.foot, this.totals.map((row) => tableRow(this.columns, row)));
    const showMore = () => {
      this.limit *= 5;
      this.render();
      this.element.querySelector('.scroller').focus({preventScroll: true});
    };
    fill(this.pager, rows.length === 0 && 'Nothing matches.', rows.length > this.limit && [
      `${count(this.limit)} of ${count(rows.length)} shown. `,
      button('button.link', showMore, 'Show more'),
    ]);
  }
}
