// Turns a control's value into a change of the address. callbacks/settings.py calls these functions.
{
  const MOST_COLOURS = 48; // that the address keeps; the oldest choices go first

  // Return a control's value as a setting, where null is the default.
  pca.controlValue = (value, id) => {
    // A toggle's value is the list of its ticked boxes.
    if (Array.isArray(value)) return value.length > 0;
    // In a menu, "*" stands for the default, and "" is a value like any other.
    if (pca.dash.componentOf(id)?.type === "Dropdown") return value === "*" ? null : value;
    return value?.trim() || null;
  };

  pca.setSetting = (sent, id) => {
    let value = pca.controlValue(sent, id);
    // A span may be typed as "3–9", "3:9" or "3..9", and the address has "3-9".
    if (id.name === "span" && value) value = value.replace(/\s/g, "").replace(/[–:]|\.\./, "-");
    pca.change({ [id.name]: value });
  };

  pca.setSeveral = (chosen, { name }) => pca.change({ [name]: chosen });

  pca.setFlips = (flipped, { name }) => pca.change({ [name]: flipped.toSorted((a, b) => a - b).join(",") });

  // Apply the changes, in JSON, that were chosen from an action menu.
  pca.setChanges = (changes) => {
    if (changes) pca.change(JSON.parse(changes));
  };

  // Apply the changes, in JSON, that a button carries.
  pca.setView = (_clicks, changes) => pca.change(JSON.parse(changes));

  // Name a component or a cluster. The address has an entry such as "2:Size" for each name.
  pca.setName = (typed, { type, name: number }) => {
    const setting = type === "cluster-name" ? "cluster_names" : "names";
    const entries = pca.view().getAll(setting).filter((entry) => !entry.startsWith(`${number}:`));
    const name = typed?.trim().replace(/\s+/g, " ");
    if (name) entries.push(`${number}:${name}`);
    pca.change({ [setting]: entries.sort() });
  };

  // Colour a level. The address has an entry such as "e69f00:north" for each choice. The events are kept
  // from dcc.Input, which would report every colour on the way, and fails if asked to wait for the last.
  function onColour(event) {
    const { type, name: level, value } = event.target;
    if (type !== "color") return;
    event.stopPropagation();
    if (event.type !== "change") return;
    const entries = pca.view().getAll("colours").filter((entry) => entry.slice("rrggbb:".length) !== level);
    entries.push(`${value.slice(1)}:${level}`);
    pca.change({ colours: entries.slice(-MOST_COLOURS) });
  }
  for (const type of ["input", "change"]) document.addEventListener(type, onColour, true);
}
