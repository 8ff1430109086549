// Loads first. The other scripts share this object, and Dash finds its clientside callbacks on it.
window.dash_clientside ??= {};
const pca = { prefix: document.body.dataset.prefix };
window.dash_clientside.pca = pca;

window.$ = (selector) => document.querySelector(selector);
window.setProps = (id, props) => window.dash_clientside.set_props(id, props);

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

pca.whenOpened = (id, act) => document.addEventListener("toggle", ({ target }) => target.id === id && target.open && act(), true);
