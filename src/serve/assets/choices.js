// The ways to give an answer: a key for each of a few classes, or typing for many.
// Each returns its `element`, and `onKey`, which says whether it has used the key.

const MOST_KEYED_CLASSES = 9;
const MOST_MATCHES = 8;
const OTHER = '(other)';
const SKIPPED = '(skipped)';

const labelText = (label) => ({[OTHER]: 'None of these', [SKIPPED]: 'Skipped'})[label] ?? label;

function choiceButton(label, key, choose, remark = '') {
  return button('button.choice', () => choose(label),
      key && el('kbd', key), userText(labelText(label)), remark && el('span.faint', remark));
}

function suggestionFor(label, shortlist) {
  const suggestion = shortlist.find((entry) => entry.label === label);
  return suggestion ? `model: ${percent(Number(suggestion.confidence), 0)}` : '';
}

// A class keeps its key from row to row, so that the fingers learn it.
function keyedChoices(classes, shortlist, choose) {
  const keys = new Map([...classes.map((label, i) => [String(i + 1), label]), ['0', OTHER]]);
  return {
    element: el('div.choices', [...keys].map(
        ([key, label]) => choiceButton(label, key, choose, suggestionFor(label, shortlist)))),
    onKey(event) {
      if (keys.has(event.key)) choose(keys.get(event.key));
      return keys.has(event.key);
    },
  };
}

const wordsOf = (text) => text.toLowerCase().split(/[\s_\-./:]+/).filter(Boolean);

// Lower is better: the very name, its start, the starts of its words, then anywhere in it.
function rankOfMatch(label, typed) {
  const words = wordsOf(labelText(label));
  const parts = wordsOf(typed);
  if (words.join(' ') === parts.join(' ')) return 0;
  if (words.join(' ').startsWith(parts.join(' '))) return 1;
  if (parts.every((part) => words.some((word) => word.startsWith(part)))) return 2;
  return parts.every((part) => words.join(' ').includes(part)) ? 3 : Infinity;
}

function typedChoices(classes, shortlist, choose) {
  const all = [...new Set([...shortlist.map(({label}) => label), ...classes, OTHER])];
  const field = withAttributes(el('input'), {
    'placeholder': 'Type a class', 'aria-label': 'Class', 'autocomplete': 'off',
    'autocapitalize': 'off', 'spellcheck': 'false', 'enterkeyhint': 'done',
  });
  const list = el('div.matches');
  let matches = [];
  let picked = -1;

  function draw() {
    fill(list, matches.map((label, i) => choiceButton(
        label, i === picked ? '↵' : '', choose, suggestionFor(label, shortlist))));
    list.children[picked]?.classList.add('picked');
    list.children[picked]?.scrollIntoView({block: 'nearest'});
    if (matches.length === 0) fill(list, note('No class matches.'));
  }
  function search() {
    const typed = field.value.trim();
    const rank = (label) => rankOfMatch(label, typed);
    matches = typed === '' ? all : all.filter((label) => rank(label) < Infinity)
        .sort((a, b) => rank(a) - rank(b)).slice(0, MOST_MATCHES);
    // Enter alone must not answer, or one press too many would label the next row.
    picked = typed === '' ? -1 : 0;
    draw();
  }
  field.addEventListener('input', search);
  search();

  return {
    element: el('div.typed', field, list),
    field,
    onKey(event) {
      const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
      if (step) {
        picked = Math.max(0, Math.min(matches.length - 1, picked + step));
        draw();
      } else if (event.key === 'Enter' && event.target === field) {
        if (matches[picked] !== undefined) choose(matches[picked]);
      } else {
        return false;
      }
      return true;
    },
  };
}

function choicesFor(classes, shortlist, choose) {
  const make = classes.length <= MOST_KEYED_CLASSES ? keyedChoices : typedChoices;
  return {field: null, ...make(classes, shortlist, choose)};
}
