// Turns the candidate axis of the Step by step tab to an angle in degrees, as its slider is dragged.
pca.turnAxis = (angle) => {
  const radians = (angle * Math.PI) / 180;
  const dx = Math.cos(radians);
  const dy = Math.sin(radians);
  for (const chart of pca.charts()) {
    const { turning, reach, points, texts } = chart.layout.meta;
    if (turning === "axis") {
      // Trace 1 is the axis and trace 2 has the points' feet on it. These are their places along the axis.
      const along = [[-reach, reach], points.map(([x, y]) => x * dx + y * dy)];
      const times = (factor) => along.map((lengths) => lengths.map((length) => length * factor));
      Plotly.restyle(chart, { x: times(dx), y: times(dy) }, [1, 2]);
    } else if (turning === "variance") {
      // Trace 0 is the variance at each angle, and trace 1 is the dot on that curve.
      Plotly.restyle(chart, { x: [[angle]], y: [[chart.data[0].y[angle]]], text: [[texts[angle]]] }, [1]);
    }
  }
};
