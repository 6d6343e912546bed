// The owner's page: what is certified so far, and whether more labels are worth it.

const REFRESH_MILLISECONDS = 3000;

function shape(tag, attributes, text = '') {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  element.textContent = text;
  return withAttributes(element, attributes);
}

// The least of 1, 2, 4 or 8 times a power of ten that reaches the value.
function roundedUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 4, 8, 10].find((factor) => factor * power >= value);
}

// Coverage moves in jumps, so the line does too.
function coveragePlot({answers, coverage}, width) {
  const [height, left, right, top, bottom] = [280, 48, 24, 12, 28];
  const mostAnswers = roundedUp(Math.max(200, ...answers));
  const mostCoverage = Math.min(1, roundedUp(Math.max(...coverage) || 1));
  const x = (labels) => left + (width - left - right) * labels / mostAnswers;
  const y = (share) => top + (height - top - bottom) * (1 - share / mostCoverage);
  const plot = shape('svg', {
    'viewBox': `0 0 ${width} ${height}`, 'role': 'img', 'aria-label': 'Coverage against labels',
  });
  for (const step of [0, 0.25, 0.5, 0.75, 1]) {
    const level = y(step * mostCoverage);
    plot.append(
        shape('line', {x1: left, x2: width - right, y1: level, y2: level}),
        shape('text', {'x': left - 6, 'y': level + 4, 'text-anchor': 'end'},
            plainPercent(step * mostCoverage)),
        shape('text', {'x': x(step * mostAnswers), 'y': height - 6, 'text-anchor': 'middle'},
            count(step * mostAnswers)));
  }
  const steps = answers.map((labels, i) => `H${x(labels)}V${y(coverage[i])}`).join('');
  plot.append(
      shape('path', {d: `M${x(0)},${y(coverage[0])}${steps}`}),
      shape('circle', {cx: x(answers[answers.length - 1]), cy: y(coverage[coverage.length - 1]), r: 5}));
  return plot;
}

function drawProgress(main, progress) {
  const {history} = progress;
  fill(main,
      el('header', el('p.kind', 'Labelling, for the owner alone'), el('h1', progress.headline)),
      progress.met && intro(progress.promise),
      figureList('dl.card.counts', [
        ['Answers so far', count(progress.all_answers)],
        ['Counted here', count(history.answers[history.answers.length - 1])],
        ['Skipped', count(progress.skipped)],
        ['In dispute', count(progress.disputed)],
      ]),
      el('p.outlook', progress.outlook || 'It is too early to tell what more labels will add.'),
      el('div.card.plot', el('h2', 'Share of the pool that is certified, by answers'),
          coveragePlot(history, main.clientWidth - 42)),
      el('p.small', 'This page moves every 50 answers. Do not show it to a labeller, who could ',
          'then change answers until they pass. To keep the policy, give the same command ',
          el('code', '--status --save policy.json'), '.'));
}

async function refresh() {
  const main = document.querySelector('main');
  try {
    drawProgress(main, await (await fetch('progress')).json());
    setTimeout(refresh, REFRESH_MILLISECONDS);
  } catch {
    main.prepend(el('p.problem', 'neural label has stopped, so this page no longer moves.'));
  }
}

refresh();
