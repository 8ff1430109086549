// Choosing the variables that take part. Nothing is refitted until the choice is applied.
{
  const MOST_LISTED = 200;
  const dialog = $("#variables-dialog");
  const form = dialog.querySelector("form");
  let all = []; // each with its name, description and tick
  let found = [];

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
    const [ticked, total, matching] = [all.filter((one) => one.ticked), all, found].map(({ length }) => length.toLocaleString("en"));
    const listed = found.length > MOST_LISTED ? ` The first ${MOST_LISTED} of ${matching} are listed; the buttons apply to all of them.` : "";
    form.count.value = `${ticked} of ${total} are ticked.${found.length ? listed : " No name matches."}`;
    form.apply.disabled = ticked === "0";
  }

  function list() {
    const terms = form.search.value.toLowerCase().split(/[,;、]/).map((term) => term.trim()).filter(Boolean);
    found = terms.length ? all.filter(({ text }) => terms.some((term) => text.includes(term))) : all;
    $("#variable-list").replaceChildren(...found.slice(0, MOST_LISTED).map(line));
    [form.all.textContent, form.none.textContent] = ["Tick", "Untick"].map((verb) => `${verb} ${terms.length ? "these" : "all"}`);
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
    all = reply.variables.map((name, index) => {
      const description = descriptions.get(name) ?? "";
      return { name, description, text: `${name}\n${description}`.toLowerCase(), ticked: !reply.left_out[index] };
    });
    form.search.value = "";
    list();
    dialog.showModal();
  };

  form.search.oninput = list;
  form.search.onkeydown = ({ key }) => key !== "Enter"; // it would apply a choice that is not yet made
  form.all.onclick = () => tick(found, true);
  form.none.onclick = () => tick(found, false);
  form.only.onclick = () => {
    tick(all, false);
    tick(found, true);
  };
  form.onsubmit = () => {
    setProps("chosen-variables", { data: { ticks: all.map(({ ticked }) => +ticked).join(""), at: Date.now() } });
  };
}
