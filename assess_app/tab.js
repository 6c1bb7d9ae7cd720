// Tells a new session whose tab this is. session.py is the other half.
export default function ({ data, setStateValue }) {
    if (!data.settled) return setStateValue("claim", { ...marked(), asker: data.asker });
    const mark = owns => write("sessionStorage", "assess-tab", { token: data.token, hasWork: data.hasWork, owns });
    window.onpagehide = () => mark(true);
    (window.onpageshow = () => mark(false))();
    window.holdsDownloads ??= holdDownloads();
}

// A page that was reloaded left its mark as it closed, and one that only reconnected still has its handler.
function marked() {
    const mark = read("sessionStorage", "assess-tab");
    return mark && { ...mark, owns: mark.owns || Boolean(window.onpagehide) };
}

// Streamlit sends what was typed just after its box is left. A click on a download must not overtake it.
function holdDownloads() {
    addEventListener("click", event => {
        const button = event.target.closest?.('[data-testid="stDownloadButton"] button');
        if (!button || !event.isTrusted) return;
        event.stopPropagation();
        button.focus({ preventScroll: true }); // On a phone a tap may leave the focus in the box.
        setTimeout(() => setTimeout(() => button.click()));
    }, true);
    return true;
}

// A browser may refuse its storage. The page then works, but a refresh starts again.
function read(storage, name) {
    try {
        return JSON.parse(window[storage].getItem(name));
    } catch {
        return null;
    }
}

function write(storage, name, value) {
    try {
        window[storage].setItem(name, JSON.stringify(value));
    } catch {}
}
