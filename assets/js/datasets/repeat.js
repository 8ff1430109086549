// Repeating a view on a new file. Only this browser knows which file came before, so no link reveals it.
{
  const percent = (share) => (share == null ? "" : `${(100 * share).toFixed(1)}%`);
  const element = (tag, ...children) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };
  const listed = (names) => names.slice(0, 12).join(", ") + (names.length > 12 ? ` and ${names.length - 12} more` : "");

  function show({ components, added, missing, lost }, name, ownsEarlier) {
    const cells = ({ earlier, name, earlier_share, now, share, congruence, alike }) => [
      name ? `${name} (${earlier})` : earlier,
      percent(earlier_share),
      alike ? now : now ? `None; nearest is ${now}` : "None",
      percent(share),
      congruence?.toFixed(2) ?? "",
    ];
    const sentences = [
      missing.length && `Missing or empty in this file: ${listed(missing)}.`,
      added.length && `${ownsEarlier ? "Added" : "Not shown by the earlier link"}, and ignored until they get a role on the Data tab: ${listed(added)}.`,
      !missing.length && !added.length && "The columns are the same.",
      ...lost,
    ];
    $("#repeat-title").textContent = `Compared with ${name}`;
    $("#repeat-table").hidden = !components.length;
    $("#repeat-table tbody").replaceChildren(...components.map((one) => element("tr", ...cells(one).map((cell) => element("td", cell)))));
    $("#repeat-changes").replaceChildren(...sentences.filter(Boolean).map((sentence) => element("li", sentence)));
    $("#repeat-dialog").showModal();
  }

  pca.viewToRepeat = () => ({ id: pca.datasetId(), query: pca.query(), name: $("#header h1").textContent });

  pca.repeat = async (id) => {
    const { id: earlier, query, name } = pca.earlierViewOf(id);
    const body = { earlier, earlier_token: pca.tokenOf(earlier) };
    pca.busy("repeat", true);
    const reply = await pca.api("POST", `/datasets/${id}/repeat?${query}`, pca.tokenOf(id), body, { isReading: false });
    if (reply.error) {
      const link = id !== pca.datasetId() && { address: `/d/${id}`, text: "Open the new file as it is" };
      pca.alert(`The analysis of ${name} was not repeated. ${reply.error}`, link, { "Try again": () => pca.repeat(id) });
    } else {
      await pca.go(pca.pageOf(reply));
      pca.alert(null);
      show(reply, name, !!body.earlier_token);
    }
    pca.busy("repeat", false);
  };

  // For a file that had to be corrected first, or that has got its sample sheet.
  pca.offerRepeat = (id) => {
    const name = pca.earlierViewOf(id)?.name;
    if (name) pca.alert(`This file was opened to repeat the analysis of ${name}.`, null, { "Repeat it as read now": () => pca.repeat(id) });
  };

  pca.whenOpened("open", () => {
    const [id, button] = [pca.datasetId(), $("#repeat-again")];
    const earlier = pca.earlierViewOf(id);
    Object.assign(button, { hidden: !earlier, textContent: `Repeat ${earlier?.name} again, and compare` });
    button.onclick = () => {
      $("#open").open = false;
      pca.repeat(id);
    };
  });
}
