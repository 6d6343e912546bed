// The labeller's page. It shows one row, and moves on only once the answer is on the disk.

const LONG_TEXT = 400;  // Letters, from which the type is smaller.

// Each tab is a labeller, and stays the same one when it is reloaded.
function labellerName() {
  const letters = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  sessionStorage.labeller ??= `page-${letters}`;
  return sessionStorage.labeller;
}

const page = {
  main: document.querySelector('main'),
  problem: withAttributes(el('p.problem'), {role: 'alert'}),
  classes: [],
  isReview: false,
  screenNow: null,  // The server's last reply: the row, the count and the last answer.
  isBusy: false,
  onKey: (_event) => false,
};

// Keys that are pressed while a reply is awaited do nothing: they would answer an unseen row.
async function ask(action, fields, show) {
  if (page.isBusy) return;
  page.isBusy = true;
  try {
    const body = JSON.stringify({labeller: labellerName(), ...fields});
    const reply = await fetch(
        action, {method: 'POST', body, headers: {'Content-Type': 'application/json'}});
    if (!reply.ok) throw new Error(await reply.text());
    fill(page.problem);
    show(await reply.json());
  } catch (failure) {
    fill(page.problem, 'That was not saved. ', failure instanceof TypeError ?
        'neural label does not answer: if it was started again, open its new address.' :
        failure.message);
    if (!page.problem.isConnected) fill(page.main, page.problem);
  } finally {
    page.isBusy = false;
  }
}

function picture(row, column) {
  const image = withAttributes(el('img'), {
    src: `picture/${column}?id=${encodeURIComponent(row.id)}`, alt: 'The picture to label',
    loading: 'lazy',
  });
  image.addEventListener('error', () => image.replaceWith(note('This picture cannot be shown.')));
  return image;
}

// A picture's path is left out, since its folder may name a class.
function rowCard(row) {
  const content = (cell, column) => (cell.is_picture ? picture(row, column) :
      withAttributes(el(cell.text.length > LONG_TEXT ? 'p.text.long' : 'p.text',
          cell.text || el('span.faint', 'empty')), {dir: 'auto'}));
  return withAttributes(el('article.card.row', row.cells.map((cell, column) => el('div',
      row.cells.length > 1 && el('h3.faint', userText(cell.column)), content(cell, column)))),
  {'data-id': row.id, 'tabindex': 0, 'aria-label': 'The row to label'});
}

function tool(key, text, action) {
  return button('button.tool', action, el('kbd', key), text);
}

function topBar(title, ...tools) {
  return el('header.bar', el('h1', title), el('nav', tools));
}

// Shows a row with its choices. `keys` are the other keys, by their names.
function drawRow(header, row, keys, footer) {
  const answer = (label) => ask('answer', {id: row.id, label}, drawScreen);
  const choices = choicesFor(page.classes, row.shortlist, answer);
  const card = rowCard(row);
  fill(page.main, header, page.problem, card, choices.element,
      el('div.bar.below', footer, tool('→', 'Skip', () => answer(SKIPPED))));
  const scroll = (screens) => () => card.scrollBy(0, screens * card.clientHeight);
  const actions = {...keys, ArrowRight: () => answer(SKIPPED), ArrowDown: scroll(0.25),
                   ArrowUp: scroll(-0.25), PageDown: scroll(0.8), PageUp: scroll(-0.8)};
  if (!choices.field) Object.assign(actions, {s: actions.ArrowRight, u: actions.ArrowLeft});
  page.onKey = (event) => {
    if (choices.onKey(event)) return true;
    const action = choices.field?.value ? null : actions[event.key];
    action?.();
    return Boolean(action);
  };
  choices.field?.focus({preventScroll: true});
  window.scrollTo(0, 0);
}

function drawScreen(reply) {
  page.screenNow = reply;
  const {row, last} = reply;
  const undo = () => last && ask('take-back', {id: last.id}, drawScreen);
  const listAnswers = () => ask('answers', {}, drawAnswers);
  const header = topBar(countOf(reply.count, 'answer'),
      last && tool('←', 'Undo', undo), last && tool('Esc', 'My answers', listAnswers));
  const keys = {ArrowLeft: undo, Escape: listAnswers};
  if (row) {
    const footer = last ? ['Last: ', el('strong', userText(labelText(last.label)))] :
        page.isReview ? '' : 'If you cannot tell, skip.';
    drawRow(header, row, keys, withAttributes(el('p.faint', footer), {role: 'status'}));
    return;
  }
  fill(page.main, header, page.problem, el('div.card.done',
      el('h2', 'No row is left'), note('Thank you. Your answers are saved.')));
  page.onKey = (event) => Boolean(keys[event.key] && (keys[event.key](), true));
}

function drawMending({row, label}) {
  const back = () => ask('answers', {}, drawAnswers);
  drawRow(topBar('Change an answer', tool('Esc', 'Back', back)), row, {Escape: back},
      el('p.faint', 'You answered: ', el('strong', userText(labelText(label)))));
}

function drawAnswers(answers) {
  const back = () => drawScreen(page.screenNow);
  const preview = (row) => row.cells.map((cell, column) => (
      cell.is_picture ? picture(row, column) : userText(`${cell.text.slice(0, 200)} `)));
  const lines = answers.map((answer) => button('button.answer', () => drawMending(answer),
      el('span', preview(answer.row)), el('strong', userText(labelText(answer.label)))));
  fill(page.main, topBar('My answers', tool('Esc', 'Back', back)), page.problem,
      intro('The latest first. Choose one to change it.'), el('div.answers', lines));
  lines[0]?.focus();
  page.onKey = (event) => {
    const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    if (step) lines[lines.indexOf(document.activeElement) + step]?.focus();
    if (event.key === 'Escape') back();
    return Boolean(step);
  };
}

document.addEventListener('keydown', (event) => {
  // A key that is held down would answer row after row.
  const isHeld = event.repeat && !['ArrowDown', 'ArrowUp'].includes(event.key);
  if (isHeld || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (page.onKey(event)) event.preventDefault();
});

ask('start', {}, (reply) => {
  page.classes = reply.classes;
  page.isReview = reply.is_review;
  drawScreen(reply);
});
