// The axis along which thresholds lie. Where probabilities pile up at the ends it is stretched:
// positions are then log-odds, so that 0.9, 0.99 and 0.999 stand about equally far apart.

const MOST_NINES_SPELLED = 4;

function logOdds(probability) {
  const within = Math.min(Math.max(probability, 0), 1);
  return Math.log10(within / (1 - within));
}

function stretchedLabel(position) {
  const nines = Math.abs(Math.round(position));
  if (nines === 0) return '0.5';
  if (nines > MOST_NINES_SPELLED) return `${position > 0 ? '1−' : ''}10⁻${'⁰¹²³⁴⁵⁶⁷⁸⁹'[nines]}`;
  return position > 0 ? `0.${'9'.repeat(nines)}` : `0.${'0'.repeat(nines - 1)}1`;
}

function stretchedTicks({lower, upper}) {
  return Array.from({length: upper - lower + 1}, (_, step) => {
    const nines = lower + step;
    return nines === 0 ? 0 : Math.sign(nines) * logOdds(1 - 10 ** -Math.abs(nines));
  });
}

function scoreScale({axis}, title) {
  const scale = {title, min: axis.lower, max: axis.upper};
  if (!axis.stretched) return {...scale, format: (value) => plain(Number(value.toPrecision(4)))};
  return {...scale, title: `${title} (ends stretched)`, ticks: stretchedTicks(axis),
          format: stretchedLabel};
}

// Scores beyond the axis stand at its ends.
function positionOf({axis}, score) {
  return Math.min(Math.max(axis.stretched ? logOdds(score) : score, axis.lower), axis.upper);
}

const wholeScale = (title) => ({title, min: 0, max: 1});

// For shares that may all be close to 1.
const upperScale = (title) => ({title, max: 1, suggestedMin: 0.99});
