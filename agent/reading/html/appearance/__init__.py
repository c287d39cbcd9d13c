"""Rewrites a page's tree so that its text says what a visitor sees."""

from agent.reading.html.appearance.canvases import rewrite_canvas
from agent.reading.html.appearance.embedded import unfold_shadow_roots, unfold_written_frames
from agent.reading.html.appearance.figures import strike_old_prices, write_raised_figures
from agent.reading.html.appearance.formulas import write_formulas
from agent.reading.html.appearance.grids import mark_grids
from agent.reading.html.appearance.icons import write_icons
from agent.reading.html.appearance.neighbours import drop_doubles, part_neighbours
from agent.reading.html.appearance.styles import StyleSheet
from agent.reading.html.index import ElementIndex
from agent.reading.html.tree import Element


def show_as_seen(root: Element) -> tuple[ElementIndex, StyleSheet]:
    unfold_shadow_roots(root)
    unfold_written_frames(root)
    index = ElementIndex(root)
    rewrite_canvas(index)
    styles = StyleSheet(root, index)
    styles.apply()
    write_formulas(root)
    drop_doubles(index)
    write_raised_figures(root)
    strike_old_prices(index.by_class)
    write_icons(root, index, styles.signed)
    part_neighbours(root, styles)
    mark_grids(root, index, styles)
    return index, styles
