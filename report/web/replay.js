// The net with its tokens, and the controls that move through the run.

const DOT_OFFSETS = [[], [[0, 0]], [[-4.6, 0], [4.6, 0]], [[0, -4.8], [-4.6, 3.2], [4.6, 3.2]]];
const SPEEDS = [1, 2, 5, 20, 100, 1000];  // Steps a second.
const MOST_FLYING = 60;
const REPLAY_HINT = 'Keys: Space plays. Left and Right step; with Shift, one event at a time. Home and End. ' +
  'Tab and Enter choose a part of the net.';

class Stage {
  constructor(source, playback, inspector) {
    Object.assign(this, {playback, inspector});
    this.image = document.adoptNode(new DOMParser().parseFromString(source, 'text/html').querySelector('svg'));
    this.parts = {place: this.find('place'), transition: this.find('transition')};
    this.arcsInto = this.find('into');
    this.arcsFrom = this.find('from');
    this.centres = this.parts.place.map(
      (place) => ['cx', 'cy'].map((name) => Number(place.querySelector('circle').getAttribute(name))));
    for (const [kind, parts] of Object.entries(this.parts))
      parts.forEach((part, index) => this.makeSelectable(part, kind, index));
    this.tokens = this.image.appendChild(svg('g'));
    this.flying = this.image.appendChild(svg('g', {'pointer-events': 'none'}));

    this.frame = scrolling(this.image);
    this.zoom = null;
    new ResizeObserver(() => requestAnimationFrame(() => this.resize())).observe(this.frame);
    this.element = html(
      'figure', {class: 'stage'}, this.frame,
      html('figcaption', {},
           html('span', {}, link('Larger', () => this.zoomBy(1.3)), ' · ', link('Smaller', () => this.zoomBy(1 / 1.3))),
           saveLink('net', () => source)));
  }

  find(attribute) {
    const found = [];
    for (const element of this.image.querySelectorAll(`[data-${attribute}]`))
      found[element.dataset[attribute]] = element;
    return found;
  }

  makeSelectable(part, kind, index) {
    const select = () => this.inspector.select(kind, index);
    fill(part, {tabindex: 0, role: 'button', onclick: select, onkeydown: handleKeys({Enter: select})}, []);
    // A bar is too thin to hit.
    if (kind === 'transition')
      part.append(fill(part.querySelector('path').cloneNode(), {stroke: 'transparent', 'stroke-width': 16}, []));
  }

  /** As large as fits, but never too small to read. */
  get scale() {
    const {width, height} = this.image.viewBox.baseVal;
    return this.zoom ?? clamp(Math.min((this.frame.offsetWidth - 20) / width, (0.7 * innerHeight) / height), 0.7, 1.5);
  }

  resize() {
    const {width, height} = this.image.viewBox.baseVal, {scale} = this;
    fill(this.image, {width: width * scale, height: height * scale}, []);
  }

  zoomBy(factor) {
    this.zoom = clamp(this.scale * factor, 0.05, 5);
    this.resize();
  }

  /** GN IDE's models colour a token by its characteristic `Color`. */
  colourOf(token) {
    const wish = this.playback.charsOf(token).find(([name]) => name === 'Color')?.[1] ?? '';
    if (/^[0-9a-f]{6}$/i.test(wish)) return `#${wish}`;
    return /^[a-z]+$/i.test(wish) && CSS.supports('color', wish) ? wish : COLOURS.blue;
  }

  drawTokens(place) {
    const [x, y] = this.centres[place], count = this.playback.countIn(place), contents = this.playback.contents[place];
    if (count >= DOT_OFFSETS.length || count !== contents.size) {
      const text = count < 1e4 ? String(count)
        : count < 1e6          ? `${Math.round(count / 1e3)}k`
                               : `${Math.round(count / 1e6)}M`;
      return label(x, y + 4, text, {
        class: 'count',
        'data-in': place,
        textLength: text.length > 2 ? 18 : undefined,
        lengthAdjust: 'spacingAndGlyphs'
      });
    }
    return [...contents].map((token, i) => svg('circle', {
                               class: this.inspector.isSelected('token', token) ? 'token selected' : 'token',
                               'data-in': place,
                               cx: x + DOT_OFFSETS[count][i][0],
                               cy: y + DOT_OFFSETS[count][i][1],
                               r: count === 1 ? 6 : 4,
                               fill: this.colourOf(token),
                               onclick: () => this.inspector.select('token', token),
                             },
                                               svg('title', {}, this.playback.idOf(token))));
  }

  update() {
    const {playback, inspector} = this;
    refill(this.tokens, this.centres.map((_, place) => this.drawTokens(place)));
    refill(this.flying);
    for (const marked of this.image.querySelectorAll('.used, .stuck, .place.selected, .transition.selected'))
      marked.classList.remove('used', 'stuck', 'selected');
    for (const {from, place} of playback.recentEvents)
      if (from >= 0)
        for (const arc of [this.arcsFrom[from], this.arcsInto[place]]) arc?.classList.add('used');
    if (playback.data.stop === 'quiescent')
      for (const {number, place} of playback.finalTokens)
        if (playback.reasonOf(number)) this.parts.place[place].classList.add('stuck');
    this.parts[inspector.selection?.kind]?.[inspector.selection.index].classList.add('selected');
  }

  /** Sends a dot along the arcs of each move. */
  animate(events, duration) {
    if (matchMedia('(prefers-reduced-motion: reduce)').matches) return;
    for (const {token, from, place} of events.slice(0, MOST_FLYING)) {
      const ways = [this.arcsFrom[from], this.arcsInto[place]].map((arc) => arc?.firstChild.getAttribute('d'));
      if (ways.includes(undefined)) continue;
      const dot = this.flying.appendChild(svg('circle', {r: 5, fill: this.colourOf(token)}));
      dot.style.offsetPath = `path('${ways[0]}L${ways[1].slice(1)}')`;
      dot.animate({offsetDistance: ['0%', '100%']}, duration).onfinish = () => dot.remove();
      for (const landed of this.tokens.querySelectorAll(`.token[data-in="${place}"]`))
        if (landed.textContent === this.playback.idOf(token)) landed.animate({opacity: [0, 0]}, duration);
    }
  }
}

class Transport {
  constructor(playback) {
    this.playback = playback;
    this.speed = SPEEDS[1];
    this.timer = null;
    const paused = (action) => () => {
      this.pause();
      action();
    };
    this.keys = {
      ' ': () => this.toggle(),
      Home: paused(() => playback.seek(0)),
      End: paused(() => playback.seek(playback.last)),
      ArrowLeft: paused(() => playback.stepBack()),
      ArrowRight: paused(() => playback.stepForward()),
      'Shift+ArrowLeft': paused(() => playback.seek(playback.position - 1)),
      'Shift+ArrowRight': paused(() => playback.seek(playback.position + 1)),
    };
    this.playButton = button('Play', 'Play or pause (Space)', this.keys[' '], 'play');
    this.slider = html('input', {
      type: 'range',
      max: playback.steps.length - 1,
      'aria-label': 'Time',
      oninput: paused(() => playback.seekStep(this.slider.valueAsNumber))
    });
    this.clock = html('output', {class: 'clock', 'aria-live': 'off'});
    this.element = html('div', {class: 'controls'}, button('Start', 'To the start (Home)', this.keys.Home),
                        button('Back', 'One step back (Left arrow)', this.keys.ArrowLeft), this.playButton,
                        button('Step', 'One step forward (Right arrow)', this.keys.ArrowRight),
                        button('End', 'To the end (End)', this.keys.End),
                        choice('Speed', SPEEDS.map((speed) => `${plural(speed, 'step')} a second`), 1, (index) => {
                          this.speed = SPEEDS[index];
                        }), this.slider, this.clock);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.playButton.textContent = 'Play';
  }

  toggle() {
    if (this.timer !== null) return this.pause();
    if (this.playback.atEnd) this.playback.seek(0);
    this.playButton.textContent = 'Pause';
    return this.tick();
  }

  tick() {
    const steps = Math.ceil(this.speed / 25);
    this.timer = setTimeout(() => this.tick(), (1000 * steps) / this.speed);
    this.playback.seekStep(this.playback.step + steps);
    if (this.playback.atEnd) this.pause();
  }

  update() {
    const {time, position, step, events, pastRecord} = this.playback;
    this.slider.value = step;
    this.slider.setAttribute('aria-valuetext', `time ${time}`);
    this.clock.textContent = `time ${format(time, 9)} · ${
      pastRecord ? 'final state' : `event ${format(position)} of ${format(events.length)}`}`;
  }
}

function buildPlayer(data) {
  const playback = new Playback(data), transport = new Transport(playback);
  const inspector = new Inspector(playback, () => update());
  const stage = data.svg && new Stage(data.svg, playback, inspector);
  const update = () => [transport, inspector, stage].forEach((view) => view?.update());
  playback.listeners.push(update, (previous) => {
    const moved = playback.position > previous && previous >= playback.steps[playback.step - 1];
    if (moved && transport.speed <= 5)
      stage?.animate(playback.events.slice(previous, playback.position), 700 / Math.max(transport.speed, 2));
  });
  update();

  const onkeydown = handleKeys({...transport.keys, Escape: () => inspector.select()});
  return html(
    'div', {onkeydown},
    html('div', {class: 'player', tabindex: 0, role: 'group', 'aria-label': 'Replay of the run'}, transport.element,
         html('div', {class: 'row'}, stage?.element, inspector.element), html('p', {class: 'hint'}, REPLAY_HINT)),
    !data.machinery && stuckTable(data), placesTable(data, playback, inspector));
}

FACTS.replay = (data) => (data.machinery ? [] : [
  ['stop', data.stop],
  ['time', data.end],
  ['moves', data.moves],
  ['tokens entered', data.tokens_entered],
  ['tokens left', data.tokens_left],
  data.mean_time_in_net !== null && ['mean time in the net', data.mean_time_in_net],
]);

SECTIONS.replay = (data) => (data.events ? buildPlayer(data) : [stuckTable(data), placesTable(data, null, null)]);
