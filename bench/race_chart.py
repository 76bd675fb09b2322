"""The race as a bar chart in SVG."""

from html import escape

WIDTH, ROW, TOP, LEFT, LONGEST_BAR = 760, 34, 62, 150, 400


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" {style}>{escape(words)}</text>'


def draw(title: str, subtitle: str, seconds: dict[str, float]) -> str:
    """The first bar is the one that the others are compared with."""
    ours = next(iter(seconds.values()))
    height = TOP + ROW * len(seconds) + 6
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="14" fill="#222">',
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
        text(12, 24, title, 'font-weight="bold"'),
        text(12, 44, subtitle, 'font-size="12" fill="#555"'),
    ]
    for row, (name, time) in enumerate(seconds.items()):
        y = TOP + ROW * row
        length = LONGEST_BAR * time / max(seconds.values())
        label = f"{time:.3g} s" + (f", {time / ours:.0f} times as long" if row else "")
        colour = "#98a2ad" if row else "#d1491f"
        parts += [
            text(LEFT - 10, y + 17, name, 'text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="24" fill="{colour}"/>',
            text(LEFT + length + 8, y + 17, label),
        ]
    return "\n".join([*parts, "</svg>\n"])
