// Loads first. The other scripts share this object, and Dash finds its clientside callbacks on it.
window.dash_clientside ??= {};
const pca = (window.dash_clientside.pca = { prefix: document.body.dataset.prefix });

const $ = (selector) => document.querySelector(selector);
const setProps = (id, props) => window.dash_clientside.set_props(id, props);

// Dash owns the page, so whatever is attached by hand is attached again after each change to it.
{
  const chores = [];
  let due = false;
  pca.afterRender = (chore) => chores.push(chore);
  new MutationObserver(() => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      chores.forEach((chore) => chore());
    });
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-value", "data-options"] });
}

// A browser may block its storage. What is set then lasts as long as the page.
{
  const unsaved = new Map();
  pca.storage = {
    get(key) {
      try {
        return unsaved.get(key) ?? localStorage.getItem(key);
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        localStorage.setItem(key, value);
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

pca.element = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

pca.save = (href, download) => pca.element("a", { href, download }).click();
