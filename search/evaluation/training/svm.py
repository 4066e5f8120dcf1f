"""Train the paper's image classifier with LIBSVM."""

import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from search.ranking.svm import FEATURE_COUNT, scaled


def train_svm(features: NDArray[np.float32], right: NDArray[np.bool_]) -> str:
    """The text of a model file. LIBSVM's defaults, but for a weight that makes the rare right answers count equally."""
    from libsvm import svmutil

    weight = (~right).sum() / right.sum()
    options = f"-q -t 2 -c 1 -g {1 / FEATURE_COUNT} -w1 {weight:.4f}"
    model = svmutil.svm_train(right.astype(int), scaled(features).round(3), options)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        svmutil.svm_save_model(str(path), model)
        return path.read_text("ascii")
