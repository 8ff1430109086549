// Measures and wraps the text of a saved figure. Widths and font sizes are in pixels.
{
  const context = document.createElement("canvas").getContext("2d");
  // A line may break after each match: one Japanese or Chinese character with the marks that must follow
  // it, or a word in any other script.
  const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}][ー、。）」]*\s*|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]+\s*/gu;

  pca.FIGURE_FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif"; // what journals ask for

  // Return a text's lines. A word that is wider than the line may break anywhere.
  pca.wrap = (text, width, size, weight = "normal") => {
    context.font = `${weight} ${size}px ${pca.FIGURE_FONT}`;
    const fits = (words) => context.measureText(words.trimEnd()).width <= width;
    const words = text.match(WORD) ?? [];
    const lines = [];
    for (const piece of words.flatMap((word) => (fits(word) ? [word] : [...word]))) {
      if (lines.length && fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
    return lines.map((line) => line.trim());
  };

  // Wrap a text that layouts/figures/style.py has escaped for Plotly, and return it in the same form.
  pca.wrapMarkup = (markup, width, size) => {
    const plain = markup
      .replaceAll("<br>", " ")
      .replaceAll("&lt;", "<")
      .replaceAll("&gt;", ">")
      .replaceAll("&#37;", "%")
      .replaceAll("&amp;", "&");
    const escaped = (line) => line.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("%{", "&#37;{");
    return pca.wrap(plain, width, size).map(escaped).join("<br>");
  };
}
