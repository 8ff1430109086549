// The Data tab's card of answer scales. callbacks/data_tab.py calls this function.

// Give some columns of an answer scale a scale of their own. With no scores given, the reader proposes them.
pca.scoreApart = (columns) => {
  if (columns?.length) pca.readAgain("POST", "readings", { scales: [{ columns, scores: {} }] });
};
