// Streamlit calls this again, on the same element, whenever the figure or the theme changes.
export default async function ({ data, parentElement, setTriggerValue }) {
    const plot = parentElement.querySelector(".canvas") ?? addPlot(parentElement, data.name);
    plot.wanted = data;
    await loadPlotly(data.library);
    await draw(plot);
    plot.onPoint = point => data.clickable && setTriggerValue("click", point.customdata);
    return () => plot.isConnected || Plotly.purge(plot);
}

let loading;

function loadPlotly(path) {
    return (loading ??= new Promise((resolve, reject) => {
        // Relative to the address that the page was loaded from, like Streamlit's own scripts.
        const src = new URL(path, performance.getEntriesByType("navigation")[0].name);
        const onerror = () => reject(new Error("The charts could not be loaded. Refresh the page."));
        document.head.append(Object.assign(document.createElement("script"), { src, onload: resolve, onerror }));
    }));
}

function addPlot(parent, name) {
    const plot = parent.appendChild(document.createElement("div"));
    Object.assign(plot, { className: "canvas", role: "figure", ariaLabel: name.replaceAll("_", " ") });
    plot.style.cssText = `width: 100%; height: 100%; contain: size; font-family: var(--st-font);
        color: var(--st-text-color); background: var(--st-background-color)`;
    new ResizeObserver(() => loading.then(() => draw(plot))).observe(plot);
    return plot;
}

async function draw(plot, { reset = false } = {}) {
    const { figure } = plot.wanted;
    const look = { width: plot.clientWidth, height: plot.clientHeight, template: template(getComputedStyle(plot)) };
    const last = plot.drawn ?? { revision: 0 };
    const afresh = reset || figure !== last.figure;
    if (!look.width || (!afresh && JSON.stringify(look) === last.look)) return;
    // Within one revision, Plotly keeps the reader's zoom and hidden curves.
    const revision = last.revision + afresh;
    plot.drawn = { figure, look: JSON.stringify(look), revision };
    const { data, layout } = JSON.parse(figure);
    // A finger that drags over a chart scrolls the page, until the reader picks the zoom tool.
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false;
    await Plotly.react(plot, data, { ...layout, ...look, uirevision: revision }, {
        displaylogo: false,
        doubleClick: false,
        modeBarButtons: [buttons()],
    });
    if (!last.revision) {
        plot.on("plotly_click", ({ points }) => plot.onPoint?.(points[0]));
        plot.on("plotly_doubleclick", () => resetAxes(plot));
    }
    await wrapAxisTitles(plot);
}

// Plotly centres a title on its axis and lets the ends fall outside the chart.
async function wrapAxisTitles(plot) {
    const frame = plot.getBoundingClientRect();
    const changes = {};
    for (const [axis, start, end] of [["x", "left", "right"], ["y", "top", "bottom"]]) {
        const box = plot.querySelector(`.${axis}title`)?.getBoundingClientRect();
        const overflow = box ? Math.max(frame[start] - box[start], box[end] - frame[end]) : 0;
        if (overflow <= 0) continue;
        const text = plot.layout[`${axis}axis`].title.text;
        const share = 1 - (2 * overflow) / (box[end] - box[start]);
        changes[`${axis}axis.title.text`] = wrapped(text, Math.max(0.85 * share * text.length, 10));
    }
    if (Object.keys(changes).length) await Plotly.relayout(plot, changes);
}

function wrapped(text, mostLetters) {
    const lines = [];
    for (const word of text.split(" ")) {
        if (lines.length && lines.at(-1).length + word.length < mostLetters) lines.push(`${lines.pop()} ${word}`);
        else lines.push(word);
    }
    return lines.join("<br>");
}

// The same picture whatever the window and the theme: 2,880 pixels wide, which is 24 cm at 300 dpi.
const PICTURE = { width: 960, height: 600, scale: 3 };
const PAPER = { color: "rgb(0, 0, 0)", backgroundColor: "rgb(255, 255, 255)", fontFamily: "Arial, Helvetica, sans-serif" };

// The reader's zoom and hidden curves are kept.
function download(plot, format) {
    const { data, layout } = JSON.parse(plot.wanted.figure);
    data.forEach((trace, place) => (trace.visible = plot.data[place].visible));
    for (const axis of ["xaxis", "yaxis"]) {
        const { autorange, range } = plot.layout[axis];
        if (!autorange) layout[axis] = { ...layout[axis], autorange, range };
    }
    const picture = { ...layout, template: template(PAPER, 0.9), margin: { l: 70, r: 40, t: 40, b: 60 } };
    return Plotly.downloadImage({ data, layout: picture }, {
        format,
        filename: plot.wanted.name,
        width: PICTURE.width,
        height: Math.max(PICTURE.height, layout.height ?? 0),
        scale: format === "png" ? PICTURE.scale : 1,
    });
}

let toolbar;

// Made once, since Plotly rebuilds a chart whose buttons are new.
function buttons() {
    const click = plot => (document.fullscreenElement ? document.exitFullscreen() : plot.requestFullscreen());
    return (toolbar ??= [
        { name: "Download as PNG", icon: Plotly.Icons.camera, click: plot => download(plot, "png") },
        { name: "Download as SVG", icon: Plotly.Icons.disk, click: plot => download(plot, "svg") },
        "zoom2d",
        { name: "Reset axes", icon: Plotly.Icons.home, click: resetAxes },
        ...(document.fullscreenEnabled ? [{ name: "Full screen", icon: Plotly.Icons.autoscale, click }] : []),
    ]);
}

// Plotly's own reset would return to the axes of the first figure that the element held.
function resetAxes(plot) {
    draw(plot, { reset: true });
}

function template({ color, backgroundColor, fontFamily }, inkOpacity = 0.75) {
    const faded = opacity => color.replace(/^rgb\((.*)\)$/, `rgba($1, ${opacity})`);
    const lines = { gridcolor: faded(0.1), zerolinecolor: faded(0.1), tickcolor: faded(0.1) };
    const layout = {
        font: { color: faded(inkOpacity), family: fontFamily },
        paper_bgcolor: backgroundColor,
        plot_bgcolor: backgroundColor,
        legend: { valign: "top", font: { color } },
        hoverlabel: { bgcolor: backgroundColor, bordercolor: faded(0.2), font: { color, family: fontFamily } },
        modebar: { bgcolor: backgroundColor, color: faded(0.55), activecolor: color },
        margin: { pad: 7.5 },
        xaxis: { ...lines, showgrid: false, title: { standoff: 18.75 } },
        yaxis: { ...lines, title: { standoff: 22.5 } },
    };
    return { layout };
}
