"""Draws how many times as fast as its peer each GPU row of results.csv is."""

import argparse
import csv
from pathlib import Path

from matplotlib.figure import Figure

PANELS = {
    "gram": "Gram matrix, against GraphDot",
    "gradient": "With gradients, against GraphDot",
    "reverse": "Reversal, against cuSPARSE",
    "class-sum": "Class sums, against one atomic an entry",
}


def draw_chart(results: Path, image: Path) -> bool:
    """Returns whether there was anything to draw."""
    with results.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["backend"] == "cuda" and row["ratio"]]
    by_panel = {
        title: chosen
        for operation, title in PANELS.items()
        if (chosen := [row for row in rows if row["operation"] == operation])
    }
    if not by_panel:
        return False

    heights = [len(chosen) for chosen in by_panel.values()]
    figure = Figure(figsize=(7, 0.22 * sum(heights) + 0.4 * len(heights) + 0.6), layout="tight")
    panels = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, (title, chosen) in zip(panels, by_panel.items(), strict=True):
        ratios = [float(row["ratio"]) for row in chosen]
        bars = axes.barh([row["workload"] for row in chosen], [r - 1 for r in ratios], left=1)
        axes.bar_label(bars, [f"{ratio:.3g}" for ratio in ratios], padding=3, fontsize=8)
        axes.set_title(title, loc="left", fontsize=10)
        axes.set(xscale="log", ylim=(len(chosen) - 0.5, -0.5))
        axes.margins(x=0.1)
        axes.tick_params(labelsize=8)
        axes.spines[["top", "right"]].set_visible(False)
    panels[-1].xaxis.set_major_formatter("{x:g}")
    panels[-1].set_xlabel(f"Times as fast, on an {rows[0]['hardware']}", fontsize=9)
    figure.savefig(image, dpi=110)
    return True


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("image", type=Path)
    options = parser.parse_args()
    if not draw_chart(options.results, options.image):
        parser.exit(1, f"{options.results} has no GPU row with a peer\n")
