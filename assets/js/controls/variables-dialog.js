// Choosing the variables that take part. Nothing is refitted until the choice is applied.
{
  const MOST_LISTED = 200;
  const dialog = $("#variables-dialog");
  const form = dialog.querySelector("form");
  const METHODS = ["", " Numbers with categories make it FAMD.", " Categories alone make it MCA."];
  let all = []; // the numbers, then the groups: each with its name, description and tick
  let found = [];

  const numbers = (some) => some.filter((one) => !one.isGroup);
  const groups = (some) => some.filter((one) => one.isGroup);
  // Groups change the method, so beside numbers they are ticked only on purpose.
  const inBulk = () => (form.search.value.trim() || !numbers(all).length ? found : numbers(all));

  function line(variable) {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: variable.ticked });
    box.onchange = () => {
      variable.ticked = box.checked;
      count();
    };
    const label = document.createElement("label");
    const about = Object.assign(document.createElement("span"), { className: "hint", textContent: variable.description });
    label.append(box, variable.name, about);
    return label;
  }

  function count() {
    const ticked = all.filter((one) => one.ticked);
    const [some, total, matching] = [ticked, all, found].map(({ length }) => length.toLocaleString("en"));
    const isCut = [numbers, groups].some((kind) => kind(found).length > MOST_LISTED);
    const listed = isCut ? ` The first ${MOST_LISTED} of ${matching} are listed; the buttons apply to all of them.` : "";
    const method = METHODS[groups(ticked).length && (numbers(ticked).length ? 1 : 2)];
    form.count.value = `${some} of ${total} are ticked.${method}${found.length ? listed : " No name matches."}`;
    form.groups.checked = groups(found).length > 0 && groups(found).every((one) => one.ticked);
    form.apply.disabled = !ticked.length;
  }

  function list() {
    const terms = form.search.value.toLowerCase().split(/[,;、]/).map((term) => term.trim()).filter(Boolean);
    found = terms.length ? all.filter(({ text }) => terms.some((term) => text.includes(term))) : all;
    for (const [id, kind] of [["#variable-list", numbers], ["#group-list", groups]]) {
      $(id).replaceChildren(...kind(found).slice(0, MOST_LISTED).map(line));
      $(id).hidden = !kind(all).length;
    }
    $("#all-groups").hidden = $("#group-list").hidden || $("#variable-list").hidden;
    const which = terms.length ? "these" : $("#all-groups").hidden ? "all" : "all numbers";
    [form.all.textContent, form.none.textContent] = ["Tick", "Untick"].map((verb) => `${verb} ${which}`);
    form.only.disabled = !terms.length || !found.length;
    count();
  }

  function tick(variables, ticked) {
    for (const variable of variables) variable.ticked = ticked;
    list();
  }

  pca.chooseVariables = async () => {
    const dataset = pca.datasetId();
    pca.busy("variables", true);
    const reply = await pca.api("GET", `/datasets/${dataset}/variables?${pca.query()}`);
    pca.busy("variables", false);
    if (dataset !== pca.datasetId()) return; // the page has moved on meanwhile
    if (reply.error) return pca.alert(reply.error);
    const descriptions = new Map(Object.entries(reply.descriptions));
    const entry = (name, description, ticked) => ({ name, description, ticked, text: `${name}\n${description}`.toLowerCase() });
    all = [
      ...reply.variables.map((name, index) => entry(name, descriptions.get(name) ?? "", !reply.left_out[index])),
      ...reply.groups.map((name, index) => ({
        ...entry(name, "", reply.categories.includes(name)),
        description: `${reply.levels[index].toLocaleString("en")} level${reply.levels[index] === 1 ? "" : "s"}`,
        isGroup: true,
      })),
    ];
    form.search.value = "";
    list();
    dialog.showModal();
  };

  form.search.oninput = list;
  form.search.onkeydown = ({ key }) => key !== "Enter"; // it would apply a choice that is not yet made
  form.all.onclick = () => tick(inBulk(), true);
  form.none.onclick = () => tick(inBulk(), false);
  form.groups.onchange = () => tick(groups(found), form.groups.checked);
  form.only.onclick = () => {
    tick(all, false);
    tick(found, true);
  };
  form.onsubmit = () => {
    setProps("chosen-variables", { data: { ticks: all.map(({ ticked }) => +ticked).join(""), at: Date.now() } });
  };
}
