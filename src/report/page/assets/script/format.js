// Numbers as text. A figure that has no value arrives as null, or is NaN here.

const known = (value) => Number.isFinite(value);

// A share short of 0 or 1 never rounds to it.
function percent(share, decimals = 2) {
  if (!known(share)) return 'n/a';
  if (share === 0 || share === 1) return `${share * 100}%`;
  if (share > 1) return `${(share * 100).toFixed(decimals)}%`;  // A score, by rounding.
  const step = 10 ** -decimals;
  return `${Math.min(Math.max(share * 100, step), 100 - step).toFixed(decimals)}%`;
}

// With as few digits as it needs, for targets and ticks.
const plain = (value) => String(Number(value.toPrecision(10)));
const plainPercent = (share) => `${plain(share * 100)}%`;

const decimal = (value) => (known(value) ? value.toFixed(4) : 'n/a');

// Weights can make a count a fraction.
const wholeFormat = new Intl.NumberFormat('en-US', {maximumFractionDigits: 2});
const smallFormat = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 2});
const count = (rows) => (rows < 1 ? smallFormat : wholeFormat).format(rows);
const countOf = (amount, one, many = `${one}s`) => `${count(amount)} ${amount === 1 ? one : many}`;

const percentagePoints = (gap) => `${(gap * 100).toFixed(2)} pt`;

function signed(value, format) {
  if (!known(value)) return 'n/a';
  return ['−', '', '+'][Math.sign(value) + 1] + format(Math.abs(value));
}

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
