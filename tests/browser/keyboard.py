"""Works a page with keys alone, checking each place where the focus stops."""

from weakref import WeakSet

_MOST_STOPS = 80
_NO_POINTER = """addEventListener("pointerdown", () => console.error("A pointer was used."), true)"""
_WHERE_IS_THE_FOCUS = """target => {
  const at = document.activeElement;
  const next = at.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING ? "Tab" : "Shift+Tab";
  const arrow = at.type === "radio" && at.name === target.name ? "ArrowDown" : "";
  const hit = (box) => document.elementFromPoint(box.x + box.width / 2, Math.max(box.y, 0) + 4);
  const inView = [...at.getClientRects()].some((box) => at.contains(hit(box)));
  const ringed = getComputedStyle(at).outlineStyle !== "none";
  const unseen = at.tabIndex >= 0 && !(inView && ringed) ? at.outerHTML.slice(0, 200) : "";
  return { key: at === target ? "" : arrow || next, unseen, skips: at.matches(".skip") && !!target.closest("main") };
}"""

_pages = WeakSet()


def take_away_the_pointer(page):
    page.context.add_init_script(_NO_POINTER)
    _pages.add(page)


def is_all_they_have(page):
    return page in _pages


def reach(control):
    """Takes the skip link where it helps. Every stop on the way must show its ring, in view and uncovered."""
    control.wait_for()
    control.page.wait_for_load_state()
    target = control.element_handle()
    for _ in range(_MOST_STOPS):
        focus = target.evaluate(_WHERE_IS_THE_FOCUS)
        assert not focus["unseen"], f"{control.page.url}: the focus cannot be seen on {focus['unseen']}"
        if not focus["key"]:
            return
        control.page.keyboard.press("Enter" if focus["skips"] else focus["key"])
    raise AssertionError(f"The keyboard never reaches {control}")
