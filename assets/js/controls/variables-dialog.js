// The dialog for choosing the variables that take part. Nothing is refitted until the choice is applied.
{
  const MOST_LISTED = 200; // of the numbers, and of the groups
  const dialog = $("#variables-dialog");
  const form = dialog.querySelector("form");

  // The numbers, then the groups. Each has its `name`, its `description`, the `text` that is searched,
  // and whether it is `ticked` and `isGroup`.
  let all = [];
  let found = []; // the variables that match the search

  const numbersIn = (variables) => variables.filter((variable) => !variable.isGroup);
  const groupsIn = (variables) => variables.filter((variable) => variable.isGroup);
  const written = (number) => number.toLocaleString("en");

  // Return the variables that the Tick and Untick buttons act on. Groups change the method, so beside
  // numbers they are included only when a search has found them.
  function inBulk() {
    const isSearching = !!form.search.value.trim();
    return isSearching || !numbersIn(all).length ? found : numbersIn(all);
  }

  // Return a variable's line in the list, with its checkbox.
  function lineOf(variable) {
    const box = pca.element("input", { type: "checkbox", checked: variable.ticked });
    box.onchange = () => {
      variable.ticked = box.checked;
      showCount();
    };
    const about = pca.element("span", { className: "hint" }, variable.description);
    return pca.element("label", {}, box, variable.name, about);
  }

  // Say how many variables are ticked, which method that leads to, and whether the list is complete.
  function showCount() {
    const ticked = all.filter((variable) => variable.ticked);
    const foundGroups = groupsIn(found);
    const sentences = [`${written(ticked.length)} of ${written(all.length)} are ticked.`];
    if (groupsIn(ticked).length) {
      if (numbersIn(ticked).length) sentences.push("Numbers with categories make it FAMD.");
      else sentences.push("Categories alone make it MCA.");
    }
    if (!found.length) {
      sentences.push("No name matches.");
    } else if (numbersIn(found).length > MOST_LISTED || foundGroups.length > MOST_LISTED) {
      const matching = written(found.length);
      sentences.push(`The first ${MOST_LISTED} of ${matching} are listed; the buttons apply to all of them.`);
    }
    form.count.value = sentences.join(" ");
    form.groups.checked = foundGroups.length > 0 && foundGroups.every((group) => group.ticked);
    form.apply.disabled = !ticked.length;
  }

  // List the variables that match the search, and name the buttons for what they would act on.
  function showList() {
    const terms = form.search.value.toLowerCase().split(/[,;、]/).map((term) => term.trim()).filter(Boolean);
    found = terms.length ? all.filter(({ text }) => terms.some((term) => text.includes(term))) : all;
    for (const [list, ofKind] of [[$("#variable-list"), numbersIn], [$("#group-list"), groupsIn]]) {
      list.replaceChildren(...ofKind(found).slice(0, MOST_LISTED).map(lineOf));
      list.hidden = !ofKind(all).length;
    }
    const hasBothKinds = !$("#group-list").hidden && !$("#variable-list").hidden;
    $("#all-groups").hidden = !hasBothKinds;
    if (terms.length) nameButtons("Tick these", "Untick these");
    else if (hasBothKinds) nameButtons("Tick all numbers", "Untick all numbers");
    else nameButtons("Tick all", "Untick all");
    form.only.disabled = !terms.length || !found.length;
    showCount();
  }

  function nameButtons(tick, untick) {
    form.all.textContent = tick;
    form.none.textContent = untick;
  }

  function setTicks(variables, ticked) {
    for (const variable of variables) variable.ticked = ticked;
    showList();
  }

  // Return the dialog's variables, from the API's list of them.
  function variablesOf(reply) {
    const descriptions = new Map(Object.entries(reply.descriptions));
    const numbers = reply.variables.map((name, index) => {
      const description = descriptions.get(name) ?? "";
      const text = `${name}\n${description}`.toLowerCase();
      return { name, description, text, ticked: !reply.left_out[index], isGroup: false };
    });
    const groups = reply.groups.map((name, index) => {
      const levels = reply.levels[index];
      const description = levels === 1 ? "1 level" : `${written(levels)} levels`;
      const ticked = reply.categories.includes(name);
      return { name, description, text: name.toLowerCase(), ticked, isGroup: true };
    });
    return [...numbers, ...groups];
  }

  // Fetch the dataset's variables, and open the dialog.
  pca.chooseVariables = async () => {
    const dataset = pca.datasetId();
    pca.busy("variables", true);
    const reply = await pca.api("GET", `/datasets/${dataset}/variables?${pca.query()}`);
    pca.busy("variables", false);
    if (dataset !== pca.datasetId()) return; // The user has gone to another dataset meanwhile.
    if (reply.error) {
      pca.alert(reply.error);
      return;
    }
    all = variablesOf(reply);
    form.search.value = "";
    showList();
    dialog.showModal();
  };

  form.search.oninput = showList;
  form.search.onkeydown = (event) => {
    // Enter would submit the form, and so apply a choice that is not yet made.
    if (event.key === "Enter") event.preventDefault();
  };
  form.all.onclick = () => setTicks(inBulk(), true);
  form.none.onclick = () => setTicks(inBulk(), false);
  form.groups.onchange = () => setTicks(groupsIn(found), form.groups.checked);
  form.only.onclick = () => {
    setTicks(all, false);
    setTicks(found, true);
  };
  form.onsubmit = () => {
    const ticks = all.map(({ ticked }) => (ticked ? "1" : "0")).join("");
    // The time makes the data new to Dash even if the same choice was applied before.
    setProps("chosen-variables", { data: { ticks, at: Date.now() } });
  };
}
