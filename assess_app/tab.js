// Tells a new session whose tab this is. session.py is the other half.
const TAB = "assess-tab", SECRET = "assess-secret";

export default function ({ data, setStateValue }) {
    const claim = () => setStateValue("claim", { ...marked(), asker: data.asker, keys: keys() });
    // The secret may come later, by a link that is opened in this tab or in another.
    window.onstorage = ({ key }) => key === SECRET && !data.secret && claim();
    window.onhashchange = () => keyInLink() && claim();
    if (!data.settled) return claim();
    if (data.secret) write("localStorage", SECRET, data.secret);
    if (keyInLink()) history.replaceState(history.state, "", location.pathname + location.search);
    const about = { token: data.token, hasWork: data.hasWork, isOwner: Boolean(data.secret) };
    const mark = owns => write("sessionStorage", TAB, { ...about, owns });
    window.onpagehide = () => mark(true);
    (window.onpageshow = () => mark(false))();
    window.holdsDownloads ??= holdDownloads();
}

// Not a cookie, which every other server on this machine would be sent.
const keys = () => [keyInLink(), read("localStorage", SECRET)];
const keyInLink = () => new URLSearchParams(location.hash.slice(1)).get("key");

// A page that was reloaded left its mark as it closed, and one that only reconnected still has its handler.
function marked() {
    const mark = read("sessionStorage", TAB);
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
