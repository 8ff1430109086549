// Findings: writing one, its short link, and the mark on its text once the view has changed.
{
  const dialog = $("#finding-dialog");
  const form = dialog.querySelector("form");
  // The words in the dialog are kept until they are saved. This says where they belong: the `dataset`, the
  // finding's `id` (null for a new one), the finding that is their `base`, and any `newer` version of it.
  let draft = null;

  function sortedQuery(settings) {
    const view = new URLSearchParams(settings);
    view.sort();
    return view.toString();
  }

  // Return true if a finding is open, and the view is still the one that was saved with it.
  function isAsSaved() {
    const finding = $("#finding");
    return !!finding && sortedQuery(finding.dataset.query) === sortedQuery(pca.view());
  }

  const routeOf = (dataset, id) => `/datasets/${dataset}/findings${id ? `/${id}` : ""}`;
  const shortLink = () => `${pca.site()}/f/${pca.view().get("finding")}`;

  pca.markFinding = () => $("#finding")?.classList.toggle("changed", !isAsSaved());
  pca.linkToShare = () => (isAsSaved() ? shortLink() : pca.link());
  pca.copyFinding = () => pca.copy(shortLink(), "finding");

  const takesThisView = () => !draft.id || form.replace.checked;
  // A chart can be chosen only while the finding's view is the one on the screen.
  const choosesChart = () => takesThisView() || isAsSaved();

  function offerCharts() {
    form.chart.closest("label").hidden = !choosesChart() || !form.chart.length;
  }
  form.replace.onchange = offerCharts;

  const wordsOf = (finding) => [finding?.title ?? "", finding?.text ?? ""];

  function fillIn(finding) {
    [form.heading.value, form.words.value] = wordsOf(finding);
  }

  // Return true if the dialog holds words for this finding that were typed and not yet saved.
  function hasUnsavedWords(dataset, id) {
    if (draft?.dataset !== dataset || draft.id !== id) return false;
    const [title, text] = wordsOf(draft.base);
    return form.heading.value !== title || form.words.value !== text;
  }

  // Show the version that was saved elsewhere meanwhile, or hide that part of the dialog if it is null.
  function showNewer(finding) {
    $("#finding-newer").hidden = !finding;
    $("#finding-newer").textContent = ["It now reads:", ...wordsOf(finding)].join("\n");
    form.save.textContent = finding ? "Replace it with mine" : "Save finding";
  }

  // Open the dialog. `sent` is the JSON of the finding to edit, or of null for a new one.
  pca.writeFinding = async (_clicks, sent) => {
    if (!(await pca.pageInForce())) return;
    const saved = JSON.parse(sent);
    const dataset = pca.datasetId();
    const id = saved ? pca.view().get("finding") : null;
    if (!hasUnsavedWords(dataset, id)) {
      fillIn(saved);
      draft = { dataset, id, base: saved };
    }
    showNewer(null);
    const optionFor = (plot) => new Option(plot.ariaLabel, plot.id, false, plot.id === saved?.chart);
    form.chart.replaceChildren(...[...document.querySelectorAll(".plot")].map(optionFor));
    form.replace.checked = false;
    form.replace.closest("label").hidden = !saved || isAsSaved();
    form.problem.value = "";
    $("#finding-title").textContent = saved ? "Edit the finding" : "Save this view as a finding";
    $("#finding-rows").hidden = !pca.view().has("rows");
    pca.closePopover();
    offerCharts();
    dialog.showModal();
  };

  // Send the dialog's words to the server, and resolve to its reply.
  function sendDraft() {
    const { dataset, id, base, newer } = draft;
    const body = { title: form.heading.value, text: form.words.value };
    if (choosesChart()) body.chart = form.chart.value;
    // The server refuses to replace any version but the one that the user has seen.
    if (id) body.version = $("#finding-newer").hidden ? base.version : newer.version;
    let route = routeOf(dataset, id);
    if (takesThisView()) route += `?${pca.query()}`;
    return pca.api(id ? "PATCH" : "POST", route, pca.tokenOf(dataset), body, { isReading: false });
  }

  form.onsubmit = async (event) => {
    // The dialog stays open, with its words, until they are stored.
    event.preventDefault();
    const isNew = !draft.id;
    pca.busy("finding", true);
    form.save.disabled = true;
    const reply = await sendDraft();
    form.save.disabled = false;
    form.problem.value = reply.error ?? "";
    if (reply.status === 409) {
      draft.newer = reply.finding;
      showNewer(reply.finding);
      // The page needs the newer text too, in case the user gives these words up.
      pca.redraw();
    }
    if (!reply.error) {
      draft = null;
      dialog.close();
      if (isNew) await pca.go(`/f/${reply.id}`);
      else pca.redraw();
    }
    pca.busy("finding", false);
  };

  // Cancel gives the words up. Escape keeps them, since it is easily pressed by mistake.
  form.querySelector(".close").onclick = () => {
    draft = null;
  };

  // Offer the open finding's words, or those of a draft, for a finding on a new reading of the file.
  // The finding itself stays with the reading that it was saved on.
  pca.draftFindingFor = (dataset) => {
    const saved = JSON.parse($("#finding button[id*=finding-edit]")?.value ?? null);
    if (!saved && draft?.dataset !== pca.datasetId()) return;
    if (saved) fillIn(saved);
    draft = { dataset, id: null, base: null };
  };

  pca.deleteFinding = async () => {
    if (!confirm("Delete this finding? Its short link will stop working.")) return;
    const dataset = pca.datasetId();
    pca.busy("finding", true);
    const route = routeOf(dataset, pca.view().get("finding"));
    const { error } = await pca.api("DELETE", route, pca.tokenOf(dataset));
    if (error) pca.alert(error);
    else pca.change({ finding: null });
    pca.busy("finding", false);
  };
}
