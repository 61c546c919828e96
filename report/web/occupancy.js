// The places' statistics, each with its number of tokens over the whole run, and the tokens that are stuck.

const MOST_PLACES_AT_ONCE = 100;

/** Two cells: the highest mean of any slice, and the chart. */
function sparkline(data, place, playback) {
  const top = Math.max(0, ...place.occupancy), x = linearScale(data.start, data.end, 0, 1000);
  const border = (slice) => clamp(x(data.sliceStart + slice * data.sliceWidth), 0, 1000);
  const heights = place.occupancy.map((mean) => 26 - (24 * mean) / Math.max(top, 1));
  const onclick = (event) => playback.seekTime(x.invert(pointIn(chart, event).x));
  const chart = fill(picture(`Tokens in ${place.id}`), {viewBox: '0 0 1000 26', preserveAspectRatio: 'none', onclick}, [
    svg('path', {d: staircase(range(heights.length + 1).map(border), heights, 26), fill: COLOURS.sky}),
    svg('line', {y2: 26, stroke: INK, 'vector-effect': 'non-scaling-stroke'}),
  ]);
  return [Number(top.toPrecision(3)), chart];
}

/** `playback` and `inspector` are null for a net that is not replayed. */
function placesTable(data, playback, inspector) {
  const overTime = playback && data.end > data.start;
  const headings = ['place', 'entered', 'at the end', 'mean tokens', 'mean stay'];
  const axis = [format(data.start), 'tokens over time', format(data.end)].map((text) => html('span', {}, text));
  if (overTime) headings.push('chart top', html('span', {class: 'ends'}, axis));

  const rowOf = (place, index) => {
    const name = inspector?.placeLink(index) ?? nameOf(place), chart = overTime ? sparkline(data, place, playback) : [];
    return [name, place.entered, place.tokens, place.mean_tokens, place.mean_stay, ...chart];
  };
  const element = html('div');
  const show = (count) => refill(element, [
    scrolling(table(headings, data.places.slice(0, count).map(rowOf), overTime ? 'occupancy' : undefined)),
    count < data.places.length && link(`Show all ${data.places.length} places`, () => show(Infinity)),
  ]);

  const moveCursor = () =>
    element.style.setProperty('--cursor', `${(1000 * (playback.time - data.start)) / (data.end - data.start)}px`);
  if (overTime) {
    playback.listeners.push(moveCursor);
    moveCursor();
  }
  return [html('h3', {}, 'Places'), show(MOST_PLACES_AT_ONCE)];
}

function stuckTable({stuck, stop}) {
  return stuck.length > 0 && [
    html('h3', {}, stop === 'quiescent' ? 'Why tokens are stuck' : 'What tokens were waiting for at the end'),
    scrolling(table(['place', 'tokens', 'such as', 'why'],
                    stuck.map(([id, name, ...rest]) => [nameOf({id, name}), ...rest]), 'stuck')),
  ];
}
