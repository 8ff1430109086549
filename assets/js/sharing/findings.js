// Findings: writing one, its short link, and the mark on its text once the view has changed.
{
  const dialog = $("#finding-dialog");
  const form = dialog.querySelector("form");
  // Where the words in the dialog belong, and the `base` that they were begun from. They are kept until they are saved.
  let draft = null;

  const settingsOf = (settings) => {
    const view = new URLSearchParams(settings);
    view.sort();
    return view.toString();
  };
  const isAsSaved = () => !!$("#finding") && settingsOf($("#finding").dataset.query) === settingsOf(pca.view());
  const routeOf = (dataset, id) => `/datasets/${dataset}/findings${id ? `/${id}` : ""}`;
  const shortLink = () => `${pca.site()}/f/${pca.view().get("finding")}`;

  pca.markFinding = () => $("#finding")?.classList.toggle("changed", !isAsSaved());
  pca.linkToShare = () => (isAsSaved() ? shortLink() : pca.link());
  pca.copyFinding = () => pca.copy(shortLink(), "finding");

  const takesThisView = () => !draft.id || form.replace.checked;
  const choosesChart = () => takesThisView() || isAsSaved();
  const offerCharts = () => {
    form.chart.closest("label").hidden = !choosesChart() || !form.chart.length;
  };
  form.replace.onchange = offerCharts;

  const wordsOf = (finding) => [finding?.title ?? "", finding?.text ?? ""];
  const hasTyped = () => JSON.stringify([form.heading.value, form.words.value]) !== JSON.stringify(wordsOf(draft.base));

  function showNewer(finding) {
    $("#finding-newer").hidden = !finding;
    $("#finding-newer").textContent = ["It now reads:", ...wordsOf(finding)].join("\n");
    form.save.textContent = finding ? "Replace it with mine" : "Save finding";
  }

  pca.writeFinding = async (_clicks, sent) => {
    if (!(await pca.pageInForce())) return;
    const saved = JSON.parse(sent);
    const [dataset, id] = [pca.datasetId(), saved && pca.view().get("finding")];
    if (!(draft?.dataset === dataset && draft.id === id && hasTyped())) {
      [form.heading.value, form.words.value] = wordsOf(saved);
      draft = { dataset, id, base: saved };
    }
    showNewer(null);
    form.chart.replaceChildren(...[...document.querySelectorAll(".plot")].map(({ id, ariaLabel }) => new Option(ariaLabel, id, false, id === saved?.chart)));
    form.replace.checked = false;
    form.replace.closest("label").hidden = !saved || isAsSaved();
    form.problem.value = "";
    $("#finding-title").textContent = saved ? "Edit the finding" : "Save this view as a finding";
    $("#finding-rows").hidden = !pca.view().has("rows");
    $("#findings").open = false;
    offerCharts();
    dialog.showModal();
  };

  form.onsubmit = async (event) => {
    event.preventDefault(); // the dialog stays, with its words, unless they are stored
    const { dataset, id, base, newer } = draft;
    const words = { title: form.heading.value, text: form.words.value, ...(choosesChart() && { chart: form.chart.value }) };
    if (id) words.version = ($("#finding-newer").hidden ? base : newer).version;
    const route = routeOf(dataset, id) + (takesThisView() ? `?${pca.query()}` : "");
    pca.busy("finding", true);
    form.save.disabled = true;
    const reply = await pca.api(id ? "PATCH" : "POST", route, pca.tokenOf(dataset), words, { isReading: false });
    form.save.disabled = false;
    form.problem.value = reply.error ?? "";
    if (reply.status === 409) {
      draft.newer = reply.finding;
      showNewer(reply.finding);
      pca.redraw(); // so that the page has the newer text too, should these words be given up
    }
    if (!reply.error) {
      draft = null;
      dialog.close();
      await (id ? pca.redraw() : pca.go(`/f/${reply.id}`));
    }
    pca.busy("finding", false);
  };
  form.querySelector(".close").onclick = () => {
    draft = null; // unlike Escape, which is easily pressed by mistake
  };

  // A finding stays with its reading, but its words are offered for the next.
  pca.draftFindingFor = (dataset) => {
    const saved = JSON.parse($("#finding button[id*=finding-edit]")?.value ?? null);
    if (!saved && draft?.dataset !== pca.datasetId()) return;
    if (saved) [form.heading.value, form.words.value] = [saved.title, saved.text];
    draft = { dataset, id: null, base: null };
  };

  pca.deleteFinding = async () => {
    if (!confirm("Delete this finding? Its short link will stop working.")) return;
    pca.busy("finding", true);
    const { error } = await pca.api("DELETE", routeOf(pca.datasetId(), pca.view().get("finding")), pca.tokenOf(pca.datasetId()));
    error ? pca.alert(error) : pca.change({ finding: null });
    pca.busy("finding", false);
  };
}
