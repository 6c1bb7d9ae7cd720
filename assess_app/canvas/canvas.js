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
    const { figure, name } = plot.wanted;
    const look = { width: plot.clientWidth, height: plot.clientHeight, template: template(plot) };
    const last = plot.drawn ?? { revision: 0 };
    const afresh = reset || figure !== last.figure;
    if (!look.width || (!afresh && JSON.stringify(look) === last.look)) return;
    // Within one revision, Plotly keeps the reader's zoom and hidden curves.
    const revision = last.revision + afresh;
    plot.drawn = { figure, look: JSON.stringify(look), revision };
    const { data, layout } = JSON.parse(figure);
    await Plotly.react(plot, data, { ...layout, ...look, uirevision: revision }, {
        displaylogo: false,
        doubleClick: false,
        modeBarButtons: [buttons()],
        toImageButtonOptions: { filename: name },
    });
    if (!last.revision) {
        plot.on("plotly_click", ({ points }) => plot.onPoint?.(points[0]));
        plot.on("plotly_doubleclick", () => resetAxes(plot));
    }
}

let toolbar;

// Made once, since Plotly rebuilds a chart whose buttons are new.
function buttons() {
    const click = plot => (document.fullscreenElement ? document.exitFullscreen() : plot.requestFullscreen());
    return (toolbar ??= [
        "toImage",
        "zoom2d",
        { name: "Reset axes", icon: Plotly.Icons.home, click: resetAxes },
        ...(document.fullscreenEnabled ? [{ name: "Full screen", icon: Plotly.Icons.autoscale, click }] : []),
    ]);
}

// Plotly's own reset would return to the axes of the first figure that the element held.
function resetAxes(plot) {
    draw(plot, { reset: true });
}

function template(plot) {
    const { color, backgroundColor, fontFamily } = getComputedStyle(plot);
    const faded = opacity => color.replace(/^rgb\((.*)\)$/, `rgba($1, ${opacity})`);
    const lines = { gridcolor: faded(0.1), zerolinecolor: faded(0.1), tickcolor: faded(0.1) };
    const layout = {
        font: { color: faded(0.7), family: fontFamily },
        paper_bgcolor: backgroundColor,
        plot_bgcolor: backgroundColor,
        legend: { valign: "top", font: { color } },
        hoverlabel: { bgcolor: backgroundColor, bordercolor: faded(0.2), font: { color, family: fontFamily } },
        margin: { pad: 7.5 },
        xaxis: { ...lines, showgrid: false, title: { standoff: 18.75 } },
        yaxis: { ...lines, title: { standoff: 22.5 } },
    };
    return { layout };
}
