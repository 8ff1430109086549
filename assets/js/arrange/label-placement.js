// Where arrows' labels cover least: geometry alone, in pixels. A box has left, right, top and bottom.
// The report holds this folder too, so it uses nothing else of the page's.
{
  const CELL = 2; // of the grid that counts what a box covers
  const GAPS = [3, 8, 14, 21, 29, 38, 50, 64, 80, 100];
  const DIRECTIONS = Array.from({ length: 24 }, (_, step) => [Math.cos((step * Math.PI) / 12), Math.sin((step * Math.PI) / 12)]);
  const SHORTEST_LEADER = 7;
  // In pixels of leader line that it is worth to avoid each.
  const COSTS = { point: 110, shaft: 35, inwards: 5, secondLine: 10, crossing: 90, otherTip: 40, hidden: 1000 };
  const [GOOD_ENOUGH, MOST_REORDERED] = [15, 12]; // the mean cost of a label; labels

  const around = (x, y, across, up = across) => ({ left: x - across, right: x + across, top: y - up, bottom: y + up });
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  const nearest = ([x, y], box) => [clamp(x, box.left, box.right), clamp(y, box.top, box.bottom)];
  const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);

  function along(from, to) {
    const steps = Math.min(Math.ceil(distance(from, to) / 4), 1000);
    return Array.from({ length: steps }, (_, step) => from.map((start, axis) => start + ((to[axis] - start) * step) / steps));
  }

  // A summed-area table: the number of spots within any box, in constant time.
  function counter(spots, width, height) {
    const [columns, rows] = [width, height].map((length) => Math.ceil(length / CELL) + 2);
    const sums = new Int32Array(columns * rows);
    for (const [x, y] of spots) {
      if (x >= 0 && x <= width && y >= 0 && y <= height) sums[(Math.floor(y / CELL) + 1) * columns + Math.floor(x / CELL) + 1] += 1;
    }
    for (let row = 1; row < rows; row++) {
      for (let at = row * columns + 1; at < (row + 1) * columns; at++) sums[at] += sums[at - 1] + sums[at - columns] - sums[at - columns - 1];
    }
    return ({ left, right, top, bottom }, margin = 0) => {
      const [x0, x1] = [left - margin, right + margin].map((x) => clamp(Math.round(x / CELL), 0, columns - 1));
      const [y0, y1] = [top - margin, bottom + margin].map((y) => columns * clamp(Math.round(y / CELL), 0, rows - 1));
      return sums[y1 + x1] - sums[y0 + x1] - sums[y1 + x0] + sums[y0 + x0];
    };
  }

  function bestPlace({ tip, shapes }, taken, { origin, width, height, radius, tips, points, shafts }) {
    const outwards = Math.atan2(tip[1] - origin[1], tip[0] - origin[0]);
    let best = { cost: Infinity };
    for (const gap of GAPS) {
      if (best.cost <= gap) break;
      for (const [shape, half] of shapes.entries()) {
        for (const [dx, dy] of DIRECTIONS) {
          const middle = [dx, dy].map((part, axis) => tip[axis] + part * gap + clamp(2 * part, -1, 1) * half[axis]);
          const [x, y] = [clamp(middle[0], half[0], width - half[0]), clamp(middle[1], half[1], height - half[1])];
          const box = around(x, y, ...half);
          const end = nearest(tip, box);
          const length = distance(tip, end);
          let cost = length + COSTS.secondLine * shape + COSTS.inwards * (1 - Math.cos(Math.atan2(dy, dx) - outwards));
          cost += COSTS.point * Math.sqrt(points(box, radius)) + COSTS.shaft * Math.sqrt(shafts(box));
          if (cost >= best.cost || taken.some((other) => meet(box, other))) continue;
          const leader = length > SHORTEST_LEADER ? along(tip, end).slice(1).map((spot) => around(...spot, 1)) : [];
          cost += COSTS.crossing * leader.some((spot, step) => (step > 2 && shafts(spot, 1)) || taken.some((other) => meet(spot, other)));
          // It would be read as that arrow's label.
          cost += COSTS.otherTip * tips.some((other) => distance(other, nearest(other, box)) < Math.min(length, 12) - 3);
          if (cost < best.cost) best = { cost, x, y, shape, box, end, leader };
        }
      }
    }
    return best.box ? best : null;
  }

  function inTurn(order, fixed, scene) {
    const [taken, places] = [[...fixed], new Map()];
    let cost = 0;
    for (const label of order) {
      const place = bestPlace(label, taken, scene);
      places.set(label, place);
      cost += place?.cost ?? COSTS.hidden;
      if (place) taken.push(around(place.x, place.y, ...label.shapes[place.shape].map((half) => half + (place.shape ? 3 : 1))), ...place.leader);
    }
    return { places, cost };
  }

  // Each of the `labels` has its `tip`, the `reach` of its mark there, whether it `hasShaft`, and its `shapes`:
  // the half width and height on one line, then of any on two.
  // The `scene` has the plot's size, the `origin` of the arrows, the `spots` of the points and their `radius`,
  // and the boxes that are `fixed`. Returns each label's place, or null where it has none.
  pca.placeLabels = (labels, { spots, fixed, ...plot }) => {
    const [tips, { width, height, origin }] = [labels.map(({ tip }) => tip), plot];
    const shafts = counter(labels.flatMap(({ tip, hasShaft }) => (hasShaft ? along(origin, tip) : [])), width, height);
    const scene = { ...plot, tips, shafts, points: counter(spots, width, height) };
    const taken = [...fixed, ...labels.map(({ tip, reach }) => around(...tip, reach))];
    let best = inTurn(labels, taken, scene);
    // An early label may have taken the only good place of a later one.
    const mayImprove = best.cost > GOOD_ENOUGH * labels.length && labels.length <= MOST_REORDERED;
    for (const label of labels) {
      if (!mayImprove || best.places.get(label)?.cost < GOOD_ENOUGH) continue;
      const other = inTurn([label, ...[...best.places.keys()].filter((one) => one !== label)], taken, scene);
      if (other.cost < best.cost) best = other;
    }
    return labels.map((label) => best.places.get(label)).map((place) => place && { ...place, covered: scene.points(place.box) });
  };
}
