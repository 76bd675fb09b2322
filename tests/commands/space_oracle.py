"""Coverage and tracks as docs/space.md defines them, cell by cell, from daily fields."""

from itertools import product

import numpy as np

CLASSES = ("moderate", "strong", "severe", "extreme")


def areas(lat, lon):
    """In whole square metres."""

    def edges(centres):
        middle = (centres[1:] + centres[:-1]) / 2
        return np.r_[2 * centres[0] - middle[0], middle, 2 * centres[-1] - middle[-1]]

    heights = abs(np.diff(np.sin(np.radians(np.clip(edges(lat), -90, 90)))))
    return np.rint(6371e3**2 * np.outer(heights, abs(np.radians(np.diff(edges(lon))))))


def mean(values, weights):
    parts = sum(round(x * 2**32) * int(w) for x, w in zip(values, weights, strict=True))
    return parts / int(weights.sum()) / 2**32 if weights.sum() else np.nan


def columns(rows):
    return {name: [row[name] for row in rows] for name in rows[0]}


def coverage(categories, anomalies, weights, regions=(True,)):
    rows = []
    for (category, anomaly), region in product(zip(categories, anomalies, strict=True), regions):
        valid, inside = (category >= 0) & region, (category >= 1) & region
        area = weights[valid].sum() or np.nan
        row = {"area_valid": weights[valid].sum() / 1e6, "fraction": weights[inside].sum() / area}
        for number, name in enumerate(CLASSES, 1):
            row[f"fraction_{name}"] = weights[(category == number) & region].sum() / area
        row["anomaly_mean"] = mean(anomaly[valid], weights[valid])
        rows.append(row | {"intensity_mean": mean(anomaly[inside], weights[inside])})
    return columns(rows)


def around(cell, shape, neighbours, wraps):
    for down, across in product((-1, 0, 1), repeat=2):
        row, column = cell[0] + down, cell[1] + across
        if neighbours == 8 or not (down and across):
            yield row, column % shape[1] if wraps else column


def patches_of(category, neighbours, wraps):
    """Sets of cells, by their lowest."""
    left, found = set(zip(*np.nonzero(category >= 1), strict=True)), []
    while left:
        patch, edge = set(), {min(left)}
        while edge:
            patch |= edge
            left -= edge
            edge = {n for cell in edge for n in around(cell, category.shape, neighbours, wraps)}
            edge &= left
        found.append(patch)
    return found


def follow(categories, weights, wraps, neighbours=8, min_area=0, overlap=0.5):
    """Gives the objects, each as its parents and its patches by day, and the track of each."""

    def area(cells):
        return sum(weights[cell] for cell in cells)

    def is_linked(old, new):
        if overlap == "touch":
            return any(n in old for c in new for n in around(c, weights.shape, neighbours, wraps))
        return bool(old & new) and area(old & new) >= overlap * min(area(old), area(new))

    objects, families, before = [], [], {}
    for day, category in enumerate(categories):
        patches = [p for p in patches_of(category, neighbours, wraps) if area(p) >= min_area * 1e6]
        links = [[o for o, old in before.items() if is_linked(old, new)] for new in patches]
        before = {}
        for patch, back in zip(patches, links, strict=True):
            if len(back) == 1 and sum(back[0] in other for other in links) == 1:
                number = back[0]
            else:
                number = len(objects)
                objects.append((sorted(back), {}))
                joined = {families[parent] for parent in back} | {number}
                families = [min(joined) if own in joined else own for own in [*families, number]]
            objects[number][1][day] = before[number] = patch
    return objects, np.unique(families, return_inverse=True)[1] + 1


class Tracking:
    """The two tables and the labels, for a daily result as read_netcdf gives it."""

    def __init__(self, daily, wraps, sign=1, **rules):
        self.daily, self.sign = daily, sign
        self.weights = areas(daily["lat"], daily["lon"])
        objects, self.track = follow(daily["category"], self.weights, wraps, **rules)
        self.labels = 0 * daily["category"]
        for number, (_, patches) in enumerate(objects, 1):
            for day, cells in patches.items():
                self.labels[(day, *zip(*cells, strict=True))] = number
        self.parents = [" ".join(str(parent + 1) for parent in own) for own, _ in objects]
        numbers = np.arange(1, len(objects) + 1)
        self.objects = columns(
            [{"object": n, "track": self.track[n - 1]} | self.span([n]) for n in numbers]
        )
        members = [numbers[self.track == track] for track in range(1, self.track.max() + 1)]
        self.tracks = columns(
            [{"track": i, "objects": len(m)} | self.span(m) for i, m in enumerate(members, 1)]
        )

    def span(self, objects):
        where = days, rows, cols = np.nonzero(np.isin(self.labels, objects))
        weights, dates = self.weights[rows, cols], self.daily["time"]
        daily_areas, anomalies = np.bincount(days, weights), self.daily["anomaly"][where]
        row = {
            "date_start": dates[days[0]],
            "date_end": dates[days[-1]],
            "duration": days[-1] - days[0] + 1,
            "area_max": daily_areas.max() / 1e6,
            "date_area_max": dates[daily_areas.argmax()],
            "area_days": weights.sum() / 1e6,
            "intensity_mean": mean(anomalies, weights),
            "intensity_max": self.sign * max(self.sign * anomalies),
            "category": self.daily["category"][where].max(),
            "truncated": int(days[0] == 0 or days[-1] == len(dates) - 1),
        }
        lat, lon = np.radians(self.daily["lat"][rows]), np.radians(self.daily["lon"][cols])
        vectors = weights * [np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]
        for end, chosen in ("", days >= 0), ("_start", days == days[0]), ("_end", days == days[-1]):
            x, y, z = vectors[:, chosen].sum(1)
            row["lon" + end] = np.degrees(np.arctan2(y, x))
            row["lat" + end] = np.degrees(np.arctan2(z, np.hypot(x, y)))
        return row
