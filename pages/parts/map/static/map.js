// The map's behaviour in the browser. The server sends a scene (see widget.py); this fetches what
// is in view, and reports clicks and drawn boundaries. Names reach the page only as textContent.
"use strict";

window.SiteCite = (() => {
  const MAX_LABELS = 260;
  const SETBACKS_FROM = 18.5; // zoom
  let map, scene, legend, labels, highlight, tiles, sketch, focused, drawButton, lotButton, setbacks, fetching;
  const drawn = new Map(); // layer name -> its Leaflet layer

  function element(name, text, className) {
    const made = L.DomUtil.create(name, className || "");
    made.textContent = text ?? "";
    return made;
  }

  // Sent at once: streamlit-folium's own report waits 250 ms and drops a repeated click.
  function report(value) {
    window.Streamlit.setComponentValue({ ...value, at: Date.now() });
  }

  function styleOf(layer, properties) {
    const color = properties.color || layer.color;
    // From far away, streets at full width would hide the parcels between them.
    const thin = layer.name === "streets" && map.getZoom() < 13 ? { weight: 0.4, opacity: 0.5 } : {};
    // Close in, a fire or a sector fills the view, and its tint would muddy everything in it.
    const faint = ["fires", "sectors"].includes(layer.name) && map.getZoom() > 12 ? { fillOpacity: 0.03 } : {};
    const fill = properties.fill ? { fillOpacity: properties.fill } : {};
    return { color, fillColor: color, ...layer.style, ...thin, ...faint, ...fill };
  }

  function build(layer, collection) {
    const group = L.geoJSON(collection, {
      interactive: layer.role === "site",
      style: (feature) => styleOf(layer, feature.properties),
      pointToLayer: (_, at) => L.circleMarker(at, { radius: layer.role === "site" ? 7 : 3, interactive: layer.role === "site" }),
    });
    return group.bindTooltip((shape) => element("span", shape.feature.properties.tip), { sticky: true });
  }

  function restack() {
    for (const layer of scene.layers) drawn.get(layer.name)?.bringToFront();
    highlight.bringToFront();
  }

  function replace(name, group) {
    drawn.get(name)?.remove();
    drawn.delete(name);
    if (group) drawn.set(name, group.addTo(map));
  }

  async function refresh() {
    fetching?.abort();
    const { signal } = (fetching = new AbortController());
    const zoom = Math.round(map.getZoom());
    const view = `bbox=${map.getBounds().pad(0.15).toBBoxString()}&zoom=${zoom}&${scene.query}`;
    const wanted = scene.layers.filter((layer) => zoom >= layer.minZoom);
    for (const name of [...drawn.keys()]) {
      if (!wanted.some((layer) => layer.name === name)) replace(name, null);
    }
    const failed = [];
    document.body.dataset.state = "loading";
    await Promise.all(
      wanted.map(async (layer) => {
        try {
          const url = `${scene.source}/${encodeURIComponent(layer.name)}.geojson?${view}`;
          const reply = await fetch(url, { signal });
          if (!reply.ok) throw new Error(reply.statusText);
          replace(layer.name, build(layer, await reply.json()));
          restack();
        } catch {
          failed.push(layer.title);
        }
      }),
    );
    if (signal.aborted) return;
    drawLabels();
    const hidden = scene.layers.find((layer) => layer.role === "site" && zoom < layer.minZoom);
    hint(failed.length ? `Could not draw: ${failed.join(", ")}` : hidden && `Zoom in for the outlines of ${hidden.title.toLowerCase()}`);
    document.body.dataset.state = "drawn";
  }

  function hint(text) {
    if (!sketch) document.querySelector(".hint").textContent = text || "";
  }

  // Where a shape's label goes, or null when it would not fit.
  function labelPlace(shape, text) {
    if (shape.getLatLng) return { at: shape.getLatLng(), lift: 16 };
    const box = shape.getBounds();
    const size = map.project(box.getNorthEast()).subtract(map.project(box.getSouthWest()));
    const [width, height, needed] = [Math.abs(size.x), Math.abs(size.y), text.length * 6.5];
    if (!(shape instanceof L.Polygon)) {
      const angle = height > width ? -90 : 0;
      const straight = Math.min(width, height) < 0.15 * Math.max(width, height);
      return straight && Math.max(width, height) > needed * 0.6 ? { at: shape.getCenter(), angle } : null;
    }
    if (width > needed && height > 12) return { at: box.getCenter() };
    return height > needed && width > 11 ? { at: box.getCenter(), angle: -90 } : null;
  }

  function drawLabels() {
    labels.clearLayers();
    const taken = [];
    for (const layer of [...scene.layers].reverse()) {
      const named = new Set();
      drawn.get(layer.name)?.eachLayer((shape) => {
        const text = shape.feature.properties.label;
        const once = layer.role !== "site";
        if (!text || (once ? named.has(text) : taken.length >= MAX_LABELS)) return;
        const place = (shape.getLatLng || shape.getCenter) && labelPlace(shape, text);
        if (!place || !map.getBounds().contains(place.at)) return;
        const centre = map.project(place.at).subtract([0, place.lift || 0]);
        const half = place.angle ? [6, text.length * 3.7] : [text.length * 3.7, 6];
        const box = L.bounds(centre.subtract(half), centre.add(half));
        if (taken.some((other) => other.intersects(box))) return;
        taken.push(box);
        named.add(text);
        const html = element("span", text, layer.role);
        html.style.transform = `translate(-50%, -50%) rotate(${place.angle || 0}deg)`;
        const icon = L.divIcon({ html, className: "label", iconSize: [0, 0], iconAnchor: [0, place.lift || 0] });
        labels.addLayer(L.marker(place.at, { icon, interactive: false, keyboard: false }));
      });
    }
  }

  function drawLegend() {
    const rows = scene.legend.map((entry) => {
      const swatch = element("i", entry.mark);
      swatch.style.borderColor = entry.color;
      swatch.style.borderStyle = entry.line || "solid";
      swatch.style.background = `color-mix(in srgb, ${entry.color} 45%, transparent)`;
      const row = element("div");
      row.append(swatch, element("span", entry.title));
      return row;
    });
    legend.replaceChildren(element("summary", "Legend"), ...rows);
  }

  function drawHighlight() {
    highlight.clearLayers();
    for (const { geometry, style } of [...(scene.envelope?.shapes ?? []), ...scene.highlights]) {
      const pointToLayer = (_, at) => L.circleMarker(at, { radius: 12, interactive: false });
      highlight.addLayer(L.geoJSON(geometry, { interactive: false, style, pointToLayer }));
    }
    document.body.dataset.selected = scene.selected || "";
  }

  // Each label stands outside its lot line. From further off they would hide the lot.
  function labelSetbacks() {
    setbacks.clearLayers();
    const isNear = map.getZoom() >= SETBACKS_FROM;
    lotButton.hidden = !scene.envelope || isNear;
    for (const { text, at, outward } of (isNear && scene.envelope?.labels) || []) {
      const html = element("span", text, "setback");
      const shift = (way) => (Math.abs(way) < 0.4 ? "-50%" : way > 0 ? "7px" : "calc(-100% - 7px)");
      html.style.transform = `translate(${shift(outward[0])}, ${shift(-outward[1])})`;
      const icon = L.divIcon({ html, className: "label", iconSize: [0, 0] });
      const options = { icon, interactive: false, keyboard: false, zIndexOffset: 1000 };
      setbacks.addLayer(L.marker([...at.coordinates].reverse(), options));
    }
  }

  // From far away the city's parcels are too many to send, so they come as pictures.
  function drawTiles() {
    tiles?.remove();
    const parcels = scene.layers.find((layer) => layer.tiles);
    const url = `${scene.source}/tiles/{z}/{x}/{y}.png?${scene.query}`;
    tiles = parcels && L.tileLayer(url, { maxZoom: parcels.minZoom - 1, zIndex: 5 }).addTo(map);
  }

  function onClick({ latlng }) {
    if (!sketch) return report({ click: latlng.wrap(), zoom: map.getZoom() });
    const [first, , third] = sketch.getLatLngs()[0];
    if (third && map.project(first).distanceTo(map.project(latlng)) < 12) return toggleSketch(true);
    sketch.addLatLng(latlng);
  }

  function toggleSketch(keep) {
    if (!sketch) {
      hint("Click each corner, then the first again. Esc cancels.");
      sketch = L.polygon([], { color: "#f08c00", interactive: false }).addTo(map);
    } else {
      const finished = sketch.remove();
      sketch = null;
      const enough = finished.getLatLngs()[0].length >= 3;
      hint(keep && !enough ? "A boundary needs at least three corners." : "");
      if (keep && enough) report({ boundary: finished.toGeoJSON().geometry });
    }
    drawButton.textContent = sketch ? "Finish" : "Draw a boundary";
    document.body.classList.toggle("sketching", !!sketch);
    map.doubleClickZoom[sketch ? "disable" : "enable"]();
  }

  // The page's own address names its conversation too, which a link must leave out.
  async function copyLink() {
    const { origin, pathname } = window.parent.location;
    const link = `${origin}${pathname}${scene.link && "?"}${scene.link}`;
    try {
      await navigator.clipboard.writeText(link);
      hint("Link copied. It opens the selected site and these layers.");
    } catch {
      window.prompt("Copy this link", link); // Over plain HTTP a page may not use the clipboard.
    }
  }

  function addControl(content, position) {
    L.DomEvent.disableClickPropagation(content).disableScrollPropagation(content);
    Object.assign(L.control({ position }), { onAdd: () => content }).addTo(map);
    return content;
  }

  function addBasemaps() {
    const choices = {};
    for (const { title, url, ...options } of scene.basemaps) {
      choices[title] = url ? L.tileLayer(url, { maxZoom: 20, opacity: 0.75, ...options }) : L.layerGroup();
    }
    choices[scene.basemaps[0].title].addTo(map);
    L.control.layers(choices).addTo(map);
  }

  function start(leafletMap) {
    map = leafletMap;
    // Set as options: setMinZoom would start an animation that overrides the first view.
    Object.assign(map.options, { minZoom: 3, maxZoom: 20 });
    labels = L.layerGroup().addTo(map);
    setbacks = L.layerGroup().addTo(map);
    highlight = L.featureGroup().addTo(map);
    legend = addControl(element("details", "", "panel legend"), "bottomleft");
    legend.open = window.innerWidth > 480;
    document.body.append(element("div", "", "hint"), element("div", "", "banner"));
    L.control.scale({ metric: false, position: "bottomright" }).addTo(map);
    map.attributionControl.setPrefix(false);
    map.getContainer().setAttribute("aria-label", "Map. The search box above it selects a site by keyboard.");
    if (scene.basemaps.length) addBasemaps();
    drawButton = addControl(element("button", "Draw a boundary", "panel"), "topright");
    drawButton.onclick = () => toggleSketch(true);
    // Going to the chat with a shape on the map means "this one".
    window.addEventListener("blur", () => sketch?.getLatLngs()[0].length >= 3 && toggleSketch(true));
    document.addEventListener("keydown", (event) => event.key === "Escape" && sketch && toggleSketch(false));
    if (scene.link !== null) addControl(element("button", "Copy link", "panel"), "topright").onclick = copyLink;
    lotButton = addControl(element("button", "Zoom to the setbacks", "panel"), "topright");
    lotButton.onclick = () => fit({ bounds: scene.envelope.bounds, maxZoom: 20, padding: 150 });
    // The style sheets may arrive after this script, and change the map's size.
    new ResizeObserver(() => map.invalidateSize()).observe(map.getContainer());
    map.on("click", onClick).on("moveend", refresh).on("zoomend", labelSetbacks);
  }

  function fit({ bounds: [west, south, east, north], maxZoom, padding = 24 }) {
    map.invalidateSize();
    if (padding > 24) legend.open = false; // it would cover the setbacks' labels
    const side = Math.min(padding, map.getSize().x / 4); // room for labels, but not on a phone
    const clearOfLegend = [Math.max(legend.open ? 150 : 0, side), 32];
    const options = { maxZoom, paddingTopLeft: clearOfLegend, paddingBottomRight: [side, 32], animate: false };
    map.fitBounds([[south, west], [north, east]], options);
  }

  function show(leafletMap, encoded) {
    const before = scene;
    scene = JSON.parse(atob(encoded));
    if (!map) start(leafletMap);
    const changed = (key) => JSON.stringify(before?.[key]) !== JSON.stringify(scene[key]);
    drawHighlight();
    if (changed("legend")) drawLegend();
    if (changed("query")) drawTiles();
    const focus = scene.focus;
    if (focus.occasion !== focused && (focus.move || !before)) fit(focus);
    focused = focus.occasion;
    labelSetbacks();
    if (sketch && !scene.canDraw) toggleSketch(false);
    drawButton.hidden = !scene.canDraw;
    document.querySelector(".banner").textContent = scene.banner || "";
    if (changed("layers") || changed("query")) refresh();
  }

  return { show };
})();
