// Turns the candidate axis of the Step by step tab as its slider is dragged.
pca.turnAxis = (angle) => {
  const [dx, dy] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  for (const chart of pca.charts()) {
    const { turning, reach, points, texts } = chart.layout.meta;
    if (turning === "axis") {
      const along = [[-reach, reach], points.map(([x, y]) => x * dx + y * dy)];
      const times = (factor) => along.map((lengths) => lengths.map((length) => length * factor));
      Plotly.restyle(chart, { x: times(dx), y: times(dy) }, [1, 2]);
    } else if (turning === "variance") {
      Plotly.restyle(chart, { x: [[angle]], y: [[chart.data[0].y[angle]]], text: [[texts[angle]]] }, [1]);
    }
  }
};
