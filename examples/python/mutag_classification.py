"""Classifies the molecules of the TU data set MUTAG with a support vector machine."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from sklearn.decomposition import KernelPCA
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import sparsewalk as sw

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path, help="holds MUTAG_A.txt")
parser.add_argument("--plot", type=Path, default="mutag.png")
options = parser.parse_args()

graphs = sw.read_graphs(options.folder)
labels = graphs.graph_features["label"]
same_label = "kronecker_delta(label, 0.5)"
kernel = sw.MarginalizedKernel(vertex=same_label, edge=same_label, q=0.05, normalize=True)

model = make_pipeline(sw.GramTransformer(kernel), SVC(kernel="precomputed", C=1000))
folds = StratifiedKFold(10, shuffle=True, random_state=0)
accuracy = cross_val_score(model, graphs, labels, cv=folds).mean()
print(f"accuracy: {accuracy:.1%}")

points = KernelPCA(2, kernel="precomputed", random_state=0).fit_transform(kernel(graphs))
figure, axes = plt.subplots(figsize=(5, 4), layout="constrained")
for label in np.unique(labels):
    own = points[labels == label]
    axes.scatter(own[:, 0], own[:, 1], s=16, alpha=0.8, label=f"class {label}")
axes.set(
    title=f"MUTAG: {accuracy:.1%} correct",
    xlabel="first component of the kernel",
    ylabel="second component",
)
axes.legend()
figure.savefig(options.plot)
