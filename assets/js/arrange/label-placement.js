// Finds the places where arrows' labels cover least. This is geometry alone, in pixels.
// A spot is [x, y], and a box has a left, a right, a top and a bottom.
{
  const CELL = 2; // the side of a cell, in the grid that counts what a box covers
  const STEP = 4; // the distance between the spots that stand for a line
  const MOST_STEPS = 1000;
  // A label is tried at each of these distances from its tip, in each of 24 directions.
  const GAPS = [3, 8, 14, 21, 29, 38, 50, 64, 80, 100];
  const DIRECTIONS = Array.from({ length: 24 }, (_, step) => {
    const angle = (step * Math.PI) / 12;
    return [Math.cos(angle), Math.sin(angle)];
  });
  const SHORTEST_LEADER = 7; // a label that is nearer to its tip needs no leader line
  // What each fault costs, as the length of leader line that would be worth drawing to avoid it.
  const COSTS = { point: 110, shaft: 35, inwards: 5, secondLine: 10, crossing: 90, otherTip: 40, hidden: 1000 };
  const GOOD_ENOUGH = 15; // the mean cost of a label below which no other order is tried
  const MOST_REORDERED = 12; // labels; with more, no other order is tried

  function around(x, y, across, up = across) {
    return { left: x - across, right: x + across, top: y - up, bottom: y + up };
  }
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  const nearestIn = (box, [x, y]) => [clamp(x, box.left, box.right), clamp(y, box.top, box.bottom)];
  const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);

  // Return evenly spaced spots on a line, with its start and without its end.
  function along(from, to) {
    const steps = Math.min(Math.ceil(distance(from, to) / STEP), MOST_STEPS);
    const spotAt = (step) => from.map((start, axis) => start + ((to[axis] - start) * step) / steps);
    return Array.from({ length: steps }, (_, step) => spotAt(step));
  }

  // Return a function that counts the spots within a box and a margin around it. It takes constant time,
  // since it reads a summed-area table.
  function counter(spots, width, height) {
    const columns = Math.ceil(width / CELL) + 2;
    const rows = Math.ceil(height / CELL) + 2;
    const sums = new Int32Array(columns * rows);
    for (const [x, y] of spots) {
      const isInside = x >= 0 && x <= width && y >= 0 && y <= height;
      if (isInside) sums[(Math.floor(y / CELL) + 1) * columns + Math.floor(x / CELL) + 1] += 1;
    }
    for (let row = 1; row < rows; row++) {
      for (let at = row * columns + 1; at < (row + 1) * columns; at++) {
        sums[at] += sums[at - 1] + sums[at - columns] - sums[at - columns - 1];
      }
    }
    const columnAt = (x) => clamp(Math.round(x / CELL), 0, columns - 1);
    const rowStartAt = (y) => columns * clamp(Math.round(y / CELL), 0, rows - 1);
    return ({ left, right, top, bottom }, margin = 0) => {
      const x0 = columnAt(left - margin);
      const x1 = columnAt(right + margin);
      const y0 = rowStartAt(top - margin);
      const y1 = rowStartAt(bottom + margin);
      return sums[y1 + x1] - sums[y0 + x1] - sums[y1 + x0] + sums[y0 + x0];
    };
  }

  // Return the middle of a label that stands `gap` from its tip in a direction, moved inside the plot.
  function middleOf(tip, [halfWidth, halfHeight], gap, [dx, dy], { width, height }) {
    const x = tip[0] + dx * gap + clamp(2 * dx, -1, 1) * halfWidth;
    const y = tip[1] + dy * gap + clamp(2 * dy, -1, 1) * halfHeight;
    return [clamp(x, halfWidth, width - halfWidth), clamp(y, halfHeight, height - halfHeight)];
  }

  // Return the small boxes that a leader line covers, or none if the label is near enough to need no line.
  function leaderOf(tip, end) {
    if (distance(tip, end) <= SHORTEST_LEADER) return [];
    return along(tip, end).slice(1).map(([x, y]) => around(x, y, 1));
  }

  // Return true if a leader line crosses a shaft or a taken box. Its first steps lie at its own arrow's tip,
  // so shafts do not count there.
  function crosses(leader, taken, { countShafts }) {
    return leader.some((box, step) => {
      if (step > 2 && countShafts(box, 1) > 0) return true;
      return taken.some((other) => meet(box, other));
    });
  }

  // Return true if a label that is `length` from its own tip would be read as another arrow's.
  function isAtOtherTip(box, length, { tips }) {
    return tips.some((other) => distance(other, nearestIn(box, other)) < Math.min(length, 12) - 3);
  }

  // Return the cheapest place for a label that meets no taken box, or null if there is none. A place has
  // its `cost`, its middle `x` and `y`, the index of its `shape`, its `box`, and its `leader` with its `end`.
  function bestPlace({ tip, shapes }, taken, scene) {
    const { origin, radius, countPoints, countShafts } = scene;
    const outwards = Math.atan2(tip[1] - origin[1], tip[0] - origin[0]);
    let best = { cost: Infinity };
    for (const gap of GAPS) {
      if (best.cost <= gap) break; // The distance alone would cost more from here on.
      for (const [shape, halves] of shapes.entries()) {
        for (const direction of DIRECTIONS) {
          const [x, y] = middleOf(tip, halves, gap, direction, scene);
          const box = around(x, y, ...halves);
          const end = nearestIn(box, tip);
          const length = distance(tip, end);
          const turn = Math.atan2(direction[1], direction[0]) - outwards;
          let cost = length + COSTS.secondLine * shape + COSTS.inwards * (1 - Math.cos(turn));
          cost += COSTS.point * Math.sqrt(countPoints(box, radius)) + COSTS.shaft * Math.sqrt(countShafts(box));
          if (cost >= best.cost || taken.some((other) => meet(box, other))) continue;
          const leader = leaderOf(tip, end);
          if (crosses(leader, taken, scene)) cost += COSTS.crossing;
          if (isAtOtherTip(box, length, scene)) cost += COSTS.otherTip;
          if (cost < best.cost) best = { cost, x, y, shape, box, end, leader };
        }
      }
    }
    return best.box ? best : null;
  }

  // Place labels one after another. Returns the `places`, as a map by label in that order, and their `cost`.
  function placeInTurn(labels, fixed, scene) {
    const taken = [...fixed];
    const places = new Map();
    let cost = 0;
    for (const label of labels) {
      const place = bestPlace(label, taken, scene);
      places.set(label, place);
      cost += place?.cost ?? COSTS.hidden;
      if (!place) continue;
      const [halfWidth, halfHeight] = label.shapes[place.shape];
      const margin = place.shape > 0 ? 3 : 1;
      taken.push(around(place.x, place.y, halfWidth + margin, halfHeight + margin), ...place.leader);
    }
    return { places, cost };
  }

  // Return each label's place, with the number of points that it has `covered`, or null where it has none.
  // A label has its `tip`, the `reach` of its marker there, whether it `hasShaft`, and its `shapes`: its half
  // width and half height on one line, and then for each way of breaking it into two.
  // The plot has its size, the `origin` of the arrows, the `spots` of the points with their `radius`, and
  // the boxes that are `fixed`.
  pca.placeLabels = (labels, { width, height, origin, spots, radius, fixed }) => {
    const shaftSpots = labels.filter(({ hasShaft }) => hasShaft).flatMap(({ tip }) => along(origin, tip));
    const scene = {
      width,
      height,
      origin,
      radius,
      tips: labels.map(({ tip }) => tip),
      countShafts: counter(shaftSpots, width, height),
      countPoints: counter(spots, width, height),
    };
    const taken = [...fixed, ...labels.map(({ tip, reach }) => around(...tip, reach))];
    let best = placeInTurn(labels, taken, scene);

    // An early label may have taken the only good place of a later one, so each costly label gets to go first.
    if (best.cost > GOOD_ENOUGH * labels.length && labels.length <= MOST_REORDERED) {
      for (const label of labels) {
        if (best.places.get(label)?.cost < GOOD_ENOUGH) continue;
        const others = [...best.places.keys()].filter((other) => other !== label);
        const tried = placeInTurn([label, ...others], taken, scene);
        if (tried.cost < best.cost) best = tried;
      }
    }
    return labels.map((label) => {
      const place = best.places.get(label);
      return place ? { ...place, covered: scene.countPoints(place.box) } : null;
    });
  };
}
