// What Streamlit's own widgets lack for a finger and a keyboard. Installed once for the whole page.
export default function () {
    if (window.hasPageHelpers) return;
    window.hasPageHelpers = true;
    letSwipesPassSliders();
    keepFocus();
    keepTabsInPlace();
}

// A slider jumps to a finger as it lands. So it hears of the finger only after a tap or a sideways move.
function letSwipesPassSliders() {
    const SIDEWAYS_PIXELS = 8;
    const isOnSlider = event => event.target.closest?.('[data-testid="stSlider"] [role="group"]');
    let held;
    const handOver = () => {
        held.target.dispatchEvent(new PointerEvent("pointerdown", held));
        held = undefined;
    };
    const listeners = {
        pointerdown(event) {
            if (!event.isTrusted || event.pointerType !== "touch" || !isOnSlider(event)) return;
            event.stopPropagation();
            held = event;
        },
        touchstart: event => isOnSlider(event) && event.stopPropagation(),
        pointermove({ clientX, clientY }) {
            if (!held) return;
            const [across, down] = [clientX - held.clientX, clientY - held.clientY].map(Math.abs);
            if (across > SIDEWAYS_PIXELS && across > down) handOver();
        },
        pointerup: () => held && handOver(),
        pointercancel: () => (held = undefined),
    };
    for (const [type, listener] of Object.entries(listeners)) addEventListener(type, listener, true);
}

// A button that removes or disables itself, as a fix does, passes the focus to the one now in its place.
function keepFocus() {
    const buttons = () =>
        [...document.querySelectorAll('[data-testid="stMain"] :is([data-testid^="stBaseButton"], summary)')].filter(
            each => each.offsetParent && !each.closest(".st-key-notices"),
        );
    let pressed;
    addEventListener("click", ({ target, detail }) => {
        const button = target.closest?.("button");
        const place = buttons().indexOf(button);
        const isByKeyboard = detail === 0;
        pressed = isByKeyboard && place >= 0 ? { button, place, page: location.pathname } : undefined;
    }, true);
    new MutationObserver(() => {
        if (pressed?.page !== location.pathname) return;
        const { button, place } = pressed;
        const isLost = [document.body, button].includes(document.activeElement);
        if (!isLost || (button.isConnected && !button.disabled)) return;
        const all = buttons();
        const heir = button.disabled && button.isConnected
            ? all.slice(0, place).findLast(each => !each.disabled)
            : all.slice(place).find(each => !each.disabled) ?? all.findLast(each => !each.disabled);
        pressed.button = heir ?? button;
        heir?.focus({ preventScroll: true });
    }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["disabled"] });
}

// A tab is empty until the server fills it. The page would shrink for that moment, and scroll with it.
function keepTabsInPlace() {
    const hold = ({ target }) => {
        const tabs = target.closest?.('[role="tablist"]')?.closest('[data-testid="stTabs"]');
        const page = tabs?.closest('[data-testid="stMain"]');
        if (!page) return;
        const belowScreen = page.scrollHeight - page.scrollTop - page.clientHeight;
        tabs.style.minHeight = `${Math.max(tabs.offsetHeight - belowScreen, 0)}px`;
    };
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, hold, true);
}
