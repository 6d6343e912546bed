// Builds the page's elements. Strings only ever become text nodes, so no name can become markup.

// `tag` may carry classes, as in 'p.note'. Children nest freely; null and false are left out.
function el(tag, ...children) {
  const [type, ...classes] = tag.split('.');
  const element = document.createElement(type);
  element.classList.add(...classes);
  return fill(element, children);
}

function fill(element, ...children) {
  const wanted = (child) => child !== null && child !== undefined && child !== false;
  element.replaceChildren(...children.flat(Infinity).filter(wanted));
  return element;
}

function withAttributes(element, attributes) {
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

// Hands the stylesheet a number from 0 to 1, for a length, a place or a shade.
function withShare(element, share) {
  element.style.setProperty('--share', known(share) ? share : 0);
  return element;
}

function button(tag, onClick, ...children) {
  const element = el(tag, children);
  element.addEventListener('click', onClick);
  return element;
}

// A user's text, kept from changing the direction of the text around it. A long name breaks after
// an underscore, and not in the middle of a word.
const userText = (text) => el('bdi', typeof text !== 'string' ? text :
    (text.match(/[^_]*_+|[^_]+/g) ?? []).map((part, place) => [place > 0 && el('wbr'), part]));

// A line breaks between facts, and not inside a date.
const fact = (text) => el('span.fact', text);
const factsLine = (facts) =>
    el('p.facts', facts.filter(Boolean).map((text, place) => [place > 0 && ' · ', fact(text)]));

// The line that stands in for something that the predictions cannot give.
const note = (...children) => el('p.note', children);

const intro = (...children) => el('p.intro', children);

const meter = (share, tag = 'span.meter') => withShare(el(tag), share);

function section(id, title, ...children) {
  return withAttributes(el('section', el('h2', title), children), {id});
}

// Pairs of [term, value].
function figureList(tag, figures) {
  return el(tag, figures.map(([term, value]) => el('div', el('dt', term), el('dd', value))));
}

// What is too wide for the page scrolls by itself, by keyboard too.
function scroller(label, content) {
  return withAttributes(
      el('div.scroller', content), {role: 'region', 'aria-label': label, tabindex: 0});
}

const heading = (scope, ...children) => withAttributes(el('th', children), {scope});
